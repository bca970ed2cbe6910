package engine

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// Host is what a visit asks of the Host that it belongs to.
type Host interface {
	// Hides reports whether any policy hides Objects, and whether any hides
	// Interfaces. Visible and Listed are asked only if so.
	Hides() (objects, interfaces bool)
	// Visible says whether an Object exists for the caller.
	Visible(n *Node) (bool, error)
	// HidesPath reports whether a policy that needs no value hides the Object at path.
	HidesPath(ctx context.Context, path wip.Path) bool
	// Listed says whether an Object lists an Interface for the caller.
	Listed(n *Node, ref wip.Reference) (bool, error)
	// Refusal returns the refusal that an application's error stands for, or nil.
	Refusal(err error) *wip.Refusal
	// Warn reports a fault that the answer can do without.
	Warn(ctx context.Context, message string, path wip.Path, err error)
}

// A Visitor does a request's work on its Object, under the Guard. It may be called
// again, after a conflict or if what it was shown had only been assumed.
type Visitor interface{ Visit(n *Node) error }

// VisitorFunc makes a function a [Visitor].
type VisitorFunc func(n *Node) error

// Visit calls f.
func (f VisitorFunc) Visit(n *Node) error { return f(n) }

// A Visit is one request's way through a Tree. Application code may keep its
// context, so it is never used for another request.
type Visit struct {
	ctx             context.Context
	tree            *Tree
	host            Host
	caller          any
	hidesObjects    bool
	hidesInterfaces bool
	conditional     bool
	skipReload      atomic.Bool
	hold            atomic.Pointer[guard.Hold] // nil between Guards

	// A goroutine that a method leaves behind reaches the Work only through Resolve,
	// which holds resolving for reading. End takes it, and so waits for that.
	*Work
	resolving sync.RWMutex

	// Most visits need one of each of these, and no more.
	firstNode   Node
	firstHold   guard.Hold
	firstMethod methodContext
}

// Work is the part of a Visit that no context leads to, so that the next request
// can use it again. That nearly halves the memory that a small call allocates.
type Work struct {
	attempt attempt
	write   pendingWrite
	method  *methodContext // the latest
	holds   int

	scope      wip.Path // whose ref to note on the way
	scopeRef   token.Token
	cleared    wip.Path // it and all above it are known to be visible
	prefetched map[*mounted]Object

	assumed bool         // a source has answered from memory
	certain bool         // no source may do so
	invoked bool         // the operation has started
	relayed wip.Optional // the other party's validator after the call
}

// Start makes v a visit to t by caller, for as long as ctx lasts. Work must be zero.
func (v *Visit) Start(ctx context.Context, t *Tree, host Host, caller any, work *Work) {
	v.ctx, v.tree, v.host, v.caller, v.Work = ctx, t, host, caller, work
	v.hidesObjects, v.hidesInterfaces = host.Hides()
}

// End gives up the Work.
func (v *Visit) End() {
	v.resolving.Lock() // for good
}

// scout returns a second visit by the same caller, for a look to the side.
func (v *Visit) scout(cleared wip.Path) *Visit {
	scout := new(Visit)
	scout.Start(v.ctx, v.tree, v.host, v.caller, &Work{cleared: cleared})
	return scout
}

// Caller returns who is asking.
func (v *Visit) Caller() any { return v.caller }

// SetConditional says whether the request is a call with the Object's validator.
func (v *Visit) SetConditional(conditional bool) { v.conditional = conditional }

// Conditional returns what SetConditional was given.
func (v *Visit) Conditional() bool { return v.conditional }

// KeepsOthersWaiting reports whether others have long waited for the lock that the
// visit holds. Any goroutine may ask.
func (v *Visit) KeepsOthersWaiting() bool {
	h := v.hold.Load()
	return h != nil && h.KeepsOthersWaiting()
}

// errRestart starts a visit again at once.
var errRestart = errors.New("the tree changed")

// An attempt is one try at a Run.
type attempt struct {
	path      wip.Path
	write     bool
	visitor   Visitor
	key       guard.Key // of the Object's lock, as far as it is known
	conflicts int
	admitted  bool // the policies have found the Object visible

	// These say where the path led before the Guard was waited for.
	slot             *slot
	mount            *mounted
	changes, lineage uint64
}

// Run finds the Object at path and gives it to the visitor, under its mount's
// Guard. If scope is path or above it, [Node.ScopeRef] can tell its ref.
func (v *Visit) Run(path, scope wip.Path, write bool, visitor Visitor) error {
	v.attempt = attempt{path: path, write: write, visitor: visitor, key: guard.Key{Path: path}}
	for {
		v.scope, v.scopeRef = scope, token.Token{}
		err := v.try()
		switch {
		case err == nil || v.write.mayHaveEffect:
			return err
		case errors.Is(err, guard.ErrConflict):
			v.attempt.conflicts++
		case !errors.Is(err, errRestart):
			return v.unlessHidden(err)
		}
		if err := v.ctx.Err(); err != nil {
			return v.unlessHidden(err)
		}
	}
}

