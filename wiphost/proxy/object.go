package proxy

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// An object is an Object of the upstream, as an [engine.Object]. It belongs to one
// visit, and asks the upstream no more than once.
type object struct {
	*mounted
	seen    *wip.Observation // nil until the upstream has been asked
	inquiry *inquiry         // if the answer is under way

	// For a call: the Interface that it is checked against, and whether it goes
	// upstream with no observation before it.
	iface      *upstreamInterface
	call       wip.Call
	unobserved bool
}

func (o *object) Facts() engine.Facts { return engine.Facts{Kind: o.kind, Identifier: o} }

// Identity is the upstream's ref, once that is known. A ref that is present may be
// empty, and an identity may not.
func (o *object) Identity(*engine.Node) (string, error) {
	if o.seen == nil || !o.seen.Object.Ref.Present {
		return "", nil
	}
	return identityOf(o.seen.Object.Ref), nil
}

func identityOf(ref wip.Optional) string { return "ref " + ref.Value }

// Child asks nothing. Whether the child exists shows when it is looked at.
func (o *object) Child(*engine.Node, string) (engine.Object, error) {
	return &object{mounted: o.mounted}, nil
}

// Children gives those that came with the Object. The upstream has limited them.
func (o *object) Children(*engine.Node, int) ([]engine.Child, bool, error) {
	objects := make([]object, len(o.seen.Children))
	children := make([]engine.Child, len(objects))
	for i := range objects {
		seen := &o.seen.Children[i]
		objects[i].mounted, objects[i].seen = o.mounted, seen
		children[i] = engine.Child{Name: seen.Object.Name, Object: &objects[i]}
	}
	return children, false, nil
}

func (o *object) Look(n *engine.Node, q engine.Question) (engine.Appearance, error) {
	o.unobserved = q.Call != nil && o.canSendUnobserved(n, q.Call)
	if o.unobserved {
		return engine.Appearance{
			Interfaces: []wip.Reference{q.Call.Interface},
			State:      engine.State{Kind: engine.Relayed, Theirs: token.Carried(q.Call.Validator)},
		}, nil
	}
	if err := o.ask(n, q.Depth); err != nil {
		return engine.Appearance{}, err
	}
	theirs := &o.seen.Object
	a := engine.Appearance{
		Description: theirs.Description, Interfaces: theirs.Interfaces,
		State: engine.State{Kind: engine.Relayed, Theirs: theirs.Validator},
	}
	if own := o.place.Options.Description; own != "" && n.IsMount() && o.seen != &unavailable && o.seen != &unauthorized {
		a.Description = wip.Some(own)
	}
	for _, ref := range theirs.Interfaces {
		if o.isTaken(n, ref) {
			a.Interfaces = slices.DeleteFunc(slices.Clone(a.Interfaces), func(other wip.Reference) bool { return other == ref })
			a.State.Version += fmt.Sprintf("%q", ref.Name) // the validator covers the list
		}
	}
	return a, nil
}

// canSendUnobserved reports whether the call needs only one request. Its caller has
// fetched a Descriptor that is still in memory, and the upstream checks the rest.
func (o *object) canSendUnobserved(n *engine.Node, call *wip.Call) bool {
	return o.descriptors.find(call) != nil && !o.isTaken(n, call.Interface) && n.Assume()
}

// ask observes the Object upstream, unless this visit has done so.
func (o *object) ask(n *engine.Node, depth uint32) error {
	if o.seen != nil {
		return nil
	}
	if o.inquiry != nil {
		return o.awaitInquiry(n)
	}
	seen, err := o.observe(n.Context(), n.Path(), depth)
	return o.observed(n, &seen, err)
}

func (o *object) observed(n *engine.Node, seen *wip.Observation, err error) error {
	if err != nil {
		return n.Failed("the other Host", asRefusal(n, err))
	}
	o.seen = seen
	return nil
}

// asRefusal turns a failure that promises no effect into this Host's refusal.
func asRefusal(n *engine.Node, err error) error {
	failure, failed := errors.AsType[*wip.Failure](err)
	if !failed || failure.Code == wip.CodeOperationOutcomeUnknown {
		return err
	}
	if err != error(failure) { //nolint:errorlint // only a wrapped one has more to say
		n.Warn("another Host failed", err)
	}
	return &wip.Refusal{Code: failure.Code, Message: failure.Message}
}

// isTaken reports whether one of this Host's own Interfaces has the reference of
// the upstream's. A reference has one meaning, so the upstream's is not listed.
func (m *mounted) isTaken(n *engine.Node, ref wip.Reference) bool {
	if ref.Scope != m.place.Path {
		return false
	}
	own := m.place.Registry.Find(ref)
	if own == nil || !own.Literal() {
		return false
	}
	if _, logged := m.clashes.LoadOrStore(ref, true); !logged {
		n.Warn("an Interface of another Host is left out", errors.New(own.String()+" is registered here too; give this Host's another name"))
	}
	return true
}
