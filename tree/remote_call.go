package tree

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// A remoteCall is a call on its way to another Host.
type remoteCall struct {
	wip.Call
	iface      *remoteInterface
	remembered bool // iface was not fetched for this call
	send       func(context.Context) (wip.Result, error)
	sent       bool
}

// remoteInterface returns the call's Interface, or nil if the other Host has none.
func (n *Node) remoteInterface(call *wip.Call) (*registry.Definition, Token, error) {
	var iface *remoteInterface
	if n.remote != nil && n.remote.call == nil {
		iface = n.site.remote.known.find(call)
	}
	remembered := iface != nil
	if !remembered {
		var err error
		if iface, err = n.fetchRemote(call.Interface); iface == nil {
			return nil, Token{}, err
		}
	}
	if n.remote != nil {
		// The caller's preconditions are checked against what has been seen. Sending
		// that on makes the other Host hold them while the operation runs. A validator
		// that the caller left out stays out, so that one that is required is missed;
		// an Interface that needs none cannot change while its scope Object lasts.
		c := &remoteCall{Call: *call, iface: iface, remembered: remembered}
		if c.ScopeRef = iface.ScopeRef; call.Validator.Present {
			c.Validator = n.remote.seen.Object.Validator
		}
		if call.InterfaceValidator.Present {
			c.InterfaceValidator = iface.Validator
		}
		n.remote.call = c
	}
	return iface.def, iface.scopeRef, nil
}

// settle runs fn on n. If that refuses a call on the word of a remembered
// Descriptor, it runs again with a fetched one, since a change of the Interface
// comes first in the order of failures.
func (n *Node) settle(fn func(*Node) error) error {
	err := fn(n)
	if err != nil && n.remote != nil && n.remote.call != nil && n.remote.call.remembered && !n.remote.call.sent {
		return fn(n)
	}
	return err
}

// A forward is the Invoker of another Host's operation.
type forward struct{ operation *wip.Operation }

func (f forward) String() string { return "the other Host's " + jsonio.Show(f.operation.Name) }

func (forward) Decode(ctx context.Context, arguments []byte, nesting int) (any, error) {
	n := ctx.Value(nodeKey{}).(*Node)
	c := n.remote.call
	c.Arguments = bytes.Clone(arguments) // net/http may still read them after the request
	var err, policyErr error
	shared := len(n.visit.tree.childrenOf(n.slot)) > 0
	c.send, err = n.site.remote.Prepare(c.Call, c.iface.schema(), wip.Walk{Nesting: nesting, Entry: func(entry wip.Path) (wip.Path, error) {
		if policyErr = n.reaches(entry, shared); !errors.Is(policyErr, ErrAbsent) {
			return entry, policyErr
		}
		policyErr = nil
		return "", fmt.Errorf("the entry %s is no Object of the Host at %s, which runs this operation", jsonio.Show(entry), jsonio.Show(n.site.path))
	}})
	if policyErr != nil {
		return nil, policyErr
	} else if err != nil {
		return nil, wip.InvalidArguments("%v", err)
	}
	return c.Arguments, nil
}

// reaches returns ErrAbsent unless entry lies in n's mount and is not hidden.
// The other Host knows nothing of this one's policies, and would resolve it.
// Shared says that other mounts lie below n's.
func (n *Node) reaches(entry wip.Path, shared bool) error {
	v := n.visit
	if !n.site.path.Contains(entry) || shared && v.tree.deepest(entry) != n.slot {
		return ErrAbsent
	}
	if v.policy.Visible == nil {
		return nil
	}
	found, err := v.descend(v.newTop(n.slot, n.site), entry)
	if err != nil {
		return err
	}
	return found.visible()
}

func (forward) Invoke(ctx context.Context, _, _ any, b []byte) ([]byte, codec.Outcome, error) {
	n := ctx.Value(nodeKey{}).(*Node)
	c := n.remote.call
	c.sent = true
	result, err := c.send(ctx)
	if code := wip.CodeOf(err); code == wip.CodeInterfaceMismatch || code == wip.CodeInterfaceValidatorMismatch {
		n.site.remote.known.forget(c.iface)
	}
	n.remote.after = result.Validator
	return append(b, result.Value...), codec.Succeeded, n.relayed(err)
}
