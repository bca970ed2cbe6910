package proxy

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// A forward is the Invoker of an upstream's operation.
type forward struct{ operation *wip.Operation }

func (f forward) String() string { return "the other Host's " + jsonio.Show(f.operation.Name) }

// called returns the Object of the call that ctx belongs to.
func called(ctx context.Context) (*engine.Node, *object) {
	n := engine.NodeOf(ctx)
	return n, n.Object().(*object)
}

// Decode checks the arguments and translates their entries. Policies get them as
// they were sent.
func (forward) Decode(ctx context.Context, arguments []byte, nesting int) (any, error) {
	n, o := called(ctx)
	sent := jsontext.Value(bytes.Clone(arguments)) // net/http may still read them after the request
	var policyErr error
	// The upstream knows nothing of this Host's policies, and would resolve a hidden entry.
	translate := func(entry wip.Path) (wip.Path, error) {
		err := n.Reaches(entry)
		if errors.Is(err, engine.ErrAbsent) {
			return "", fmt.Errorf("the entry %s is no Object of the Host at %s, which runs this operation", jsonio.Show(entry), jsonio.Show(o.at))
		}
		if err != nil {
			policyErr = err
			return "", err
		}
		return o.at.up(entry), nil
	}
	var err error
	o.call.Arguments, err = o.iface.schema().Arguments(o.call.Operation, sent, wip.Walk{Nesting: nesting, Entry: translate})
	if policyErr != nil {
		return nil, policyErr
	}
	if err != nil {
		return nil, wip.InvalidArguments("%v", err)
	}
	return sent, nil
}

func (forward) Invoke(ctx context.Context, _, _ any, b []byte) ([]byte, codec.ResultKind, error) {
	n, o := called(ctx)
	result, err := o.send(ctx, o.upstreamCall(), o.iface.schema())
	switch wip.CodeOf(err) {
	case wip.CodeInterfaceMismatch, wip.CodeInterfaceValidatorMismatch:
		o.descriptors.forget(o.iface)
	case wip.CodeNotFound:
		// A missing Object must get the same answer as a hidden one, to the byte, and
		// only an observation tells it from an operation that found nothing.
		if o.unobserved && errors.Is(o.ask(n, 0), engine.ErrAbsent) {
			return b, codec.Succeeded, engine.ErrAbsent
		}
	}
	n.Relay(result.Validator)
	return append(b, result.Value...), codec.Succeeded, asRefusal(n, err)
}

// upstreamCall returns the call with the upstream's own paths and preconditions, so
// that the upstream holds them while the operation runs. A validator that the caller
// left out stays out, so that one that is required is missed; an Interface that
// needs none cannot change while its scope Object lasts.
func (o *object) upstreamCall() wip.Call {
	call := o.call
	call.Path, call.Interface.Scope = o.at.up(call.Path), o.at.up(call.Interface.Scope)
	call.Validator, call.ScopeRef = token.Carried(call.Validator), o.iface.ScopeRef
	if call.InterfaceValidator.Present {
		call.InterfaceValidator = o.iface.Validator
	}
	return call
}
