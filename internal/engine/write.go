package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// A pendingWrite follows a call from the start of its method to the end of its Guard.
type pendingWrite struct {
	began         uint64 // the Tree's clock before the Guard was taken
	started       bool   // a method that writes has started, and has not been taken back
	mayHaveEffect bool   // what it did may be in force
	domainFailure bool

	mu       sync.Mutex      // guards these against Resolve in the method's goroutines
	opened   []*writeCounter // the counters that it will count in
	resolved []resolvedObject
	isOpened map[*writeCounter]bool // the same, once they are too many to search
	room     [2]*writeCounter       // for opened, in most calls
}

// A resolvedObject is one that the method may change, with its state before it could.
type resolvedObject struct {
	node  *Node
	state State
}

// MayHaveEffect reports whether something that a method did may be in force.
func (v *Visit) MayHaveEffect() bool { return v.write.mayHaveEffect }

// SkipReload says that the Object need not be looked up again after the write.
func (v *Visit) SkipReload() { v.skipReload.Store(true) }

// Relay gives the other party's validator after a call on a [Relayed] Object.
func (n *Node) Relay(theirs wip.Optional) { n.visit.relayed = theirs }

// MayWrite reports whether the Guard is held as an operation that writes needs it.
func (n *Node) MayWrite() bool { return n.visit.attempt.write || !n.mount.promises.Protects }

// StartMethod returns the context for the operation, which must run next.
func (n *Node) StartMethod() context.Context {
	v := n.visit
	ctx := &v.firstMethod
	if ctx.nodeContext != nil {
		ctx = new(methodContext)
	}
	ctx.nodeContext, v.method, v.invoked = (*nodeContext)(n), ctx, true
	v.hold.Load().Lend(&ctx.loan)
	return ctx
}

// StartWrite must come just before an operation that is not read-only. Seen is the
// Snapshot that the call's validator was checked against.
func (n *Node) StartWrite(seen *Snapshot) error {
	v, w := n.visit, &n.visit.write
	if n.mount.promises.Protects {
		own, err := n.openCounters(func(c *writeCounters) *writeCounter { return &c.own })
		if err != nil {
			return err
		}
		// Transactions let two calls get this far with one validator. If it rests on the
		// count of writes, no store will notice, so the first to open the counter wins.
		restsOnCount := v.conditional && !n.facts.Versioned && n.mount.promises.Atomic
		if restsOnCount && (own.others > 0 || own.count != seen.ownWrites) {
			return errRestart
		}
	}
	w.started, w.mayHaveEffect = true, !n.mount.promises.Atomic
	v.hold.Load().Wrote = true
	return nil
}

// A counterState is how a counter stood when a write opened it.
type counterState struct {
	count  uint64
	others int32 // writes that had it open
}

// openCounters opens the counter of n that pick chooses, and that of each ancestor
// for writes below it. A Versioned Object does not use its counts, so it has them
// only for its descendants.
func (n *Node) openCounters(pick func(*writeCounters) *writeCounter) (state counterState, err error) {
	v := n.visit
	if err := n.place(); err != nil {
		return state, err
	}
	if !n.facts.Versioned || !n.facts.Childless {
		state = v.write.open(pick(n.countersForWrite()))
	}
	if n.mayHaveAliases() {
		v.write.open(pick(&v.tree.pointers.identityOf(n.facts.Value).writes))
	}
	n.openSharedCounters()
	for above := n.parent; above != nil; above = above.parent {
		if above.facts.Versioned || above.facts.PartOfParent {
			continue
		}
		if err := above.place(); err != nil {
			return state, err
		}
		v.write.open(&above.countersForWrite().below)
	}
	return state, nil
}

func (n *Node) countersForWrite() *writeCounters {
	if n.pointer != nil {
		return &n.pointer.writes
	}
	return n.visit.tree.ledger.enter(n.id, n.visit.tree.clock.Load())
}

