package wiphost

import (
	"bytes"
	"context"

	"github.com/wipgo/wipgo/wip"
)

// As returns the Host as caller sees it, for use in the same process, or all the
// set-up's mistakes. Policies and limits apply as they do over HTTP, but for
// [MaxMemory]: a method that calls its own Host would wait for itself.
func (h *Host) As(caller any) (wip.Host, error) {
	if err := h.ready(nil); err != nil {
		return nil, err
	}
	return &local{h, caller}, nil
}

type local struct {
	host   *Host
	caller any
}

// run answers the Request in x. It returns an error, not a nil *wip.Failure.
func (l *local) run(x *exchange) error {
	x.startWatch(nil)
	x.endReading()
	x.run(func() error {
		x.caller = l.caller
		if len(x.Arguments) > x.config.maxBody {
			x.Arguments = nil
			return x.tooLarge()
		}
		if err := x.Check(x.route); err != nil {
			return x.malformed(err)
		}
		return nil
	})
	if x.failure != nil {
		return x.failure
	}
	return nil
}

func (l *local) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	x := l.host.begin(ctx, wip.RouteObserve)
	defer x.end()
	x.Path, x.Depth = path, depth
	if err := l.run(x); err != nil {
		return wip.Observation{}, err
	}
	return x.observation, nil
}

func (l *local) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	x := l.host.begin(ctx, wip.RouteFetchInterface)
	defer x.end()
	x.Interface = ref
	if err := l.run(x); err != nil {
		return wip.Interface{}, err
	}
	return x.fetched(), nil
}

func (l *local) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	x := l.host.begin(ctx, wip.RouteCallOperation)
	defer x.end()
	x.Call = call
	if err := l.run(x); err != nil {
		return wip.Result{}, err
	}
	return wip.Result{Value: bytes.Clone(x.out), Validator: x.token.Optional()}, nil
}
