package client

import (
	"context"
	"errors"
	"fmt"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// A request is a call before its Interface is known.
type request struct {
	operation string
	arguments []byte // nil if only the Interface is wanted
	via       *wip.Reference
	lenient   bool
	readOnly  bool
	expected  *expectation
}

func newRequest(operation string, arguments []byte, opts []CallOption) *request {
	q := &request{operation: operation, arguments: arguments}
	for _, opt := range opts {
		opt(q)
	}
	return q
}

// Resolve returns the Interface through which [Object.Call] would call an
// operation. It fails with an [*AmbiguousError] if several declare that name,
// and with operation_not_found if none does.
func (o *Object) Resolve(ctx context.Context, operation string, opts ...CallOption) (*Interface, error) {
	iface, _, err := o.resolve(ctx, newRequest(operation, nil, opts))
	return iface, err
}

// resolve returns the request's Interface, and its arguments as they are to be
// sent. It refuses only on the word of Descriptors that it has just fetched, or
// an old one would refuse for ever what the Host has come to accept.
func (o *Object) resolve(ctx context.Context, q *request) (*Interface, []byte, error) {
	refs := o.snapshot().Interfaces
	if q.via != nil {
		if err := o.lists(*q.via); err != nil {
			return nil, nil, err
		}
		refs = []wip.Reference{*q.via}
	}
	if q.expected != nil {
		meant := q.expected.references(refs)
		if len(meant) == 0 {
			return nil, nil, o.lacks(wip.CodeInterfaceMismatch, "Interface "+jsonio.Show(q.expected.ref.Name), listReferences(refs))
		}
		refs = meant
	}
	candidates, old := make([]*Interface, 0, 4), make([]int, 0, 4)
	for i, ref := range refs {
		iface, fetched, err := o.held(ctx, ref)
		if errors.Is(err, wip.ErrUnsupportedFormat) {
			err = fmt.Errorf("%s: %w", textview.Reference(ref), err)
		}
		if err != nil {
			return nil, nil, err
		}
		candidates = append(candidates, iface)
		if !fetched && iface.Validator.Present {
			old = append(old, i)
		}
	}
	iface, arguments, err := o.match(q, candidates)
	if err == nil || len(old) == 0 {
		return iface, arguments, err
	}
	for _, i := range old {
		if candidates[i], err = o.fetch(ctx, refs[i]); err != nil {
			return nil, nil, err
		}
	}
	if iface, arguments, err = o.match(q, candidates); err != nil {
		return nil, nil, err
	}
	for _, i := range old {
		o.renew(candidates[i])
	}
	return iface, arguments, nil
}

func (o *Object) match(q *request, candidates []*Interface) (*Interface, []byte, error) {
	iface, err := o.choose(q.operation, candidates)
	if err == nil {
		err = q.expected.check(iface, q.operation)
	}
	switch {
	case err != nil:
		return nil, nil, err
	case q.readOnly && !iface.Descriptor.Operation(q.operation).ReadOnly():
		return nil, nil, fmt.Errorf("%s %w", jsonio.Show(q.operation), ErrNotReadOnly)
	case q.arguments == nil:
		return iface, nil, nil
	}
	arguments, err := iface.Schema.Arguments(q.operation, q.arguments, wip.Walk{Lenient: q.lenient})
	switch {
	case errors.Is(err, wip.ErrTooDeep):
		return nil, nil, refuse(wip.CodeResourceLimitExceeded, "arguments: %v", err)
	case err != nil:
		return nil, nil, refuse(wip.CodeInvalidArguments, "%v", err)
	}
	return iface, arguments, nil
}

func (o *Object) choose(operation string, candidates []*Interface) (*Interface, error) {
	var chosen *Interface
	declaring := make([]wip.Reference, 0, 1)
	for _, iface := range candidates {
		if iface.Descriptor.Operation(operation) != nil {
			chosen = iface
			declaring = append(declaring, iface.Reference)
		}
	}
	if len(declaring) == 1 {
		return chosen, nil
	}
	if len(declaring) > 1 {
		return nil, &AmbiguousError{Name: operation, Interfaces: append([]wip.Reference(nil), declaring...)}
	}
	var names []string
	for _, iface := range candidates {
		for _, op := range iface.Descriptor.Operations {
			names = append(names, op.Name)
		}
	}
	return nil, o.lacks(wip.CodeOperationNotFound, "operation "+jsonio.Show(operation), jsonio.Choices(names, []byte(operation)))
}

// renew swaps a held Interface for a newer one. If that belongs to another
// scope Object, the Object itself may be another.
func (o *Object) renew(iface *Interface) {
	o.mu.Lock()
	old := o.interfaces[iface.Reference]
	o.mu.Unlock()
	if old != nil && old.ScopeRef != iface.ScopeRef {
		o.markScopeReplaced()
	}
	o.hold(iface.Reference, iface)
}