// maxSearched is how many counters a write finds by search. One that resolves
// thousands of entries would otherwise take quadratic time, with the lock held.
const maxSearched = 16

func (w *pendingWrite) open(c *writeCounter) counterState {
	if w.hasOpened(c) {
		return counterState{}
	}
	if w.opened == nil {
		w.opened = w.room[:0]
	}
	w.opened = append(w.opened, c)
	if len(w.opened) > maxSearched {
		if w.isOpened == nil {
			w.isOpened = map[*writeCounter]bool{}
		}
		for _, missing := range w.opened[len(w.isOpened):] {
			w.isOpened[missing] = true
		}
	}
	others := c.open.Add(1) - 1
	return counterState{c.count.Load(), others}
}

func (w *pendingWrite) hasOpened(c *writeCounter) bool {
	if w.isOpened != nil {
		return w.isOpened[c]
	}
	return slices.Contains(w.opened, c)
}

// noteResolved counts the call as a write that may reach n, if it is a write.
func (v *Visit) noteResolved(n *Node) error {
	if !v.attempt.write || !n.mount.promises.Protects {
		return nil
	}
	var before Appearance
	if n.mount.promises.Exclusive {
		var err error
		if before, err = n.object.Look(n, Question{State: true}); err != nil {
			return err
		}
	}
	w := &v.write
	w.mu.Lock()
	defer w.mu.Unlock()
	if v.hold.Load() == nil {
		return errMethodEnded
	}
	if n.mount.promises.Exclusive {
		w.resolved = append(w.resolved, resolvedObject{n, before.State})
	}
	_, err := n.openCounters(func(c *writeCounters) *writeCounter { return &c.resolved })
	return err
}

// Refused takes back a write whose method has returned a refusal, which promises
// that nothing changed. Where no one else can have written, the Host checks that
// promise against before, and returns an error if it is broken.
func (n *Node) Refused(before *Snapshot) error {
	w := &n.visit.write
	if w.started && n.mount.promises.Exclusive {
		w.mu.Lock()
		touched := append([]resolvedObject{{n, before.State}}, w.resolved...)
		w.mu.Unlock()
		for _, t := range touched {
			// If it cannot be read, nothing is known against the method's word.
			now, err := t.node.object.Look(t.node, Question{State: true, AfterWrite: true})
			if err == nil && now.State != t.state {
				return fmt.Errorf("the method changed the Object at %s and then returned a refusal, which promises that nothing changed; "+
					"refuse before changing anything, or tag a field that is no state `wip:\"volatile\"`", jsonio.Show(t.node.path))
			}
		}
	}
	w.started, w.mayHaveEffect = false, false
	return nil
}

// Answered returns the validator for the answer to a call that has run. Before is
// the Snapshot from before it, and sent the validator that the caller sent.
func (n *Node) Answered(before *Snapshot, sent wip.Optional, domainFailure bool) (token.Token, error) {
	v, w := n.visit, &n.visit.write
	w.domainFailure = domainFailure
	if before.State.Kind == Relayed {
		return n.relayedValidator(before, v.relayed), nil
	}
	// A caller who has the second spelling still has the old description beside it.
	respell := sent.Present && len(sent.Value) > token.Size
	validator := before.Validator
	if rolledBack := domainFailure && n.mount.promises.Atomic; w.started && !rolledBack {
		var after Snapshot
		if err := n.lookAgain(before, &after); err != nil {
			return token.Token{}, n.withoutValidator(err)
		}
		validator, respell = after.Validator, respell || after.Description != before.Description
	}
	if respell {
		return validator.Respelled(), nil
	}
	return validator, nil
}

// withoutValidator returns nil if the answer can go out though lookAgain failed.
func (n *Node) withoutValidator(err error) error {
	switch {
	case errors.Is(err, ErrAbsent):
		return nil
	case n.visit.write.mayHaveEffect: // the result is worth more than the validator
		n.Warn("no validator after a call", err)
		return nil
	}
	return err
}

