package middleware

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// An AuditRecord is one call and how it ended. It may be kept.
type AuditRecord struct {
	Caller any
	// Path, Interface and Operation are as the caller sent them.
	Path      wip.Path
	Interface wip.Reference
	Operation string
	// ReadOnly reports that the operation was found, and is declared read-only.
	ReadOnly bool
	// Arguments are as sent, on one line. They may hold credentials.
	Arguments jsontext.Value
	// One of these is nil. A domain failure is a Result.
	Result  jsontext.Value
	Failure *wip.Failure
}

// Audit gives each call to record, once: after its transaction has ended and its
// lock is free, and before the caller has the answer. That includes refused calls,
// and of a malformed one only the Caller and the Failure are known.
//
// The context has the request's values and not its end, so that a call which
// timed out, or whose caller left, can still be written down.
func Audit(record func(ctx context.Context, call AuditRecord)) wiphost.Middleware {
	return wiphost.Middleware{
		Err:      needs("Audit", record != nil),
		Payloads: true,
		Around: func(ctx context.Context, in wiphost.Interaction) (context.Context, func(wiphost.Outcome)) {
			if in.Route != wip.RouteCallOperation {
				return ctx, nil
			}
			return ctx, func(out wiphost.Outcome) {
				// A line break between two members would let a caller forge a line of a log.
				if out.Arguments.Compact() != nil {
					out.Arguments = nil
				}
				call := AuditRecord{
					Caller: in.Caller, Path: in.Path, Interface: in.Interface, Operation: in.Operation,
					ReadOnly: out.ReadOnly, Arguments: out.Arguments, Result: out.Result,
				}
				if out.Failure != nil {
					call.Failure = new(*out.Failure) // the answer is written from the original
				}
				record(context.WithoutCancel(ctx), call)
			}
		},
	}
}
