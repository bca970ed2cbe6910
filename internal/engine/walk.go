package engine

import (
	"context"
	"errors"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/paths"
	"github.com/wipgo/wipgo/wip"
)

// MaxDepth is how many names a path can have below its mount. It bounds a walk
// through values that are their own descendants.
const MaxDepth = 1024

// descend walks from n to path. It admits every Object on the way but the last.
func (v *Visit) descend(n *Node, path wip.Path) (_ *Node, err error) {
	for steps := 0; n.path != path; steps++ {
		if steps == MaxDepth {
			return nil, wip.ResourceLimitExceeded("the path goes past the limit of %d names below a mount", MaxDepth)
		}
		if n, err = n.stepToward(v, path); err != nil {
			return nil, err
		}
	}
	return n, nil
}

// stepToward admits n, and returns its child on the way to path. Waiting for n's
// lock ends with ctx.
func (n *Node) stepToward(ctx context.Context, path wip.Path) (*Node, error) {
	if n.mount.promises.PerObject && !n.facts.GuardsItself {
		return n.stepWithReadLock(ctx, path)
	}
	return n.step(path)
}

func (n *Node) step(path wip.Path) (*Node, error) {
	if err := n.admit(); err != nil {
		return nil, err
	}
	return n.child(paths.Toward(n.path, path))
}

// stepWithReadLock keeps n's methods from changing what the lookup reads. The visit
// holds the lock of an Object below n meanwhile. The Host itself waits for locks only
// in that direction, so no two visits wait for each other, unless a method of n calls
// the Host about that Object. The time limit then ends the wait.
func (n *Node) stepWithReadLock(ctx context.Context, path wip.Path) (child *Node, err error) {
	key, err := n.lockKey()
	if err != nil {
		return nil, err
	}
	err = n.mount.Guard.Run(ctx, &guard.Hold{Key: key}, guard.BodyFunc(func() (err error) {
		child, err = n.step(path)
		return err
	}))
	return child, err
}

// An ancestorSet picks some of the slots above an attempt's own.
type ancestorSet int

const (
	underOtherGuards ancestorSet = iota // each is checked under its own Guard
	underHeldGuard                      // the attempt's Guard, which is held, covers them
	underAnyGuard                       // each is checked under its own Guard
)

// checkAncestors admits the slots above s, from the root down, so that no policy is
// asked about what lies below a hidden Object.
func (v *Visit) checkAncestors(s *slot, which ancestorSet) error {
	above := s.parent
	if above == nil || v.cleared != "" && above.path.Contains(v.cleared) {
		return nil
	}
	if err := v.checkAncestors(above, which); err != nil {
		return err
	}
	if !v.hidesObjects && above.path != v.scope {
		return nil
	}
	m := above.mountOrNone()
	if !v.hidesObjects && m.Root().Facts().Identifier == nil {
		v.scopeRef = m.anchorRef // nothing needs reading, so no Guard is needed
		return nil
	}
	switch covered := m.sharesHoldWith(v.attempt.mount); {
	case which == underHeldGuard && covered:
		return v.newRootOf(above, m).admit()
	case which == underAnyGuard, which == underOtherGuards && !covered:
		return v.admitUnderOwnGuard(v.newRootOf(above, m))
	}
	return nil
}

func (v *Visit) admitUnderOwnGuard(n *Node) (err error) {
	key := guard.Key{Path: n.path}
	if n.mount.promises.PerObject {
		if n.facts.GuardsItself {
			return n.admit()
		}
		if key, err = n.lockKey(); err != nil {
			return err
		}
	}
	return v.under(n.mount, key, false, guard.BodyFunc(n.admit))
}

// requireVisibleMount returns ErrAbsent unless the caller sees a mount below the
// plain parent s, since without one there would be no such parent.
func (v *Visit) requireVisibleMount(s *slot) error {
	verdict := ErrAbsent
	for _, child := range v.tree.childSlots(s) {
		err := v.scout(s.path).Run(child.path, "", false, VisitorFunc(func(*Node) error { return nil }))
		if err == nil {
			return nil
		}
		if !errors.Is(err, ErrAbsent) {
			verdict = err
		}
	}
	return verdict
}