// lookAgain fills in after. It returns ErrAbsent unless the same Object is still at
// the path, visible, and with the same Interfaces. The caller's next call must not
// land on another.
func (n *Node) lookAgain(before, after *Snapshot) error {
	again, err := n.findAgain()
	if err != nil {
		return err
	}
	if err := again.snapshot(after, Question{AfterWrite: again == n}); err != nil {
		return err
	}
	if err := again.checkVisible(); err != nil {
		return err
	}
	if !slices.Equal(after.Interfaces, before.Interfaces) {
		return ErrAbsent
	}
	return n.checkSame(again, after)
}

// findAgain returns the Node that is at n's path now, which may be n.
func (n *Node) findAgain() (*Node, error) {
	v := n.visit
	if n.slot.mount.Load() != n.mount || n.parent != nil && v.tree.deepestSlot(n.path) != n.slot {
		return nil, ErrAbsent
	}
	isMountedValue := n.parent == nil && n.facts.Lasting && n.facts.Identifier == nil
	if isMountedValue || n.facts.Versioned && v.skipReload.Load() {
		return n, nil
	}
	again, err := v.descend(v.newRootOf(n.slot, n.mount), n.path)
	if err != nil || !n.mount.promises.PerObject {
		return again, err
	}
	// Another Object at the path must not be read without its own lock.
	if err := again.checkLockHeld(); err != nil {
		return nil, err
	}
	return again, nil
}

// checkSame returns ErrAbsent unless other, whose Snapshot is seen, is the Object n.
func (n *Node) checkSame(other *Node, seen *Snapshot) error {
	if other == n {
		return nil
	}
	if err := errors.Join(n.place(), other.place()); err != nil {
		return err
	}
	switch {
	case n.id != other.id:
		return ErrAbsent
	case n.hasID, hasAddress(n.facts.Value) && n.facts.Value == other.facts.Value:
		return nil
	}
	// Without an identity, it is the same only if the value that the method ran on agrees.
	own, err := n.object.Look(n, Question{State: true, AfterWrite: true})
	if err == nil && (own.State != seen.State || own.Description != seen.Description) {
		return ErrAbsent
	}
	return err
}

// errDomainFailure makes a store roll back a call whose answer is a result.
var errDomainFailure = errors.New("the operation ended in a domain failure")

// beforeCommit returns the error, if any, for which a store must roll back a visit
// that has its answer.
func (v *Visit) beforeCommit() error {
	switch w := &v.write; {
	case !v.attempt.mount.promises.Atomic:
		return nil
	case w.domainFailure:
		return errDomainFailure
	case w.started:
		return v.ctx.Err() // nobody is there to learn that it was committed
	}
	return nil
}

// settle notes what became of the write, given what an atomic Guard returned.
func (v *Visit) settle(err error) error {
	w := &v.write
	_, unsure := errors.AsType[*guard.UnsureError](err)
	w.mayHaveEffect = unsure || err == nil && w.started
	if !unsure && errors.Is(err, errDomainFailure) {
		return nil
	}
	return err
}

// endWrite closes the counters, and counts the write in them if it may have an effect.
func (v *Visit) endWrite() {
	w := &v.write
	if v.method != nil {
		v.method.loan.End() // a method that panicked has not said that it returned
	}
	if !w.started && !v.attempt.write {
		w.domainFailure = false
		return
	}
	var now uint64
	if w.mayHaveEffect && v.attempt.mount.promises.Atomic {
		now = v.tree.clock.Add(1)
	}
	w.mu.Lock()
	for _, c := range w.opened {
		c.noteEnd(now)
		if w.mayHaveEffect {
			c.count.Add(1)
		}
		c.open.Add(-1)
	}
	w.opened, w.isOpened, w.resolved = nil, nil, nil
	w.mu.Unlock()
	w.started, w.domainFailure = false, false
	v.skipReload.Store(false)
}
