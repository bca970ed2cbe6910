package tree

import (
	"errors"
	"reflect"
	"slices"
)

// A writeMark is a counted write that can still be taken back.
type writeMark struct {
	node      *Node
	old, mark uint64
}

func (n *Node) writes() uint64 {
	if n.life != nil {
		return n.life.writes.Load()
	}
	return n.visit.tree.ledger.read(n.id)
}

func (n *Node) advance(old uint64) (uint64, bool) {
	if n.life != nil {
		return old + 1, n.life.writes.CompareAndSwap(old, old+1)
	}
	return n.visit.tree.ledger.advance(n.id, old)
}

// unsettled reports whether another visit has counted a write to n that its
// transaction has yet to commit.
func (n *Node) unsettled() bool {
	v, own := n.visit, 0
	if v.opened != nil && v.opened.id == n.id {
		own = 1
	}
	return n.site.guard.database != nil && v.tree.ledger.open(n.id, 0) > own
}

// Write must come just before a method that is not read-only. It counts the
// write first, so that a panic cannot lose it. Seen is the Sight that
// the call's validator was checked against.
func (n *Node) Write(seen *Sight) error {
	v := n.visit
	if n.countsWrites() {
		if err := n.identify(); err != nil {
			return err
		}
		if n.site.guard.database != nil {
			v.opened = n
			v.tree.ledger.open(n.id, +1)
		}
		for v.mark.node == nil {
			old := n.writes()
			if v.Conditional && old != seen.writes {
				return errMoved // only transactions let two writes get this far
			}
			if mark, ok := n.advance(old); ok {
				v.mark = writeMark{n, old, mark}
			}
		}
	}
	v.wrote, v.effect = true, n.site.guard.database == nil
	return nil
}

// Unwrite takes back the write, when the method has promised that it changed
// nothing. A transaction is then rolled back.
func (v *Visit) Unwrite() {
	if m := v.mark; m.node != nil && m.node.life != nil {
		m.node.life.writes.CompareAndSwap(m.mark, m.old)
	} else if m.node != nil {
		v.tree.ledger.revert(m.node.id, m.mark, m.old)
	}
	v.wrote, v.effect, v.mark = false, false, writeMark{}
}

// Written returns the validator to answer with after a write. There is none
// unless the same Object is still there and looks as it did in before. After a
// domain failure, a transaction is rolled back.
func (n *Node) Written(before *Sight, domainFailure bool) (Token, error) {
	v := n.visit
	switch {
	case n.remote != nil:
		return n.remoteValidator(*before, n.remote.after), nil
	case domainFailure && !v.effect:
		v.Unwrite()
		return before.Validator, nil
	}
	validator, err := n.lookAgain(before)
	if err == nil || errors.Is(err, ErrAbsent) {
		return validator, nil
	}
	if v.effect { // the result is worth more than the validator
		v.policy.Warn(n.Context(), "no validator after a call", n.path, err)
		return Token{}, nil
	}
	return Token{}, err
}

func (n *Node) lookAgain(before *Sight) (Token, error) {
	v, again := n.visit, n
	if n.slot.site.Load() != n.site || n.parent != nil && v.tree.deepest(n.path) != n.slot {
		return Token{}, nil
	}
	if n.parent != nil || n.identifies() {
		var err error
		if again, err = v.descend(v.newTop(n.slot, n.site), n.path); err != nil {
			return Token{}, err
		}
	}
	if n.site.guard.locks != nil { // another Object at the path must not be read without its lock
		if key, err := again.lockKey(); err != nil || key != v.hold.Load().key {
			return Token{}, err
		}
	}
	var after Sight
	if err := again.visible(); err != nil {
		return Token{}, err
	}
	if err := again.Look(&after, true); err != nil {
		return Token{}, err
	}
	if after.description != before.description || !slices.Equal(after.interfaces, before.interfaces) {
		return Token{}, nil
	}
	if same, err := n.is(again, &after); !same {
		return Token{}, err
	}
	return after.Validator, nil
}

// is reports whether other, which looks like seen, is the same Object as n.
func (n *Node) is(other *Node, seen *Sight) (bool, error) {
	if other == n {
		return true, nil
	}
	if err := n.identify(); err != nil || other.value == nil || n.id != other.id {
		return false, err
	}
	if n.hasID || reflect.TypeOf(n.value).Kind() == reflect.Pointer && n.value == other.value {
		return true, nil
	}
	// Without an identity, it is the same only if the value that the method ran on agrees.
	var own Sight
	err := n.Look(&own, true)
	return err == nil && own.Validator == seen.Validator, err
}
