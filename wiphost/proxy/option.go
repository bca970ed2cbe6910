package proxy

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"golang.org/x/net/http/httpguts"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wiphost"
)

// An Option changes how requests travel to the upstream.
type Option func(*options)

type options struct {
	transport []client.HTTPOption
	fixed     []string // the values of the headers in transport
	headers   []func(context.Context) http.Header
	err       error
}

// Header adds a header to every request, such as the proxy's own credentials.
// Every caller then acts with them, so guard the mount with policies.
func Header(name, value string) Option {
	return func(o *options) {
		o.transport, o.fixed = append(o.transport, client.Header(name, value)), append(o.fixed, value)
	}
}

// ForwardHeaders sends these headers of the caller's request upstream, such as
// "Authorization". One that the caller sent takes the place of a fixed one.
func ForwardHeaders(names ...string) Option {
	forward := HeaderFrom(func(ctx context.Context) http.Header {
		incoming, header := wiphost.Header(ctx), http.Header{}
		for _, name := range names {
			for _, value := range incoming.Values(name) {
				header.Add(name, value)
			}
		}
		return header
	})
	return func(o *options) {
		for _, name := range names {
			if !httpguts.ValidHeaderFieldName(name) {
				o.err = errors.Join(o.err, fmt.Errorf(`proxy.ForwardHeaders: %q is no name of a header; pass one such as "Authorization"`, name))
			}
		}
		forward(o)
	}
}

// HeaderFrom adds the headers that from returns for each request, such as a token
// for [github.com/wipgo/wipgo/tree.Caller], in place of others of the same name.
// It is called concurrently, also for one request.
func HeaderFrom(from func(context.Context) http.Header) Option {
	return func(o *options) {
		if from == nil {
			o.err = errors.Join(o.err, errors.New("proxy.HeaderFrom got no function; pass one"))
		}
		o.headers = append(o.headers, from)
	}
}

// HTTPClient sends requests with c, as [client.HTTPClient] does. All callers
// share it, so it should have no cookie jar.
func HTTPClient(c *http.Client) Option {
	return func(o *options) { o.transport = append(o.transport, client.HTTPClient(c)) }
}

// MaxResponseBytes limits the upstream's responses. The default is 64 MiB.
func MaxResponseBytes(limit int64) Option {
	return func(o *options) { o.transport = append(o.transport, client.MaxResponseBytes(limit)) }
}
