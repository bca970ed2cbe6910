package conformance

import (
	"context"
	"errors"
	"fmt"

	"github.com/wipgo/wipgo/wip"
)

// local puts a Host in the same process on a level with a remote one.
type local struct {
	*checker
	inner wip.Host
}

func (l local) ask(route wip.Route, do func() error) error {
	err := l.send(route, do)
	if code := wip.CodeOf(err); code != "" && !code.AllowedOn(route) {
		return forbiddenCode(route, code)
	}
	return err
}

func forbiddenCode(route wip.Route, code wip.Code) error {
	return unusableAnswer{RuleEnvelope, fmt.Errorf("%s cannot fail with %q", route, code)}
}

func (l local) Observe(ctx context.Context, path wip.Path, depth uint32) (o wip.Observation, err error) {
	err = l.ask(wip.RouteObserve, func() error { o, err = l.inner.Observe(ctx, path, depth); return err })
	return o, err
}

func (l local) FetchInterface(ctx context.Context, ref wip.Reference) (iface wip.Interface, err error) {
	err = l.ask(wip.RouteFetchInterface, func() error { iface, err = l.inner.FetchInterface(ctx, ref); return err })
	if err != nil {
		return iface, err
	}
	if iface.Descriptor == nil {
		return iface, invalidDescriptor(errors.New("there is none"))
	}
	return iface, invalidDescriptor(iface.Descriptor.Check())
}

func invalidDescriptor(err error) error {
	if err == nil || errors.Is(err, wip.ErrUnsupportedFormat) {
		return err
	}
	return unusableAnswer{RuleInterface, fmt.Errorf("the Descriptor is invalid: %w", err)}
}

func (l local) CallOperation(ctx context.Context, call wip.Call) (result wip.Result, err error) {
	err = l.ask(wip.RouteCallOperation, func() error { result, err = l.inner.CallOperation(ctx, call); return err })
	return result, err
}
