package codec

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/mem"
)

// A DomainFailure is an error that is a case of an operation's result.
type DomainFailure struct {
	Case    string
	Matches func(error) bool // recognises the error, or
	As      reflect.Type     // errors.As finds it, and it is the case's payload
}

// AddWriteFailure declares a failure of every method of t that writes and returns
// an error. A nil t stands for all types.
func (c *Catalog) AddWriteFailure(t reflect.Type, failure DomainFailure) {
	if t == nil {
		c.writeFailures = append(c.writeFailures, failure)
		return
	}
	notes := c.Edit(t)
	notes.WriteFailures = append(slices.Clip(notes.WriteFailures), failure)
}

// writeFailuresOf returns the failures that t's writes share, its own first.
func (c *Catalog) writeFailuresOf(t reflect.Type) []DomainFailure {
	failures := slices.Clip(c.of(t).WriteFailures)
	for ; c != nil; c = c.base {
		failures = append(failures, c.writeFailures...)
	}
	return failures
}

// A failureCase is a DomainFailure with its case among a method's results.
type failureCase struct {
	DomainFailure
	index int
}

// failureCases adds the cases of m's failures to cases. A shared failure may use a
// case that is there already, so that two errors can both be a "conflict".
func (c *compiler) failureCases(m *Method, cases []variant, own, shared []DomainFailure) []variant {
	m.failures = nil
	for i, failure := range slices.Concat(own, shared) {
		sameCase := func(f failureCase) bool { return f.Case == failure.Case && f.As == failure.As }
		if earlier := slices.IndexFunc(m.failures, sameCase); earlier >= 0 && i >= len(own) {
			m.failures = append(m.failures, failureCase{failure, m.failures[earlier].index})
			continue
		}
		added := unionCase(failure.Case, "", nil)
		if failure.As != nil {
			added = unionCase(failure.Case, c.catalog.of(failure.As).Doc, c.payloadOf(failure.As, m.where+": "+failure.Case))
		}
		m.failures = append(m.failures, failureCase{failure, len(cases)})
		cases = append(cases, added)
	}
	return cases
}

// match reports whether cause is this failure, and returns the address of its payload.
func (f *DomainFailure) match(cause error) (payload mem.Ptr, ok bool) {
	if f.As == nil {
		return payload, f.Matches(cause)
	}
	target := reflect.New(f.As).Interface()
	return mem.Target(target), errors.As(cause, target)
}

// appendFailure appends the case that cause stands for, or returns cause.
func (m *Method) appendFailure(ctx context.Context, b []byte, cause error) ([]byte, ResultKind, error) {
	for _, failure := range m.failures {
		if payload, ok := failure.match(cause); ok {
			b, err := m.returns.cases[failure.index].encode(ctx, b, payload)
			return b, Failed, unwritable(cannotLeaveOut(err))
		}
	}
	return b, Succeeded, cause
}