// unlessHidden returns ErrAbsent in place of an error that came before the policies
// could be asked, if the path is hidden. An outage, or a lock that stays taken, would
// otherwise show that something is there.
func (v *Visit) unlessHidden(err error) error {
	a := &v.attempt
	if v.hidesObjects && !a.admitted && !errors.Is(err, ErrAbsent) && v.host.HidesPath(v, a.path) {
		return ErrAbsent
	}
	return err
}

// try makes one attempt. A visit never holds two Guards, so the ancestors under
// other Guards are checked before the Object's own is taken.
func (v *Visit) try() error {
	a := &v.attempt
	a.changes = v.tree.changes.Load()
	a.slot = v.tree.deepestSlot(a.path)
	a.lineage, a.mount = a.slot.lineage(), a.slot.mountOrNone()
	if a.mount == noMount && !v.tree.isPlainParent(a.slot) {
		return errRestart
	}
	if err := v.checkAncestors(a.slot, underOtherGuards); err != nil {
		// One that was left for later may be hidden, and that comes first.
		if earlier := v.checkAncestors(a.slot, underAnyGuard); earlier != nil {
			return earlier
		}
		return err
	}
	if !a.mount.promises.Atomic {
		return v.under(a.mount, a.key, a.write, (*guardedAttempt)(v))
	}
	defer v.endWrite() // only the store's answer says whether it counts
	return v.settle(v.under(a.mount, a.key, a.write, (*guardedAttempt)(v)))
}

// under runs body with m's Guard held.
func (v *Visit) under(m *mounted, key guard.Key, write bool, body guard.Body) error {
	h := &v.firstHold
	if v.holds > 0 {
		h = new(guard.Hold)
	}
	v.holds++
	h.Key, h.Write, h.Conflicts = key, write, v.attempt.conflicts
	v.write.began = v.tree.clock.Load()
	v.hold.Store(h)
	defer v.hold.Store(nil)
	return m.Guard.Run(v, h, body)
}

// guardedAttempt is a Visit as the [guard.Body] of its attempt.
type guardedAttempt Visit

func (g *guardedAttempt) RunGuarded() error {
	v, a := (*Visit)(g), &g.attempt
	if a.mount.promises.Atomic {
		v.endWrite() // a store may run the body again by itself, having rolled it back
	} else {
		defer v.endWrite() // before anyone else gets the lock, and also after a panic
	}
	if v.treeMoved() {
		return errRestart
	}
	if err := v.checkAncestors(a.slot, underHeldGuard); err != nil {
		return err
	}
	n, err := v.descend(v.rootOf(a.slot, a.mount), a.path)
	if err != nil {
		return err
	}
	if a.mount.promises.PerObject {
		// Only the Object can say which lock is its own, so the first is a guess.
		own, err := n.lockKey()
		if err != nil {
			return err
		}
		if own != a.key {
			a.key = own
			return errRestart
		}
	}
	if err := n.admit(); err != nil {
		return err
	}
	if a.mount == noMount && a.slot != v.tree.root && v.hidesObjects {
		if err := v.requireVisibleMount(a.slot); err != nil {
			return err
		}
	}
	a.admitted = true
	return v.runVisitor(n)
}

// treeMoved reports whether the path leads elsewhere than before the wait for the Guard.
func (v *Visit) treeMoved() bool {
	a := &v.attempt
	return v.tree.changes.Load() != a.changes &&
		(v.tree.deepestSlot(a.path) != a.slot || a.slot.lineage() != a.lineage || a.slot.mountOrNone() != a.mount)
}

// runVisitor runs the visitor on n. A call is never refused on a source's
// assumption, since what the source would have found may come first in the order of
// failures: the visitor then runs again, with the truth.
func (v *Visit) runVisitor(n *Node) error {
	// The scope's ref is settled, and walks that a method makes must not change it.
	scope := v.scope
	v.scope, v.assumed, v.invoked = "", false, false
	err := v.attempt.visitor.Visit(n)
	if err != nil && v.assumed && !v.invoked {
		v.certain = true
		err = v.attempt.visitor.Visit(n)
	}
	v.scope = scope
	if err != nil {
		return err
	}
	return v.beforeCommit()
}

// Assume reports whether a source may answer for a call from memory, and notes
// that it does so. The operation must then check the preconditions when it runs.
func (n *Node) Assume() bool {
	n.visit.assumed = !n.visit.certain
	return n.visit.assumed
}
