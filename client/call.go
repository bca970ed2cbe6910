package client

import (
	"cmp"
	"context"
	"errors"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/compat"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// Call runs an operation on the Object as it was seen, and stores its result in
// what result points to. If the Object has changed other than by its own calls,
// or another has taken its place, Call fails with validator_mismatch and nothing
// runs. A call that may have run is never sent again.
//
// If the Host refuses the call because its Interface has changed, as in a rolling
// deploy, Call fetches the Interface and tries again, provided that the operation
// differs only in documentation, new optional parameters and new result fields.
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
	op := iface.Descriptor.Operation(q.operation)
	seen, err := o.confirm(ctx)
	var result wip.Result
	if err == nil {
		result, err = o.send(ctx, iface, seen.Validator, q.operation, arguments)
	}
	if err != nil {
		if passesCursor(iface.Schema, op, arguments) {
			o.unrepeatable.Store(true)
		}
		return nil, nil, err
	}
	if !op.ReadOnly() {
		o.unrepeatable.Store(true)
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

// passesCursor reports whether valid arguments ask for a further page or piece.
func passesCursor(schema *wip.Schema, op *wip.Operation, arguments []byte) bool {
	cursor, paged := schema.Cursor(op)
	var members map[string]jsontext.Value
	return paged && json.Unmarshal(arguments, &members) == nil && members[cursor] != nil
}

// maxSends bounds how often one call is offered to replicas that disagree about
// its Interface. Between two replicas, one call in a million uses them all up.
const maxSends = 20

// send makes the call that was written against the Interface known. It is sent
// again only after interface_validator_mismatch, which promises that nothing ran.
func (o *Object) send(ctx context.Context, known *Interface, validator wip.Optional, operation string, arguments []byte) (wip.Result, error) {
	iface := known
	for sends := 1; ; sends++ {
		result, err := o.client.host.call(ctx, wip.Call{
			Path: o.path, Validator: validator,
			Interface: iface.Reference, ScopeRef: iface.ScopeRef, InterfaceValidator: iface.Validator,
			Operation: operation, Arguments: arguments,
		}, func(value []byte) error {
			_, err := iface.Schema.Result(operation, value, wip.Walk{})
			return err
		})
		if err == nil {
			if iface != known {
				o.hold(iface.Reference, iface)
			}
			return result, nil
		}
		if wip.CodeOf(err) != wip.CodeInterfaceValidatorMismatch || sends == maxSends {
			o.noteFailure(iface, err)
			return result, err
		}
		// Only every other send follows a fetch. A balancer that takes two replicas
		// in turn would otherwise give one all the fetches, and the other all the calls.
		if sends%2 == 0 {
			continue
		}
		fetched, fetchErr := o.fetch(ctx, iface.Reference)
		if fetchErr != nil || fetched.ScopeRef != known.ScopeRef || !compat.Operation(known.Descriptor, fetched.Descriptor, operation) {
			o.noteFailure(iface, err)
			return result, cmp.Or(fetchErr, err)
		}
		iface = fetched
	}
}

// confirm returns the Object as it was seen, unless it has changed. With a
// validator the Host decides that, atomically. Without one, looking again just
// before the call is the most that the protocol allows.
func (o *Object) confirm(ctx context.Context) (wip.Object, error) {
	o.mu.Lock()
	seen, stale, lost, fromCall := o.seen, o.stale, o.lost, o.fromCall
	o.mu.Unlock()
	if seen.Validator.Present && !stale {
		return seen, nil
	}
	now, err := o.client.observe(ctx, o.path, 0)
	// A call's answer may spell a validator as no observation does, so only the
	// Host can tell whether that one still holds.
	hostDecides := fromCall && now.Object.Validator.Present && now.Object.Ref == seen.Ref
	switch {
	case wip.CodeOf(err) == wip.CodeNotFound:
		o.markLost()
		return seen, err
	case err != nil:
		return seen, err
	case lost || !hostDecides && !wire.Same(&seen, &now.Object):
		o.markLost()
		return seen, refuse(wip.CodeValidatorMismatch, "%s has changed since it was observed; observe it again", jsonio.Show(o.path))
	}
	o.markFresh(seen)
	return seen, nil
}

// follow brings the Object up to date after its own call. Only the validator in
// the call's answer can vouch for a change: whatever an observation shows
// afterwards may be someone else's doing.
func (o *Object) follow(ctx context.Context, before wip.Object, validator wip.Optional) {
	if !validator.Present {
		o.markStale()
		switch now, err := o.client.observe(ctx, o.path, 0); {
		case err == nil && wire.Same(&before, &now.Object):
			o.markFresh(before)
		case err == nil || wip.CodeOf(err) == wip.CodeNotFound:
			o.markLost()
		}
		return
	}
	if validator == before.Validator {
		return
	}
	// The description may have changed too. Were the cache to keep the old one beside
	// the new validator, a Lookup would show one state and write to another.
	o.client.cache.markStale(o.path, &before)
	after := before
	after.Validator = validator
	if first, respelled := token.FirstSpelling(validator.Value); respelled {
		// That is how a wipgo Host says that it did, and Seen should show the new one.
		now, err := o.client.observe(ctx, o.path, 0)
		if err == nil && now.Object.Validator == wip.Some(first) && now.Object.Ref == before.Ref {
			after = now.Object
		}
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.seen, o.fromCall = after, true
}

// noteFailure takes in what a call's failure says about the Object and the Interface.
func (o *Object) noteFailure(iface *Interface, err error) {
	if errors.Is(err, ErrOutcomeUnknown) {
		o.markStale()
		return
	}
	switch wip.CodeOf(err) {
	case wip.CodeNotFound, wip.CodeValidatorRequired: // not_found may be the method's word on something else
		o.markStale()
	case wip.CodeValidatorMismatch:
		o.markStale()
		o.markLost()
	case wip.CodeInterfaceMismatch:
		o.markScopeReplaced()
		fallthrough
	case wip.CodeInterfaceValidatorRequired, wip.CodeInterfaceValidatorMismatch:
		o.hold(iface.Reference, nil)
		o.client.cache.markInterfaceStale(iface)
	}
}

// markScopeReplaced notes that an ancestor may have been replaced. An Object without a
// ref could then be mistaken for its like below the new one.
func (o *Object) markScopeReplaced() {
	o.markStale()
	o.markLost()
}
