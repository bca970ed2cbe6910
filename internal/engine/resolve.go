package engine

import (
	"context"
	"errors"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/wip"
)

var errMethodEnded = errors.New("tree.Resolve needs the context of a method that is still running")

// Resolve returns the Value at an entry, as the caller sees it and inside the visit
// that ctx belongs to. An entry that is missing, hidden or under another Guard is
// [ErrAbsent]. The method's goroutines may call it at once.
func Resolve(ctx context.Context, entry wip.Path) (any, error) {
	from := NodeOf(ctx)
	if from == nil || !from.visit.resolving.TryRLock() {
		return nil, errMethodEnded
	}
	defer from.visit.resolving.RUnlock()
	if from.visit.hold.Load() == nil {
		return nil, errMethodEnded
	}
	// The Guard is not let go while one of the method's goroutines is in here.
	if loan, ok := ctx.Value(methodKey{}).(*guard.Loan); ok {
		if !loan.Join() {
			return nil, errMethodEnded
		}
		defer loan.Leave()
	}
	found, err := from.resolve(entry)
	if err != nil {
		return nil, err
	}
	if !from.called {
		// A hiding rule or a WIP method is asking, and only reads. Counting that as a
		// write would change the validator that the call is about to be checked against.
		return found.facts.Value, nil
	}
	return found.facts.Value, from.visit.noteResolved(found)
}

// Reaches returns [ErrAbsent] unless entry lies in n's own mount, and no policy
// hides it. It is for a source that hands entries to a party who knows no policies.
func (n *Node) Reaches(entry wip.Path) error {
	v := n.visit
	if !n.mount.path.Contains(entry) || v.tree.deepestSlot(entry) != n.slot {
		return ErrAbsent
	}
	if !v.hidesObjects {
		return nil
	}
	found, err := v.descend(v.newRootOf(n.slot, n.mount), entry)
	if err != nil {
		return err
	}
	return found.checkVisible()
}

func (from *Node) resolve(entry wip.Path) (n *Node, err error) {
	if entry.Check() != nil {
		return nil, ErrAbsent
	}
	v := from.visit
	s := v.tree.deepestSlot(entry)
	m := s.mountOrNone()
	if m == noMount || !from.sameGuard(m) {
		return nil, ErrAbsent
	}
	if err := from.checkMountsAbove(s); err != nil {
		return nil, err
	}
	n = v.newRootOf(s, m)
	for steps := 0; n.path != entry; steps++ {
		if steps == MaxDepth {
			return nil, ErrAbsent
		}
		if n, err = from.passThrough(n, entry); err != nil {
			return nil, err
		}
	}
	return n, from.checkUsable(n)
}

func (from *Node) sameGuard(m *mounted) bool { return m.Guard.Domain() == from.mount.Guard.Domain() }

// checkMountsAbove checks that the slots above s are visible. Those above from have
// been checked already.
func (from *Node) checkMountsAbove(s *slot) error {
	v := from.visit
	for above := s.parent; v.hidesObjects && above != nil && !above.path.Contains(from.path); above = above.parent {
		n := v.newRootOf(above, above.mountOrNone())
		if n.facts.Value != nil && !from.sameGuard(n.mount) {
			return ErrAbsent // whether it is visible cannot be asked without a second Guard
		}
		if err := from.checkUsable(n); err != nil {
			return err
		}
	}
	return nil
}

// passThrough returns n's child on the way to entry.
func (from *Node) passThrough(n *Node, entry wip.Path) (*Node, error) {
	if !n.mount.promises.PerObject || n.path.Contains(from.path) {
		return n.stepToward(from.visit, entry)
	}
	if err := from.checkLock(n); err != nil {
		return nil, err
	}
	// N is no ancestor, so one of its methods may be waiting for from's lock in turn.
	ctx, cancel := context.WithTimeout(from.visit, guard.LongWait)
	defer cancel()
	child, err := n.stepToward(ctx, entry)
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() != nil && from.visit.Err() == nil {
		return nil, wip.ResourceLimitExceeded("an Object on the way to an entry was busy for over %v; try again", guard.LongWait)
	}
	return child, err
}

// checkUsable returns ErrAbsent unless from's method may use n, and n is visible.
func (from *Node) checkUsable(n *Node) error {
	if err := from.checkLock(n); err != nil {
		return err
	}
	return n.checkVisible()
}

// checkLock returns ErrAbsent if n needs a lock other than the one that from holds.
func (from *Node) checkLock(n *Node) error {
	if !n.mount.promises.PerObject || n.facts.Shareable {
		return nil
	}
	return n.checkLockHeld()
}
