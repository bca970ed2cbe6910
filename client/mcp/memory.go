package mcp

import (
	"context"
	"hash/maphash"
	"sync"

	"github.com/wipgo/wipgo/wip"
)

// maxRemembered bounds a memory, counting each Object and each of its Interfaces.
const maxRemembered = 4096

// A memory holds what one session has inspected. It keeps only digests, so its
// size does not depend on the Host's text, and it has nothing to leak.
type memory struct {
	mu     sync.Mutex
	sights map[digest]*sight // by path
	size   int
	forgot bool // so a path without a sight may have been inspected
	busy   map[wip.Path]chan struct{}
}

type digest uint64

var seed = maphash.MakeSeed()

func digestOf[T comparable](value T) digest { return digest(maphash.Comparable(seed, value)) }

func digestOfObject(o *wip.Object) digest {
	d := digestOf([...]wip.Optional{wip.Some(o.Name), o.Description, o.Ref, o.Validator})
	for _, ref := range o.Interfaces {
		d = digestOf([...]digest{d, digestOf(ref)})
	}
	return d
}

// A sight is an Object as the model saw it, or as its own calls have left it.
type sight struct {
	object     digest
	interfaces []interfaceSight
	outdated   bool // for good, even if the Object goes back to what it was
}

type interfaceSight struct{ reference, version digest }

func sightOf(iface *wip.Interface) interfaceSight {
	return interfaceSight{digestOf(iface.Reference), digestOf([...]wip.Optional{iface.ScopeRef, iface.Validator})}
}

func newMemory() *memory {
	return &memory{sights: map[digest]*sight{}, busy: map[wip.Path]chan struct{}{}}
}

// take waits until no other turn of the session works on path. A model sends
// calls in parallel, and they must not take each other for a stranger's.
func (m *memory) take(ctx context.Context, path wip.Path) (release func(), err error) {
	for {
		m.mu.Lock()
		other, taken := m.busy[path]
		if !taken {
			break
		}
		m.mu.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer m.mu.Unlock()
	done := make(chan struct{})
	m.busy[path] = done
	return func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.busy, path)
		close(done)
	}, nil
}

func (m *memory) inspected(path wip.Path, object *wip.Object, interfaces []interfaceSight) {
	m.mu.Lock()
	defer m.mu.Unlock()
	key := digestOf(path)
	if old := m.sights[key]; old != nil {
		m.size -= 1 + len(old.interfaces)
	}
	if m.size += 1 + len(interfaces); m.size > maxRemembered {
		m.sights, m.size, m.forgot = map[digest]*sight{}, 1+len(interfaces), true
	}
	m.sights[key] = &sight{object: digestOfObject(object), interfaces: interfaces}
}

// A standing is how an Object relates to what the model has seen at its path.
type standing int

const (
	unseen standing = iota
	unchanged
	changed
	forgotten
)

// compare judges the Object that is at path now, and iface unless that is nil.
func (m *memory) compare(path wip.Path, object *wip.Object, iface *wip.Interface) standing {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sights[digestOf(path)]
	switch {
	case s == nil && m.forgot:
		return forgotten
	case s == nil:
		return unseen
	}
	s.outdated = s.outdated || s.object != digestOfObject(object)
	if iface != nil {
		now := sightOf(iface)
		for _, seen := range s.interfaces {
			s.outdated = s.outdated || seen.reference == now.reference && seen != now
		}
	}
	if s.outdated {
		return changed
	}
	return unchanged
}

// outdate notes that the Object at path is not the one that was seen, and reports
// whether one was.
func (m *memory) outdate(path wip.Path) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sights[digestOf(path)]
	if s != nil {
		s.outdated = true
	}
	return s != nil
}

// called follows the model's own call, at every path where it saw that Object.
func (m *memory) called(path wip.Path, before, after *wip.Object) {
	from, to, key := digestOfObject(before), digestOfObject(after), digestOf(path)
	if from == to {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	for at, s := range m.sights {
		if s.object == from && (at == key || before.Ref.Present) {
			s.object = to
		}
	}
}
