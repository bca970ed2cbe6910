package proxy

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// A Proxy stands for another Host. Give it to Mount as the value, at as many
// paths as wanted.
type Proxy struct {
	remote   wip.Host // reached over HTTP; or else
	local    func(context.Context) (wip.Host, error)
	endpoint *url.URL
	options  options
	err      error
}

// New returns the Proxy of the Host at an endpoint such as
// "http://localhost:8081/wip". It sends nothing yet, so that Host may be down. A
// mistake in the endpoint or the options is a set-up error of Mount.
func New(endpoint string, opts ...Option) *Proxy {
	p := new(Proxy)
	for _, opt := range opts {
		opt(&p.options)
	}
	p.remote, p.err = client.HTTP(endpoint, append(p.options.transport, client.HeaderFrom(outgoingHeader))...)
	if p.err == nil {
		p.endpoint, p.err = url.Parse(strings.TrimSpace(endpoint))
	}
	p.err = errors.Join(p.err, p.options.err)
	return p
}

// Of returns the Proxy of any Host, such as another in the same process. The
// context that host gets ends with the request's, and has none of its values.
func Of(host wip.Host) *Proxy {
	if host == nil {
		return &Proxy{err: errors.New("proxy.Of got no Host; pass one")}
	}
	return PerCaller(func(context.Context) (wip.Host, error) { return host, nil })
}

// PerCaller is [Of] for a Host that depends on who asks. Pick gets the context of
// each request, for [tree.Caller], and may be called several times for one.
func PerCaller(pick func(context.Context) (wip.Host, error)) *Proxy {
	if pick == nil {
		return &Proxy{err: errors.New("proxy.PerCaller got no function; pass one")}
	}
	return &Proxy{local: pick}
}

// WIPRemote makes a Proxy a [tree.Remote].
func (p *Proxy) WIPRemote(mount wip.Path, self string) (tree.Upstream, error) {
	if p.err != nil {
		return nil, p.err
	}
	if p.remote == nil && p.local == nil {
		return nil, errors.New("the Proxy is empty; make it with proxy.New")
	}
	return &mounted{Proxy: p, at: mountPoint(mount), mark: markPrefix + self}, nil
}

// mounted is a Proxy at one path of one Host.
type mounted struct {
	*Proxy
	at   mountPoint
	mark string
}

func (m *mounted) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	h, err := m.begin(ctx, wip.RouteObserve)
	if err != nil {
		return wip.Observation{}, err
	}
	defer h.end()
	seen, err := h.host.Observe(h.ctx, m.at.up(path), depth)
	if err != nil {
		return wip.Observation{}, h.explain(err)
	}
	seen = m.at.observation(&seen)
	seen.Object.Name = path.Name()
	return seen, nil
}

func (m *mounted) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	h, err := m.begin(ctx, wip.RouteFetchInterface)
	if err != nil {
		return wip.Interface{}, err
	}
	defer h.end()
	iface, err := h.host.FetchInterface(h.ctx, wip.Reference{Scope: m.at.up(ref.Scope), Name: ref.Name})
	if err != nil {
		return wip.Interface{}, h.explain(err)
	}
	iface.Reference = ref
	return iface, nil
}

func (m *mounted) Prepare(call wip.Call, schema *wip.Schema, walk wip.Walk) (func(context.Context) (wip.Result, error), error) {
	admit := walk.Entry
	walk.Entry = func(entry wip.Path) (wip.Path, error) {
		entry, err := admit(entry)
		if err != nil {
			return "", err
		}
		return m.at.up(entry), nil
	}
	var err error
	if call.Arguments, err = schema.Arguments(call.Operation, call.Arguments, walk); err != nil {
		return nil, err
	}
	call.Path, call.Interface.Scope = m.at.up(call.Path), m.at.up(call.Interface.Scope)
	return func(ctx context.Context) (wip.Result, error) { return m.send(ctx, call, schema) }, nil
}

func (m *mounted) send(ctx context.Context, call wip.Call, schema *wip.Schema) (wip.Result, error) {
	h, err := m.begin(ctx, wip.RouteCallOperation)
	if err != nil {
		return wip.Result{}, err
	}
	defer h.end()
	result, err := h.host.CallOperation(h.ctx, call)
	if err != nil {
		return wip.Result{}, h.explain(err)
	}
	var walk wip.Walk
	if wip.Path(m.at) != wip.Root {
		walk.Entry = func(entry wip.Path) (wip.Path, error) { return m.at.down(entry), nil }
	}
	if result.Value, err = schema.Result(call.Operation, result.Value, walk); err != nil {
		return wip.Result{}, h.explain(fmt.Errorf("%w: its result breaks the Descriptor: %w", client.ErrOutcomeUnknown, err))
	}
	return result, nil
}
