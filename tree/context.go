package tree

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

type (
	visitKey struct{}
	nodeKey  struct{}
)

// Deadline is the request's.
func (v *Visit) Deadline() (time.Time, bool) { return v.ctx.Deadline() }

// Done is the request's.
func (v *Visit) Done() <-chan struct{} { return v.ctx.Done() }

// Err is the request's.
func (v *Visit) Err() error { return v.ctx.Err() }

// Value adds the visit, and the lock that it holds, to the request's values.
func (v *Visit) Value(key any) any {
	switch key := key.(type) {
	case visitKey:
		return v
	case nodeKey:
		return nil // not that of a method which called this Host
	case *lock:
		if h := v.hold.Load(); h != nil && h.lock == key {
			return h
		}
	}
	return v.ctx.Value(key)
}

// nodeContext is a Node as the context of its value's methods.
type nodeContext Node

func (c *nodeContext) Deadline() (time.Time, bool) { return c.visit.Deadline() }
func (c *nodeContext) Done() <-chan struct{}       { return c.visit.Done() }
func (c *nodeContext) Err() error                  { return c.visit.Err() }

func (c *nodeContext) Value(key any) any {
	if key == (nodeKey{}) {
		return (*Node)(c)
	}
	return c.visit.Value(key)
}

func visitOf(ctx context.Context) *Visit {
	v, _ := ctx.Value(visitKey{}).(*Visit)
	return v
}

// Caller returns who is asking, if the Host was told and it is a C, or differs
// from one only by a pointer. A nil pointer is nobody.
func Caller[C any](ctx context.Context) (caller C, ok bool) {
	if v := visitOf(ctx); v != nil && !isNil(v.caller) {
		return cast.To[C](v.caller)
	}
	return caller, false
}

// Path returns the path of the Object whose method got ctx, or "".
func Path(ctx context.Context) wip.Path {
	if n, ok := ctx.Value(nodeKey{}).(*Node); ok {
		return n.path
	}
	return ""
}

// ErrUnresolved is what [Resolve]'s error matches when the entry is at fault.
var ErrUnresolved = errors.New("the entry does not resolve")

// Resolve returns the Go value at an entry, as the caller sees it and inside
// the visit that ctx belongs to. An entry that is missing, hidden, under
// another guard or no T gives an error that matches [ErrUnresolved]. That error
// is also the refusal invalid_arguments, so resolve before changing anything.
//
// Under [LockPerObject], another Object's lock counts as another guard. An entry
// there resolves only to, and through, values that need none: those with no
// children in fields that are no pointers, or have locks of their own. The way
// may also lead through the method's own ancestors.
func Resolve[T any](ctx context.Context, entry wip.Path) (T, error) {
	var zero T
	from, _ := ctx.Value(nodeKey{}).(*Node)
	if from == nil || from.visit.hold.Load() == nil {
		return zero, errors.New("tree.Resolve needs the context of a method that is still running")
	}
	n, err := from.resolve(entry)
	if err == nil {
		if value, ok := n.value.(T); ok {
			return value, nil
		}
	} else if !errors.Is(err, ErrAbsent) {
		return zero, err
	}
	return zero, fmt.Errorf("%w to a %s: %w", ErrUnresolved, reflect.TypeFor[T](),
		wip.InvalidArguments("the entry %s is no Object that this operation can use", jsonio.Show(entry)))
}

func (from *Node) resolve(entry wip.Path) (*Node, error) {
	if entry.Check() != nil {
		return nil, ErrAbsent
	}
	v, guard := from.visit, from.site.guardOrNone()
	s := v.tree.deepest(entry)
	site := s.site.Load()
	if site == nil || site.guard != guard {
		return nil, ErrAbsent
	}
	for above := s.parent; v.policy.Visible != nil && above != nil && !above.path.Contains(from.path); above = above.parent {
		n := v.newTop(above, above.site.Load())
		if n.value != nil && n.site.guard != guard {
			return nil, ErrAbsent // whether it is visible cannot be asked without a second guard
		}
		if err := from.sees(n); err != nil {
			return nil, err
		}
	}
	if guard.locks != nil {
		return from.resolveBeside(v.newTop(s, site), entry)
	}
	n, err := v.descend(v.newTop(s, site), entry)
	if err != nil {
		return nil, err
	}
	return n, from.sees(n)
}

// resolveBeside walks from n to entry while from's own lock is held. It waits
// only for the locks of from's ancestors, as every visit may: two methods that
// waited for each other's Objects would never go on.
func (from *Node) resolveBeside(n *Node, entry wip.Path) (_ *Node, err error) {
	for steps := 0; n.path != entry; steps++ {
		if steps == MaxDepth {
			return nil, ErrAbsent
		}
		if !n.path.Contains(from.path) {
			if err := from.covers(n); err != nil {
				return nil, err
			}
		}
		if n, err = from.visit.descend(n, n.path.Toward(entry)); err != nil {
			return nil, err
		}
	}
	return n, from.sees(n)
}

// sees returns ErrAbsent unless from's method may use n, and n is visible.
func (from *Node) sees(n *Node) error {
	if err := from.covers(n); err != nil {
		return err
	}
	return n.visible()
}

// covers returns ErrAbsent if n is protected by a lock other than from's.
func (from *Node) covers(n *Node) error {
	if n.shape == nil || n.site.guard.locks == nil || !n.shape.layout.Unguarded && len(n.shape.layout.Branches) == 0 {
		return nil
	}
	held, err := from.lockKey()
	if err != nil {
		return err
	}
	own, err := n.lockKey()
	if err == nil && own != held {
		return ErrAbsent
	}
	return err
}
