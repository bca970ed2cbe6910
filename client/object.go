package client

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// An Object is an Object as its holder saw it, and the only way to make a call.
// It follows the changes that its own calls make and no others: neither a later
// observation of its path nor the cache can make it stand for something else.
// To accept a change, observe again and use the new Object.
//
// It is safe for concurrent use. Its calls take turns, because each needs the
// validator that the one before left.
type Object struct {
	client *Client
	path   wip.Path

	mu         sync.Mutex
	seen       wip.Object
	stale      bool // it must be observed, and found unchanged, before a call
	lost       bool // no observation could show that it is still the same
	fromCall   bool // its validator may be one that only a call's answer shows
	interfaces map[wip.Reference]*Interface
	turn       chan struct{}

	unrepeatable atomic.Bool // [Client.Retry] must not start again

	observed []wip.Observation // until children is made of it
	children []*Object
}

func newObject(c *Client, path wip.Path, o wip.Observation) *Object {
	return &Object{client: c, path: path, seen: o.Object, observed: o.Children}
}

// Path returns where the Object was observed.
func (o *Object) Path() wip.Path { return o.path }

// Seen returns what the Host published of the Object, as its own calls have left it.
func (o *Object) Seen() wip.Object {
	seen := o.snapshot()
	seen.Interfaces = slices.Clone(seen.Interfaces)
	return seen
}

func (o *Object) snapshot() wip.Object {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.seen
}

// Children returns the indexable children that were observed with the Object,
// in the Host's order. It is nil if they were past the depth, and empty but not
// nil if there are none.
func (o *Object) Children() []*Object {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.observed != nil {
		o.children = make([]*Object, len(o.observed))
		for i, child := range o.observed {
			o.children[i] = newObject(o.client, o.path.Child(child.Object.Name), child)
		}
		o.observed = nil
	}
	return o.children
}

// Stale reports whether a call has shown that the Object may no longer be as it
// was seen. After a call that succeeded, it means that the Object is gone from
// its path, or has changed and the Host's answer did not vouch for the change.
func (o *Object) Stale() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.stale
}

// Reference returns the one of the Object's Interfaces that a person means by
// text: scope::name, quoted as signatures show it or not, or the name alone.
// It fails with an [*AmbiguousError] or with interface_mismatch.
func (o *Object) Reference(text string) (wip.Reference, error) {
	refs := o.snapshot().Interfaces
	var fitting []wip.Reference
	for _, ref := range refs {
		shown := textview.Reference(ref)
		if text == shown || text == textview.Quote(shown) {
			return ref, nil
		}
		if text == ref.Name || text == string(ref.Scope)+"::"+ref.Name {
			fitting = append(fitting, ref)
		}
	}
	switch len(fitting) {
	case 0:
		return wip.Reference{}, o.lacks(wip.CodeInterfaceMismatch, "Interface "+jsonio.Show(text), listReferences(refs))
	case 1:
		return fitting[0], nil
	}
	return wip.Reference{}, &AmbiguousError{Name: text, Interfaces: fitting}
}

// lacks refuses a request for what the Object was not seen to have. It may have
// gained that since, and no Host will say so, so the next Lookup must observe.
func (o *Object) lacks(code wip.Code, what, has string) error {
	o.client.cache.markStale(o.path, new(o.snapshot()))
	return refuse(code, "%s has no %s; it has: %s", jsonio.Show(o.path), what, has)
}

// Interface returns one of the Object's Interfaces, from the cache if it is
// there. The Object keeps it for its calls, so a Host that has changed the
// Interface since refuses the next one.
func (o *Object) Interface(ctx context.Context, ref wip.Reference) (*Interface, error) {
	if err := o.lists(ref); err != nil {
		return nil, err
	}
	iface, _, err := o.held(ctx, ref)
	return iface, err
}

func (o *Object) lists(ref wip.Reference) error {
	if refs := o.snapshot().Interfaces; !slices.Contains(refs, ref) {
		return o.lacks(wip.CodeInterfaceMismatch, "Interface "+textview.Reference(ref), listReferences(refs))
	}
	return nil
}

// held returns the Interface that the Object keeps, and whether it had to be
// fetched just now.
func (o *Object) held(ctx context.Context, ref wip.Reference) (iface *Interface, fetched bool, err error) {
	o.mu.Lock()
	iface = o.interfaces[ref]
	o.mu.Unlock()
	if iface != nil {
		return iface, false, nil
	}
	iface = o.client.cache.iface(ref)
	if iface == nil {
		if iface, err = o.fetch(ctx, ref); err != nil {
			return nil, false, err
		}
		fetched = true
	}
	o.hold(ref, iface)
	return iface, fetched, nil
}

func (o *Object) fetch(ctx context.Context, ref wip.Reference) (*Interface, error) {
	iface, err := o.client.FetchInterface(ctx, ref)
	if wip.CodeOf(err) == wip.CodeInterfaceNotFound { // a Host serves every Interface that it lists
		o.markStale()
	}
	return iface, err
}

// hold keeps an Interface, or lets go of it if iface is nil.
func (o *Object) hold(ref wip.Reference, iface *Interface) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.interfaces == nil {
		o.interfaces = map[wip.Reference]*Interface{}
	}
	o.interfaces[ref] = iface
}

func (o *Object) markStale() {
	o.mu.Lock()
	o.stale = true
	seen := o.seen
	o.mu.Unlock()
	o.client.cache.markStale(o.path, &seen)
}

// markLost notes that the Object has been found gone or changed. Unless it has a
// ref, that is final: what looks like it later may be another.
func (o *Object) markLost() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stale, o.lost = true, !o.seen.Ref.Present
}

func (o *Object) markFresh(seen wip.Object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.seen, o.stale = seen, o.lost
}
