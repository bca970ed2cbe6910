package client

import (
	"context"
	"errors"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// Checked returns host, such as one in the same process, with the checks and
// the errors of [HTTP]. A Host that has them already is returned as it is.
func Checked(host wip.Host) wip.Host { return strict(host) }

// A strictHost checks its answers and classifies its errors.
type strictHost interface {
	wip.Host
	// call leaves the arguments to its caller and the result's value to
	// checkValue, so that who knows their types need not read them twice.
	call(ctx context.Context, call wip.Call, checkValue func([]byte) error) (wip.Result, error)
}

func strict(host wip.Host) strictHost {
	if already, ok := host.(strictHost); ok {
		return already
	}
	return checkedHost{host}
}

func callUntyped(ctx context.Context, host strictHost, call wip.Call) (wip.Result, error) {
	inspect := func(value []byte) error { return jsonio.Inspect(value, wip.DefaultNesting) }
	if err := inspect(call.Arguments); errors.Is(err, wip.ErrTooDeep) {
		return wip.Result{}, refuse(wip.CodeResourceLimitExceeded, "arguments: %v: the limit is %d levels", err, wip.DefaultNesting)
	} else if err != nil {
		return wip.Result{}, refuse(wip.CodeInvalidRequest, "arguments: want a JSON object: %v", err)
	}
	return host.call(ctx, call, inspect)
}

// checkSendable returns the error of a request that is not to be sent.
func checkSendable(ctx context.Context, route wip.Route, q *wire.Request) error {
	if err := q.Sendable(route); err != nil {
		return refuse(wip.CodeInvalidRequest, "%v", err)
	}
	if err := ctx.Err(); err != nil {
		return &TransportError{Route: route, Err: err}
	}
	return nil
}

type checkedHost struct{ host wip.Host }

func (h checkedHost) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	return ask(ctx, wip.RouteObserve, &wire.Request{Call: wip.Call{Path: path}, Depth: depth},
		func() (wip.Observation, error) { return h.host.Observe(ctx, path, depth) },
		func(o wip.Observation) error { return wire.CheckObservation(path, depth, &o) })
}

func (h checkedHost) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	return ask(ctx, wip.RouteFetchInterface, &wire.Request{Call: wip.Call{Interface: ref}},
		func() (wip.Interface, error) { return h.host.FetchInterface(ctx, ref) },
		func(iface wip.Interface) error {
			if iface.Descriptor == nil {
				return errors.New("it has no Descriptor")
			}
			return errors.Join(wire.CheckInterface(ref, &iface), iface.Descriptor.Check())
		})
}

func (h checkedHost) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	return callUntyped(ctx, h, call)
}

func (h checkedHost) call(ctx context.Context, call wip.Call, checkValue func([]byte) error) (wip.Result, error) {
	result, err := ask(ctx, wip.RouteCallOperation, &wire.Request{Call: call},
		func() (wip.Result, error) { return h.host.CallOperation(ctx, call) },
		func(result wip.Result) error { return wire.CheckResult(result, checkValue) })
	if err != nil {
		return result, markUnknownOutcome(err)
	}
	return result, nil
}

func ask[T any](ctx context.Context, route wip.Route, q *wire.Request, send func() (T, error), check func(T) error) (T, error) {
	var none T
	if err := checkSendable(ctx, route, q); err != nil {
		return none, err
	}
	answer, err := send()
	if err != nil {
		return none, classify(route, err)
	}
	if err := check(answer); err != nil {
		return none, &InvalidResponseError{route, err}
	}
	return answer, nil
}

// classify keeps the verdict of a strict Host that another has wrapped.
func classify(route wip.Route, err error) error {
	if transport, ok := errors.AsType[*TransportError](err); ok && transport.Route == route {
		return transport
	}
	if invalid, ok := errors.AsType[*InvalidResponseError](err); ok && invalid.Route == route {
		return invalid
	}
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		return checkFailure(route, failure)
	}
	if route == wip.RouteFetchInterface && errors.Is(err, wip.ErrUnsupportedFormat) {
		return err
	}
	return &TransportError{Route: route, Sent: true, Err: err}
}
