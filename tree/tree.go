package tree

import (
	"container/list"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// A Tree is a Worldspace. Changing it never waits for a visit.
type Tree struct {
	registry *registry.Registry
	guard    *Guard   // the default
	secret   identity // goes into every identity that the application gives
	lives    lives
	ledger   *ledger

	root    *slot
	slots   sync.Map      // wip.Path to *slot
	changes atomic.Uint64 // counts changes to the slots

	mu       sync.Mutex // guards changes, and each slot's children
	removals int
}

// A slot is a place in the tree's skeleton: a mount, or a plain parent of mounts.
type slot struct {
	path     wip.Path
	parent   *slot
	site     atomic.Pointer[site] // nil for a plain parent
	epoch    atomic.Uint64        // counts changes of site
	children list.List            // of *slot, in the order of mounting
	place    *list.Element        // among the parent's children
}

// New returns an empty Tree whose Interfaces are in reg. The secret may be nil.
func New(reg *registry.Registry, secret []byte) *Tree {
	t := &Tree{
		registry: reg, guard: &Guard{lock: new(lock)}, ledger: newLedger(), root: &slot{path: wip.Root},
		secret: identity{}.derive(forMount, string(secret)),
	}
	t.slots.Store(wip.Root, t.root)
	return t
}

func (t *Tree) slot(path wip.Path) *slot {
	found, _ := t.slots.Load(path)
	s, _ := found.(*slot)
	return s
}

// deepest returns the last slot on the way to path.
func (t *Tree) deepest(path wip.Path) *slot {
	if s := t.slot(path); s != nil {
		return s
	}
	s := t.root
	for s.path != path {
		next := t.slot(s.path.Toward(path))
		if next == nil {
			break
		}
		s = next
	}
	return s
}

// lineage changes whenever s or a slot above it gets another site.
func (s *slot) lineage() (sum uint64) {
	for ; s != nil; s = s.parent {
		sum += s.epoch.Load()
	}
	return sum
}

func (t *Tree) childrenOf(s *slot) []*slot {
	t.mu.Lock()
	defer t.mu.Unlock()
	children := make([]*slot, 0, s.children.Len())
	for e := s.children.Front(); e != nil; e = e.Next() {
		children = append(children, e.Value.(*slot))
	}
	return children
}

// changing reports whether s, seen with no site, was being mounted or removed,
// and so is no plain parent. It waits for that change to end.
func (t *Tree) changing(s *slot) bool {
	if s == t.root {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	return s.children.Len() == 0
}

// IsScope reports whether a mount or a plain parent is at path.
func (t *Tree) IsScope(path wip.Path) bool { return t.slot(path) != nil }

// install puts a site at its path, in place of old, which is nil for a new mount.
func (t *Tree) install(old, site *site) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.deepest(site.path)
	switch current := s.site.Load(); {
	case old != nil && current != old:
		return errors.New("the mount has been removed; mount the value anew")
	case old == nil && current != nil && s.path == site.path:
		return errors.New("another value is mounted there; choose another path, or use that mount's Replace")
	}
	if err := t.checkPlace(s, site); err != nil {
		return err
	}
	for _, i := range site.interfaces() {
		if i.Definition() == nil { // its scope has gone since the site was checked
			return fmt.Errorf("the Interface %s has ended; register it again", i)
		}
	}
	for s.path != site.path {
		child := &slot{path: s.path.Toward(site.path), parent: s}
		child.place = s.children.PushBack(child)
		t.slots.Store(child.path, child)
		s = child
	}
	if old != nil {
		t.retire(old, site.interfaces())
	}
	if site.remote != nil { // another upstream at this path must not get this one's refs
		site.salt = site.salt.derive(forMount, fmt.Sprint(t.removals))
	}
	t.put(s, site)
	return nil
}

func (t *Tree) put(s *slot, site *site) {
	s.site.Store(site)
	s.epoch.Add(1)
	t.changes.Add(1)
}

// retire needs t.mu.
func (t *Tree) retire(old *site, kept []*registry.Interface) {
	t.removals++
	t.registry.EndScope(old.path, kept)
	old.release()
}

// checkPlace refuses a site that would lie under a value's children, or have
// mounts under its own. Deepest is the last slot on the way to it.
func (t *Tree) checkPlace(deepest *slot, site *site) error {
	for s := deepest; s != nil; s = s.parent {
		if above := s.site.Load(); above != nil && s.path != site.path {
			if err := above.allows(site.path); err != nil {
				return err
			}
			break
		}
	}
	if deepest.path != site.path {
		return nil
	}
	for below := []*slot{deepest}; len(below) > 0; below = below[1:] {
		for e := below[0].children.Front(); e != nil; e = e.Next() {
			if child := e.Value.(*slot); child.site.Load() == nil {
				below = append(below, child)
			} else if err := site.allows(child.path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *Tree) remove(site *site) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.slot(site.path)
	if s == nil || s.site.Load() != site {
		return
	}
	t.retire(site, nil)
	t.put(s, nil)
	for ; s != t.root && s.site.Load() == nil && s.children.Len() == 0; s = s.parent {
		s.parent.children.Remove(s.place)
		t.slots.Delete(s.path)
		t.registry.EndScope(s.path, nil)
	}
	t.changes.Add(1)
}

// allows returns an error if a mount at path would lie under the site's children.
func (s *site) allows(path wip.Path) error {
	name := s.path.Toward(path).Name()
	named := s.remote == nil && slices.ContainsFunc(s.shape.layout.Branches, func(b *codec.Branch) bool { return !b.Inline && b.Name == name })
	if named || path.Parent() != s.path && (s.remote != nil || s.shape.open) {
		return fmt.Errorf("%s would lie among the children of the value at %s; mount it elsewhere, or directly under that value by a name that no field has", path, s.path)
	}
	return nil
}
