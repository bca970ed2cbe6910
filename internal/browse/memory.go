package browse

import (
	"sync"

	"github.com/wipgo/wipgo/wip"
)

// A Memory holds one user's snapshots, by path. It is safe for concurrent use.
type Memory interface {
	load(path wip.Path) (snapshot, presence)
	store(path wip.Path, s snapshot)
	wrote(w write)
}

type presence int

const (
	unseen presence = iota
	remembered
	forgotten // the user may have seen the Object, and that is lost
)

// maxRemembered bounds a memory in the process, counting each Object and each
// Interface that was inspected with it.
const maxRemembered = 16384

// NewMemory returns a Memory in the process, in which a snapshot follows its user's
// own writes. When it is full, it forgets everything.
func NewMemory() Memory { return &processMemory{snapshots: map[digest]snapshot{}} }

type processMemory struct {
	mu        sync.Mutex
	snapshots map[digest]snapshot
	size      int
	forgot    bool
}

func (m *processMemory) load(path wip.Path) (snapshot, presence) {
	m.mu.Lock()
	defer m.mu.Unlock()
	s, found := m.snapshots[digestOf(string(path))]
	switch {
	case found:
		return s, remembered
	case m.forgot:
		return s, forgotten
	}
	return s, unseen
}

func (m *processMemory) store(path wip.Path, s snapshot) {
	key, size := digestOf(string(path)), 1+len(s.Interfaces)
	m.mu.Lock()
	defer m.mu.Unlock()
	if old, found := m.snapshots[key]; found {
		m.size -= 1 + len(old.Interfaces)
	}
	if m.size+size > maxRemembered {
		m.snapshots, m.size, m.forgot = map[digest]snapshot{}, 0, true
	}
	m.snapshots[key] = s
	m.size += size
}

// wrote follows a write at every path where the user saw that Object.
func (m *processMemory) wrote(w write) {
	called := digestOf(string(w.path))
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, s := range m.snapshots {
		sameObject := w.ref != 0 && s.Ref == w.ref
		if key == called || sameObject {
			m.snapshots[key] = s.followed(w)
		}
	}
}
