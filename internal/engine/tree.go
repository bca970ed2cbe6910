package engine

import (
	"container/list"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/paths"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// Config is what a Tree gets from its Host.
type Config struct {
	Registry *interfaces.Registry
	// Secret goes into every identity that the application gives. It may be nil.
	Secret    []byte
	TimeLimit time.Duration
	// SourceOf returns the Source of a value that is none itself.
	SourceOf func(value any) Source
}

// A Tree is a Worldspace. Changing it never waits for a visit.
type Tree struct {
	registry  *interfaces.Registry
	sourceOf  func(any) Source
	timeLimit time.Duration
	lock      *guard.Lock    // the Guard of mounts that are given none
	secret    token.Identity // the same in each replica
	hostID    token.Identity // random

	pointers pointerTable
	ledger   ledger
	clock    atomic.Uint64 // ticks when a transaction that wrote has ended

	root        *slot
	slots       sync.Map      // wip.Path to *slot
	changes     atomic.Uint64 // counts changes to the slots
	mountings   atomic.Uint64 // counts the mounts that there have been
	prefetching atomic.Int32  // counts the mounts that have a Prefetch

	mu       sync.Mutex // guards changes to the slots, and each slot's children
	removals int
}

// A slot is a place in the tree's skeleton: a mount, or a plain parent of mounts.
type slot struct {
	path     wip.Path
	parent   *slot
	mount    atomic.Pointer[mounted] // nil for a plain parent
	epoch    atomic.Uint64           // counts changes of mount
	children list.List               // of *slot, in the order of mounting
	place    *list.Element           // among the parent's children
}

// New returns an empty Tree.
func New(config Config) *Tree {
	t := &Tree{
		registry: config.Registry, sourceOf: config.SourceOf, timeLimit: config.TimeLimit, lock: guard.NewLock(),
		secret: token.Identity{}.Derive(token.ForMount, string(config.Secret)), hostID: token.RandomIdentity(),
		root: &slot{path: wip.Root},
	}
	t.lock.SetTimeLimit(config.TimeLimit)
	t.slots.Store(wip.Root, t.root)
	return t
}

// Lock returns the Host's own lock.
func (t *Tree) Lock() *guard.Lock { return t.lock }

// IsScope reports whether a mount or a plain parent is at path.
func (t *Tree) IsScope(path wip.Path) bool { return t.slotAt(path) != nil }

// MayHold reports whether an Object of any mount could have a value of that type.
func (t *Tree) MayHold(valueType reflect.Type) bool {
	for _, s := range t.slots.Range {
		if m := s.(*slot).mount.Load(); m != nil && m.MayHold != nil && m.MayHold(valueType) {
			return true
		}
	}
	return false
}

func (t *Tree) slotAt(path wip.Path) *slot {
	found, _ := t.slots.Load(path)
	s, _ := found.(*slot)
	return s
}

// deepestSlot returns the last slot on the way to path.
func (t *Tree) deepestSlot(path wip.Path) *slot {
	if s := t.slotAt(path); s != nil {
		return s
	}
	s := t.root
	for s.path != path {
		next := t.slotAt(paths.Toward(s.path, path))
		if next == nil {
			break
		}
		s = next
	}
	return s
}

// lineage changes whenever s or a slot above it gets another mount.
func (s *slot) lineage() (sum uint64) {
	for ; s != nil; s = s.parent {
		sum += s.epoch.Load()
	}
	return sum
}

func (t *Tree) childSlots(s *slot) []*slot {
	t.mu.Lock()
	defer t.mu.Unlock()
	return s.childSlots()
}

// childSlots needs the Tree's mu.
func (s *slot) childSlots() []*slot {
	children := make([]*slot, 0, s.children.Len())
	for e := s.children.Front(); e != nil; e = e.Next() {
		children = append(children, e.Value.(*slot))
	}
	return children
}

// isPlainParent reports whether s, seen with no mount, is a plain parent. It may
// instead have been in the middle of being mounted or removed, and this waits for
// that change to end.
func (t *Tree) isPlainParent(s *slot) bool {
	if s == t.root {
		return true
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return s.children.Len() > 0
}

// generation returns the Generation of a mount that comes now.
func (t *Tree) generation(replacing bool) int {
	t.mu.Lock()
	defer t.mu.Unlock()
	if replacing {
		return t.removals + 1
	}
	return t.removals
}

// install puts m at its path, in place of old, which is nil for a new mount.
func (t *Tree) install(old, m *mounted) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.deepestSlot(m.path)
	switch current := s.mount.Load(); {
	case old != nil && current != old:
		return errors.New("the mount has been removed; mount the value anew")
	case old == nil && current != nil && s.path == m.path:
		return errors.New("another value is mounted there; choose another path, or use that mount's Replace")
	}
	if err := checkPlace(s, m); err != nil {
		return err
	}
	for _, handle := range m.Published {
		if handle.Definition() == nil { // its scope has gone since the source was opened
			return handle.Ended()
		}
	}
	for s.path != m.path {
		child := &slot{path: paths.Toward(s.path, m.path), parent: s}
		child.place = s.children.PushBack(child)
		t.slots.Store(child.path, child)
		s = child
	}
	if old != nil {
		t.retire(old, m.Published)
	}
	if m.Prefetch != nil {
		t.prefetching.Add(1)
	}
	t.put(s, m)
	return nil
}

// put needs t.mu.
func (t *Tree) put(s *slot, m *mounted) {
	s.mount.Store(m)
	s.epoch.Add(1)
	t.changes.Add(1)
}

// retire needs t.mu.
func (t *Tree) retire(old *mounted, kept []*interfaces.Handle) {
	t.removals++
	if old.Prefetch != nil {
		t.prefetching.Add(-1)
	}
	t.registry.EndScope(old.path, kept)
	old.close()
}

// checkPlace refuses a mount that would lie under another's children, or have
// mounts under its own. Deepest is the last slot on the way to it.
func checkPlace(deepest *slot, m *mounted) error {
	for s := deepest; s != nil; s = s.parent {
		if above := s.mount.Load(); above != nil && s.path != m.path {
			if err := above.allowsMountAt(m.path); err != nil {
				return err
			}
			break
		}
	}
	if deepest.path != m.path {
		return nil
	}
	for below := deepest.childSlots(); len(below) > 0; below = below[1:] {
		if s := below[0]; s.mount.Load() == nil {
			below = append(below, s.childSlots()...)
		} else if err := m.allowsMountAt(s.path); err != nil {
			return err
		}
	}
	return nil
}

// allowsMountAt returns an error if a mount at path would lie under m's children.
func (m *mounted) allowsMountAt(path wip.Path) error {
	takesFixedName := slices.Contains(m.Reserved, paths.Toward(m.path, path).Name())
	mayLieUnderChild := m.Open && path.Parent() != m.path
	if takesFixedName || mayLieUnderChild {
		return fmt.Errorf("%s would lie among the children of the value at %s; mount it elsewhere, or directly under that value by a name that no field has", path, m.path)
	}
	return nil
}

// remove takes m away, and with it the plain parents that it alone held up.
func (t *Tree) remove(m *mounted) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.slotAt(m.path)
	if s == nil || s.mount.Load() != m {
		return
	}
	t.retire(m, nil)
	t.put(s, nil)
	for ; s != t.root && s.mount.Load() == nil && s.children.Len() == 0; s = s.parent {
		s.parent.children.Remove(s.place)
		t.slots.Delete(s.path)
		t.registry.EndScope(s.path, nil)
	}
	t.changes.Add(1)
}
