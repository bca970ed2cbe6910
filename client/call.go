package client

import (
	"context"
	"errors"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// Call runs an operation on the Object as it was seen, and stores its result in
// what result points to. If the Object has changed other than by its own calls,
// or another has taken its place, Call fails with validator_mismatch and nothing
// runs. A call is sent at most once.
//
// The arguments are nil, a struct, a map with string keys, or JSON text as a
// jsontext.Value, json.RawMessage, []byte or string. Go values are written and
// read as a wipgo Host does. Arguments that break the Descriptor are not sent.
//
// A result that is a union with a case "ok" is read like Go's (T, error): the
// payload of "ok" goes to result, and any other case is returned as a
// [*DomainFailure], even if result is nil. A pointer to a [Union], to an any, or
// to a jsontext.Value or json.RawMessage gets the whole result instead.
func (o *Object) Call(ctx context.Context, operation string, arguments, result any, opts ...CallOption) error {
	encoded, err := encodeArguments(arguments)
	if err == nil {
		err = checkDestination(result)
	}
	if err != nil {
		return err
	}
	iface, value, err := o.call(ctx, newRequest(operation, encoded, opts))
	if err != nil {
		return err
	}
	return decodeResult(iface.Schema.Resolve(&iface.Descriptor.Operation(operation).Returns.Type), value, result)
}

func (o *Object) call(ctx context.Context, q *request) (*Interface, []byte, error) {
	turn := o.turns()
	select {
	case turn <- struct{}{}: // alone, this costs far less than a choice of two
	default:
		select {
		case turn <- struct{}{}:
		case <-ctx.Done():
			return nil, nil, &TransportError{Route: wip.RouteCallOperation, Err: ctx.Err()}
		}
	}
	defer func() { <-turn }()
	iface, arguments, err := o.resolve(ctx, q)
	if err != nil {
		return nil, nil, err
	}
	seen, err := o.confirm(ctx)
	if err != nil {
		return nil, nil, err
	}
	result, err := o.client.host.call(ctx, wip.Call{
		Path: o.path, Validator: seen.Validator,
		Interface: iface.Reference, ScopeRef: iface.ScopeRef, InterfaceValidator: iface.Validator,
		Operation: q.operation, Arguments: arguments,
	}, func(value []byte) error {
		_, err := iface.Schema.Result(q.operation, value, wip.Walk{})
		return err
	})
	if err != nil {
		o.failed(iface, err)
		return nil, nil, err
	}
	o.follow(ctx, seen, result.Validator)
	return iface, result.Value, nil
}

func (o *Object) turns() chan struct{} {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.turn == nil {
		o.turn = make(chan struct{}, 1)
	}
	return o.turn
}

// confirm returns the Object as it was seen, unless it has changed. With a
// validator the Host decides that, atomically. Without one, looking again just
// before the call is the most that the protocol allows.
func (o *Object) confirm(ctx context.Context) (wip.Object, error) {
	o.mu.Lock()
	seen, stale, lost := o.seen, o.stale, o.lost
	o.mu.Unlock()
	if seen.Validator.Present && !stale {
		return seen, nil
	}
	now, err := o.client.observe(ctx, o.path, 0)
	switch {
	case wip.CodeOf(err) == wip.CodeNotFound:
		o.lose()
		return seen, err
	case err != nil:
		return seen, err
	case lost || !wire.Same(&seen, &now.Object):
		o.lose()
		return seen, refuse(wip.CodeValidatorMismatch, "%s has changed since it was observed; observe it again", jsonio.Show(o.path))
	}
	o.trust(seen)
	return seen, nil
}

// follow brings the Object up to date after its own call.
//
// Without a validator in the answer, the call may have changed the Object's
// description, removed it, or put another in its place. It is observed at once,
// so that little else can slip in, and only its ref can vouch for a change.
func (o *Object) follow(ctx context.Context, before wip.Object, validator wip.Optional) {
	if validator.Present {
		after := before
		after.Validator = validator
		o.trust(after)
		o.client.cache.called(o.path, &before, &after)
		return
	}
	o.doubt()
	switch now, err := o.client.observe(ctx, o.path, 0); {
	case err == nil && (before.Ref.Present && now.Object.Ref == before.Ref || wire.Same(&before, &now.Object)):
		o.trust(now.Object)
	case err == nil || wip.CodeOf(err) == wip.CodeNotFound:
		o.lose()
	}
}

// failed takes in what a call's failure says about the Object and the Interface.
func (o *Object) failed(iface *Interface, err error) {
	if errors.Is(err, ErrOutcomeUnknown) {
		o.doubt()
		return
	}
	switch wip.CodeOf(err) {
	case wip.CodeNotFound, wip.CodeValidatorRequired: // not_found may be the method's word on something else
		o.doubt()
	case wip.CodeValidatorMismatch:
		o.doubt()
		o.lose()
	case wip.CodeInterfaceMismatch:
		o.doubtScope()
		fallthrough
	case wip.CodeInterfaceValidatorRequired, wip.CodeInterfaceValidatorMismatch:
		o.hold(iface.Reference, nil)
		o.client.cache.doubtInterface(iface)
	}
}

// doubtScope notes that an ancestor may have been replaced. An Object without a
// ref could then be mistaken for its like below the new one.
func (o *Object) doubtScope() {
	o.doubt()
	o.lose()
}
