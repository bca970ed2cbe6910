package engine

import (
	"context"
	"fmt"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// A Node is an Object as one visit found it. Application code may keep its
// context, so a Node is never used for another Object.
type Node struct {
	visit  *Visit
	path   wip.Path
	parent *Node // nil at a mount, and for a plain parent of mounts
	slot   *slot
	mount  *mounted
	object Object
	facts  Facts
	called bool // a call has looked at it, and goes on to decode its arguments and run

	// These are worked out when they are first needed.
	identified bool
	hasID      bool
	placed     bool
	id         token.Identity   // without an identity, its place below the nearest Object that has one
	pointer    *pointerIdentity // if that is where id comes from
	longKey    *guard.Key       // see pathKey
}

// Path returns the Object's path.
func (n *Node) Path() wip.Path { return n.path }

// Value returns what policies judge and operations run on, which may be nil.
func (n *Node) Value() any { return n.facts.Value }

// Record returns the value that the Object was made of, which may be nil.
func (n *Node) Record() any { return n.facts.Record }

// Object returns what the source gave for the Node.
func (n *Node) Object() Object { return n.object }

// IsMount reports whether the Object is its mount's own.
func (n *Node) IsMount() bool { return n.parent == nil }

// Context returns the context for the application code that answers for the Object.
func (n *Node) Context() context.Context { return (*nodeContext)(n) }

// ScopeRef returns the ref of the Object that the request names as its Interface's scope.
func (n *Node) ScopeRef() token.Token { return n.visit.scopeRef }

// RefOf returns the ref of the Object at path, in n's mount and of its Kind, whose
// Identifier gives that identity.
func (n *Node) RefOf(path wip.Path, given string) token.Token {
	return n.givenIdentity(given).Ref(path.Name())
}

// Warn logs a fault that the answer can do without.
func (n *Node) Warn(message string, err error) { n.visit.host.Warn(n.Context(), message, n.path, err) }

// IsRefusal reports whether err is, or is mapped to, a refusal with that code.
func (n *Node) IsRefusal(err error, code wip.Code) bool {
	if err == nil {
		return false
	}
	r := n.visit.host.Refusal(err)
	return r != nil && r.Code == code
}

// Failed gives the meaning of an error from the named application code. Observing
// cannot be denied, so an Object that is refused is absent.
func (n *Node) Failed(code string, err error) error {
	if err == nil {
		return nil
	}
	if r := n.visit.host.Refusal(err); r != nil && (r.Code == wip.CodeNotFound || r.Code == wip.CodePermissionDenied) {
		return ErrAbsent
	}
	return fmt.Errorf("%s at %s: %w", code, jsonio.Show(n.path), err)
}

// rootOf returns the Node of a slot. The first lies in the Visit, which spares the
// most common call an allocation.
func (v *Visit) rootOf(s *slot, m *mounted) *Node {
	if v.firstNode.visit != nil {
		return v.newRootOf(s, m)
	}
	v.firstNode.becomeRoot(v, s, m)
	return &v.firstNode
}

// newRootOf is rootOf for code that a method's goroutines may run at once.
func (v *Visit) newRootOf(s *slot, m *mounted) *Node {
	n := new(Node)
	n.becomeRoot(v, s, m)
	return n
}

func (n *Node) becomeRoot(v *Visit, s *slot, m *mounted) {
	object := v.prefetched[m]
	if object == nil {
		object = m.Root()
	}
	n.visit, n.path, n.slot, n.mount = v, s.path, s, m
	n.object, n.facts = object, object.Facts()
}

// becomeChild makes n the child of parent at path.
func (n *Node) becomeChild(parent *Node, path wip.Path, object Object) {
	n.visit, n.path, n.parent, n.slot, n.mount = parent.visit, path, parent, parent.slot, parent.mount
	n.object, n.facts = object, object.Facts()
}

// child returns n's child at path.
func (n *Node) child(path wip.Path) (*Node, error) {
	object, err := n.object.Child(n, path.Name())
	if err != nil {
		return nil, err
	}
	child := new(Node)
	child.becomeChild(n, path, object)
	return child, nil
}

// checkVisible returns ErrAbsent if a policy hides the Object from this caller.
func (n *Node) checkVisible() error {
	if !n.visit.hidesObjects {
		return nil
	}
	visible, err := n.visit.host.Visible(n)
	if err == nil && !visible {
		return ErrAbsent
	}
	return n.Failed("authorization", err)
}

// Lists reports whether the policies let the Object list that Interface for this caller.
func (n *Node) Lists(ref wip.Reference) (bool, error) {
	if !n.visit.hidesInterfaces {
		return true, nil
	}
	listed, err := n.visit.host.Listed(n, ref)
	return listed, n.Failed("authorization", err)
}

// admit checks that n is visible, and notes its ref if it is the request's scope.
func (n *Node) admit() (err error) {
	if err = n.checkVisible(); err == nil && n.path == n.visit.scope {
		n.visit.scopeRef, err = n.ref()
	}
	return err
}

func (n *Node) givenIdentity(given string) token.Identity {
	return n.mount.salt.Derive(token.ForGivenIdentity, n.facts.Kind, given)
}

// identify works out whether the Object has an identity, and if so which.
func (n *Node) identify() error {
	if n.identified {
		return nil
	}
	var given string
	if n.facts.Identifier != nil {
		var err error
		if given, err = n.facts.Identifier.Identity(n); err != nil {
			return err
		}
	}
	switch {
	case given != "":
		n.id, n.hasID = n.givenIdentity(given), true
	case n.parent == nil:
		n.pointer, n.id, n.hasID = n.mount.anchor, n.mount.anchorID, n.facts.Lasting
	case n.facts.Lasting && hasAddress(n.facts.Value):
		n.pointer = n.visit.tree.pointers.identityOf(n.facts.Value)
		n.id, n.hasID = n.pointer.id, true
	}
	n.identified, n.placed = true, n.hasID || n.parent == nil
	return nil
}

// place sets n.id, which for an Object with no identity follows from where it lies.
func (n *Node) place() error {
	if err := n.identify(); err != nil || n.placed {
		return err
	}
	if err := n.parent.place(); err != nil {
		return err
	}
	n.id, n.placed = n.parent.id.Derive(token.ForPlace, n.path.Name(), n.facts.Kind), true
	return nil
}

// ref returns the Object's ref, if it has an identity.
func (n *Node) ref() (token.Token, error) {
	if err := n.identify(); err != nil || !n.hasID {
		return token.Token{}, err
	}
	if n.parent == nil && n.pointer != nil {
		return n.mount.anchorRef, nil
	}
	return n.id.Ref(n.path.Name()), nil
}

// lockKey names the Object's lock, under a Guard that has one for each. It goes by
// the identity or the place in memory, so that two paths to one Object share it.
func (n *Node) lockKey() (guard.Key, error) {
	if n.facts.PartOfParent {
		return n.parent.lockKey()
	}
	if err := n.identify(); err != nil || !n.hasID && !n.facts.InParent {
		return n.pathKey(), err
	}
	err := n.place()
	return guard.Key{ID: n.id}, err
}

// checkLockHeld returns ErrAbsent unless the lock that the visit holds is n's own.
func (n *Node) checkLockHeld() error {
	key, err := n.lockKey()
	if err == nil && key != n.visit.hold.Load().Key {
		return ErrAbsent
	}
	return err
}

// maxPathInKey is the length in bytes up to which a path is its own Key.
const maxPathInKey = 1024

// pathKey returns a Key that follows from n's path alone. A walk locks every ancestor,
// and hashing each one's whole path would cost the path's length times its depth. So
// a long path's Key is its parent's, with the name mixed in.
func (n *Node) pathKey() guard.Key {
	if n.parent == nil || len(n.path) <= maxPathInKey {
		return guard.Key{Path: n.path}
	}
	if n.longKey == nil {
		key := n.parent.pathKey()
		key.ID = key.ID.Derive(token.ForPlace, n.path.Name())
		n.longKey = &key
	}
	return *n.longKey
}
