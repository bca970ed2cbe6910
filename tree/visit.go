package tree

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A Policy decides what one caller sees of a Tree. A nil function allows all.
type Policy struct {
	// Visible says whether an Object exists for the caller. Value is nil for a
	// plain parent and for another Host's Objects.
	Visible func(ctx context.Context, path wip.Path, value any) (bool, error)
	// Listed says whether an Object lists an Interface for the caller.
	Listed func(ctx context.Context, path wip.Path, value any, ref wip.Reference) (bool, error)
	// Refusal returns the refusal that an application's error stands for, or nil.
	Refusal func(error) *wip.Refusal
	// Warn reports a fault that the answer can do without.
	Warn func(ctx context.Context, message string, path wip.Path, err error)
}

// A Visit is one request's way through a Tree, and the context of all the
// application code that it runs.
type Visit struct {
	ctx    context.Context
	tree   *Tree
	policy *Policy
	caller any

	// Conditional says that the request is a call with the Object's validator.
	Conditional bool

	hold      atomic.Pointer[hold] // nil between guards
	firstHold hold
	firstNode Node

	scope    wip.Path // whose ref to note on the way
	scopeRef Token
	cleared  wip.Path // it and all above it are known to be visible

	wrote  bool // a write has begun and has not been taken back
	effect bool // and may be in force
	mark   writeMark
	opened *Node // whose counted write awaits its transaction's end
}

// Start makes v a visit to t by caller, for as long as ctx lasts.
func (v *Visit) Start(ctx context.Context, t *Tree, policy *Policy, caller any) {
	v.ctx, v.tree, v.policy, v.caller = ctx, t, policy, caller
}

// Conditional reports whether ctx belongs to a call that sent the Object's
// validator. A method whose data other programs can change uses it to decide
// whether to compare versions once more.
func Conditional(ctx context.Context) bool {
	v := visitOf(ctx)
	return v != nil && v.Conditional
}

// MayHaveEffect reports whether something that a method did may be in force.
func (v *Visit) MayHaveEffect() bool { return v.effect }

var (
	// ErrAbsent means that an Object is missing or hidden. The two are the same.
	ErrAbsent = errors.New("no such Object")
	// errMoved starts a visit again at once.
	errMoved = errors.New("the tree changed")
)

// Run finds the Object at path and calls fn with it, under its mount's guard.
// It calls fn again after a transaction's conflict. If scope is path or above
// it, [Node.Interface] can tell its ref.
func (v *Visit) Run(path, scope wip.Path, write bool, fn func(*Node) error) error {
	key := lockKey{path: path}
	for conflicts := 0; ; {
		v.scope, v.scopeRef = scope, Token{}
		switch err := v.attempt(path, &key, write, fn); {
		case err == nil:
			return nil
		case errors.Is(err, errConflict):
			pause(v.ctx, conflicts)
			conflicts++
		case !errors.Is(err, errMoved):
			return err
		}
		if err := v.ctx.Err(); err != nil {
			return err
		}
	}
}

func (v *Visit) attempt(path wip.Path, key *lockKey, write bool, fn func(*Node) error) error {
	changes := v.tree.changes.Load()
	s := v.tree.deepest(path)
	lineage, site := s.lineage(), s.site.Load()
	if site == nil && v.tree.changing(s) {
		return errMoved
	}
	guard := site.guardOrNone()
	if err := v.passAbove(s, nil, guard); err != nil {
		// One that was skipped may be hidden, and that comes first.
		return cmp.Or(v.passAbove(s, nil, nil), err)
	}
	return v.under(guard, *key, write, func() error {
		if v.tree.changes.Load() != changes && (v.tree.deepest(path) != s || s.lineage() != lineage || s.site.Load() != site) {
			return errMoved
		}
		if err := v.passAbove(s, guard, nil); err != nil {
			return err
		}
		n, err := v.descend(v.top(s, site), path)
		if err != nil {
			return err
		}
		if guard.locks != nil {
			// Only the Object can say which lock is its own.
			own, err := n.lockKey()
			if err != nil {
				return err
			}
			if own != *key {
				*key = own
				return errMoved
			}
		}
		if err := n.admit(); err != nil {
			return err
		}
		if site == nil && s != v.tree.root && v.policy.Visible != nil {
			if err := v.justify(s); err != nil {
				return err
			}
		}
		v.scope = "" // its ref is settled, and a method may walk again
		return n.settle(fn)
	})
}

// justify returns ErrAbsent unless the caller sees a mount below the plain
// parent s, since without one there would be no such parent.
func (v *Visit) justify(s *slot) error {
	verdict := ErrAbsent
	for _, child := range v.tree.childrenOf(s) {
		scout := Visit{ctx: v.ctx, tree: v.tree, policy: v.policy, caller: v.caller, cleared: s.path}
		switch err := scout.Run(child.path, "", false, func(*Node) error { return nil }); {
		case err == nil:
			return nil
		case !errors.Is(err, ErrAbsent):
			verdict = err
		}
	}
	return verdict
}

func (s *site) guardOrNone() *Guard {
	if s == nil {
		return unguarded
	}
	return s.guard
}

func (s *site) identifies() bool {
	if s == nil {
		return false
	}
	_, ok := s.value.(Identifier)
	return ok
}

// passAbove checks the slots above s from the root down, so that no rule is
// asked about what lies below a hidden Object. While held is held, it checks
// those that share it; otherwise it takes each one's own guard, and skips those
// of later.
func (v *Visit) passAbove(s *slot, held, later *Guard) error {
	if s = s.parent; s == nil || v.cleared != "" && s.path.Contains(v.cleared) {
		return nil
	}
	if err := v.passAbove(s, held, later); err != nil || v.policy.Visible == nil && s.path != v.scope {
		return err
	}
	site := s.site.Load()
	switch own := site.guardOrNone(); {
	case own.locks == nil && own == later, held != nil && (own.locks != nil || own != held):
		return nil
	case v.policy.Visible == nil && !site.identifies(): // nothing needs reading
		if site != nil {
			v.scopeRef = site.ref
		}
		return nil
	case held != nil || own.locks != nil || own == unguarded:
		n := v.newTop(s, site)
		return n.briefly(n.admit)
	default:
		return v.under(own, lockKey{}, false, v.newTop(s, site).admit)
	}
}

// MaxDepth is how many names a path can have below its mount. It bounds a walk
// through values that are their own descendants.
const MaxDepth = 1024

// descend walks from n to path. It checks every Object on the way but the last.
func (v *Visit) descend(n *Node, path wip.Path) (*Node, error) {
	for steps := 0; n.path != path; steps++ {
		if steps == MaxDepth {
			return nil, wip.ResourceLimitExceeded("the path goes past the limit of %d names below a mount", MaxDepth)
		}
		parent := n
		err := parent.briefly(func() (err error) {
			if err = parent.admit(); err == nil {
				n, err = parent.child(parent.path.Toward(path))
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return n, nil
}

// failed gives the meaning of an error from the application's method for an
// Object. Observing cannot be denied, so what is refused is absent.
func (v *Visit) failed(err error, method string, path wip.Path) error {
	if err == nil {
		return nil
	}
	if r := v.policy.Refusal(err); r != nil && (r.Code == wip.CodeNotFound || r.Code == wip.CodePermissionDenied) {
		return ErrAbsent
	}
	return fmt.Errorf("%s at %s: %w", method, jsonio.Show(path), err)
}
