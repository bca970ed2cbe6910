package tree

import (
	"context"
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A Node is an Object as one visit found it.
type Node struct {
	visit  *Visit
	path   wip.Path
	value  any // nil for a plain parent and for another Host's Object
	parent *Node
	slot   *slot
	site   *site // nil for a plain parent of mounts
	shape  *shape
	folder *codec.Branch // it is the plain parent of this collection
	remote *remoteNode
	row    *loadedRow // what Rows says of it

	life       *life
	id         identity // without an identity, its place below the nearest Object that has one
	inField    bool     // its value lies in its parent's
	pointer    bool     // and is a pointer that lasts, so it is an identity
	loaded     bool     // it, or an Object above it, came from WIPChild
	hasID      bool
	identified bool
}

// Value returns the Object's Go value, or nil if it has none.
func (n *Node) Value() any { return n.value }

// Context returns the context for the Object's methods.
func (n *Node) Context() context.Context { return (*nodeContext)(n) }

// top returns the Node of a slot, in the visit's own memory the first time.
func (v *Visit) top(s *slot, site *site) *Node {
	if v.firstNode.visit != nil {
		return v.newTop(s, site)
	}
	v.firstNode.start(v, s, site)
	return &v.firstNode
}

func (v *Visit) newTop(s *slot, site *site) *Node {
	n := new(Node)
	n.start(v, s, site)
	return n
}

func (n *Node) start(v *Visit, s *slot, site *site) {
	n.visit, n.path, n.slot, n.site = v, s.path, s, site
	if site != nil {
		n.value, n.shape = site.value, site.shape
	}
}

// adopt makes c the child of n at path. Like may be the shape of its value.
func (n *Node) adopt(c *Node, path wip.Path, found *candidate, like *shape) error {
	value := found.Value
	if row, ok := value.(*loadedRow); ok {
		c.row, value = row, row.value
	}
	c.visit, c.path, c.value, c.parent, c.slot, c.site = n.visit, path, value, n, n.slot, n.site
	c.folder, c.inField, c.loaded = found.folder, !found.loaded && value != nil, n.loaded || found.loaded
	// Outside the Host's own lock, WIPChild builds rows and files anew each time,
	// and with them all that they point to.
	c.pointer = found.Pointer && (!c.loaded || n.site.guard.lock != nil)
	if found.remote != nil {
		c.remote = &remoteNode{seen: found.remote}
	}
	if value == nil {
		return nil
	}
	if t := reflect.TypeOf(value); like != nil && like.typ == t {
		c.shape = like
	} else {
		c.shape = n.site.shapeOf(t)
	}
	if c.shape.err != nil {
		return fmt.Errorf("the %T at %s: %w", value, jsonio.Show(path), c.shape.err)
	}
	return nil
}

// briefly runs fn, which reads n, on the way to another Object. Under a lock
// for each Object that takes n's lock, if n has something to protect.
func (n *Node) briefly(fn func() error) error {
	v, g := n.visit, n.site.guardOrNone()
	owner := n
	if n.folder != nil {
		owner = n.parent
	}
	if g.locks == nil || owner.shape == nil {
		return fn()
	}
	if l := owner.shape.layout; len(l.Branches) == 0 && (!l.Unguarded || !l.Collects && v.policy.Visible == nil) {
		return fn()
	}
	key, err := owner.lockKey()
	if err != nil {
		return err
	}
	l := g.locks.borrow(key)
	defer g.locks.giveBack(key)
	h, err := takeLock(v, l, false, new(hold))
	if err != nil {
		return err
	}
	defer h.leave()
	return fn()
}

func (n *Node) lockKey() (lockKey, error) {
	if n.folder != nil {
		return n.parent.lockKey()
	}
	if !n.identifies() && !n.inField && n.parent != nil {
		return lockKey{path: n.path}, nil
	}
	if err := n.identify(); err != nil || !n.hasID && !n.inField {
		return lockKey{path: n.path}, err
	}
	return lockKey{id: n.id}, nil
}

func (n *Node) visible() error {
	if n.visit.policy.Visible == nil {
		return nil
	}
	ok, err := n.visit.policy.Visible(n.Context(), n.path, n.value)
	if err == nil && !ok {
		return ErrAbsent
	}
	return n.visit.failed(err, "authorization", n.path)
}

// admit checks that n is visible, and notes its ref if it is the visit's scope.
func (n *Node) admit() (err error) {
	if err = n.visible(); err == nil && n.path == n.visit.scope {
		n.visit.scopeRef, err = n.ref()
	}
	return err
}

func (n *Node) identifies() bool {
	_, ok := n.identifier()
	return ok
}

func (n *Node) identify() error {
	if n.identified || n.site == nil || n.site.remote != nil {
		return nil
	}
	var given string
	if value, ok := n.identifier(); ok {
		var err error
		if given, err = value.WIPIdentity(n.Context()); err != nil {
			return n.visit.failed(err, "WIPIdentity", n.path)
		}
	}
	switch {
	case given != "":
		n.id, n.hasID = n.site.salt.derive(forGiven, n.shape.name, given), true
	case n.parent == nil:
		n.life = n.site.life
	case n.pointer && hasAddress(n.value):
		n.life = n.visit.tree.lives.of(n.value)
	default:
		if err := n.parent.identify(); err != nil {
			return err
		}
		n.id = n.parent.id.derive(forPlace, n.path.Name(), n.typeName())
	}
	if n.life != nil {
		n.id, n.hasID = n.life.id, true
	}
	n.identified = true
	return nil
}

func (n *Node) typeName() string {
	if n.shape == nil {
		return ""
	}
	return n.shape.name
}

// ref returns the Object's ref, if it has an identity.
func (n *Node) ref() (Token, error) {
	if n.remote != nil {
		return n.site.remoteRef(n.remote.seen.Object.Ref, n.path), nil
	}
	if n.parent != nil && !n.pointer && !n.identifies() {
		return Token{}, nil
	}
	switch err := n.identify(); {
	case err != nil || !n.hasID:
		return Token{}, err
	case n.parent == nil && n.life != nil:
		return n.site.ref, nil
	}
	return n.id.ref(n.path.Name()), nil
}
