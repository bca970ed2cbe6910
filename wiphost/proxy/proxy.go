package proxy

import (
	"context"
	"errors"
	"net/url"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/wip"
)

// A Proxy stands for another Host. Give it to Mount as the value, at as many
// paths as wanted.
type Proxy struct{ source }

// source makes a Proxy mountable, and shows no field.
type source = engine.OpenFunc

// An upstream is the way to another Host.
type upstream struct {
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
	p := new(upstream)
	for _, opt := range opts {
		opt(&p.options)
	}
	p.remote, p.err = client.HTTP(endpoint, append(p.options.transport, client.HeaderFrom(outgoingHeader))...)
	if p.err == nil {
		p.endpoint, p.err = url.Parse(strings.TrimSpace(endpoint))
	}
	p.err = errors.Join(p.err, p.options.err)
	return p.proxy()
}

func (u *upstream) proxy() *Proxy { return &Proxy{u.open} }

// Of returns the Proxy of any Host, such as another in the same process. The
// context that host gets ends with the request's, and has none of its values.
func Of(host wip.Host) *Proxy {
	if host == nil {
		return (&upstream{err: errors.New("proxy.Of got no Host; pass one")}).proxy()
	}
	return PerCaller(func(context.Context) (wip.Host, error) { return host, nil })
}

// PerCaller is [Of] for a Host that depends on who asks. Pick gets the context of
// each request, for tree.Caller, and may be called several times for one.
func PerCaller(pick func(context.Context) (wip.Host, error)) *Proxy {
	if pick == nil {
		return (&upstream{err: errors.New("proxy.PerCaller got no function; pass one")}).proxy()
	}
	return (&upstream{local: pick}).proxy()
}
