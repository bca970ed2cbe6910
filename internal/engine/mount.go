package engine

import (
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/mountopt"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// mounted is a Subtree at its path. Only its counters change once it is installed.
type mounted struct {
	Subtree
	path     wip.Path
	serial   uint64         // no other mount of the Tree has had it
	promises guard.Promises // of its Guard
	salt     token.Identity // sets apart the identities that its Objects give

	// anchorID is the root's identity unless it gives its own, and where the places of
	// Objects with no identity start from. The root's writes are then counted in anchor.
	anchorID  token.Identity
	anchor    *pointerIdentity
	anchorRef token.Token // none unless the root is Lasting

	sharing sharing
}

// noMount stands in for the mount of a plain parent.
var noMount = &mounted{
	Subtree: Subtree{Root: func() Object { return PlainParent{} }, Guard: guard.None},
	anchor:  new(pointerIdentity),
}

// mountOrNone never returns nil.
func (s *slot) mountOrNone() *mounted {
	if m := s.mount.Load(); m != nil {
		return m
	}
	return noMount
}

// sharesHoldWith reports whether holding m's Guard for one Object protects other's too.
func (m *mounted) sharesHoldWith(other *mounted) bool {
	return !m.promises.PerObject && m.Guard.Domain() == other.Guard.Domain()
}

func (m *mounted) close() {
	if m.Close != nil {
		m.Close()
	}
}

// A Mount is the handle of a mounted value.
type Mount struct {
	tree       *Tree
	err        error
	registered []*interfaces.Handle

	mu      sync.Mutex
	current *mounted // nil after a mistake or Remove
}

// Mount puts value at path, and creates the plain parents above it. Registered has
// the Interfaces that were registered for this mount alone, which end if it fails.
// The handle's Err reports any mistakes.
func (t *Tree) Mount(path string, value any, options *mountopt.Settings, registered ...*interfaces.Handle) *Mount {
	m := &Mount{tree: t, registered: registered}
	m.err = m.fill(wip.Path(path), value, options)
	if m.err != nil {
		for _, handle := range registered {
			handle.Remove()
		}
	}
	return m
}

// Failed returns the handle of a mount that could not even be tried.
func Failed(err error) *Mount { return &Mount{err: err} }

// CheckMountPath returns a set-up error unless path is well formed.
func CheckMountPath(path wip.Path) error {
	if err := path.Check(); err != nil {
		return fmt.Errorf(`%w; use one such as "/shop/cart"`, err)
	}
	return nil
}

// fill installs value in place of the current one, unless there are mistakes.
func (m *Mount) fill(path wip.Path, value any, options *mountopt.Settings) error {
	if cast.IsNil(value) {
		options.Mistake(errors.New("the value is nil; pass a pointer to one"))
	}
	if err := errors.Join(CheckMountPath(path), options.Err()); err != nil {
		return err
	}
	next, err := m.tree.open(path, value, options, m.current != nil)
	if err != nil {
		return err
	}
	if err := m.tree.install(m.current, next); err != nil {
		next.close()
		return err
	}
	m.current = next
	return nil
}

func (t *Tree) open(path wip.Path, value any, options *mountopt.Settings, replacing bool) (*mounted, error) {
	source, isSource := value.(Source)
	if !isSource {
		source = t.sourceOf(value)
	}
	at := Place{Path: path, Options: options, Guard: options.Guard, Registry: t.registry, HostID: t.hostID, Generation: t.generation(replacing)}
	if at.Guard == nil {
		at.Guard = t.lock
	}
	subtree, err := source.Open(at)
	if err != nil {
		return nil, err
	}
	m := &mounted{Subtree: *subtree, path: path, serial: t.mountings.Add(1), salt: t.secret.Derive(token.ForMount, string(path))}
	if m.Guard == nil {
		m.Guard = at.Guard
	}
	m.promises = m.Guard.Promises()
	if limited, ok := m.Guard.(guard.TimeLimited); ok {
		limited.SetTimeLimit(t.timeLimit)
	}
	root := m.Root().Facts()
	if root.Lasting && hasAddress(root.Value) {
		m.anchor = t.pointers.identityOf(root.Value)
	} else {
		m.anchor = &pointerIdentity{id: token.RandomIdentity()}
	}
	m.anchorID = m.anchor.id
	if m.promises.Atomic {
		// The data is in a store that replicas share. A ref of one process would make the
		// others refuse each call that has this mount as its Interface's scope.
		m.anchorID = m.salt.Derive(token.ForMount, root.Kind, strconv.Itoa(at.Generation))
	}
	if root.Lasting {
		m.anchorRef = m.anchorID.Ref(path.Name())
	}
	return m, nil
}

// Err returns the mistakes that kept the value from being mounted.
func (m *Mount) Err() error { return m.err }

// Registered returns the Interfaces that were registered for this mount alone.
func (m *Mount) Registered() []*interfaces.Handle { return m.registered }

// Replace mounts value in the old one's place, in one step. After an error the
// old value stays.
func (m *Mount) Replace(value any, options *mountopt.Settings) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.current == nil {
		return errors.New("nothing is mounted; mount the value anew")
	}
	return m.fill(m.current.path, value, options)
}

// Remove unmounts the value and ends the Interfaces whose scope is its path.
func (m *Mount) Remove() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.current != nil {
		m.tree.remove(m.current)
		m.current = nil
	}
}
