package client

import (
	"context"
	"net/http"

	"github.com/wipgo/wipgo/wip"
)

// An Option is an [HTTPOption] or a [CacheOption]. [Open] takes both.
type Option interface {
	collect(*options)
}

type options struct {
	http  []HTTPOption
	cache []CacheOption
}

// An HTTPOption changes how requests travel.
type HTTPOption func(*httpHost)

func (o HTTPOption) collect(all *options) { all.http = append(all.http, o) }

// A CacheOption changes a Client's cache.
type CacheOption func(*cache)

func (o CacheOption) collect(all *options) { all.cache = append(all.cache, o) }

// HTTPClient sends requests with client, which is left unchanged. Redirects
// are not followed, whatever it says. Its Transport must not retry requests.
func HTTPClient(client *http.Client) HTTPOption {
	return func(h *httpHost) {
		if client != nil {
			h.client = *client
		}
	}
}

// Header adds a header to every request.
func Header(name, value string) HTTPOption {
	return func(h *httpHost) { h.header.Add(name, value) }
}

// HeaderFrom adds to each request the headers that from returns for its
// context, in place of fixed ones of the same name.
//
// Each caller has a Worldspace of its own, so headers that change who the
// caller is belong on [HTTP] alone, or need a [Client] for each caller.
func HeaderFrom(from func(context.Context) http.Header) HTTPOption {
	return func(h *httpHost) { h.headerFrom = append(h.headerFrom, from) }
}

// MaxResponseBytes limits the body of a response, after any decompression. The
// default is 64 MiB.
func MaxResponseBytes(limit int64) HTTPOption {
	return func(h *httpHost) { h.limit = limit }
}

// CacheBytes bounds the memory that cached Objects and Interfaces take, by an
// estimate. The default is 32 MiB; with 0 nothing is kept.
func CacheBytes(limit int) CacheOption {
	return func(c *cache) { c.limit = limit }
}

// A CallOption changes one call.
type CallOption func(*request)

// Via names the Interface of the operation. It is needed only where several of
// the Object's Interfaces declare that name.
func Via(ref wip.Reference) CallOption {
	return func(q *request) { q.via = &ref }
}

// Lenient converts the arguments by their declared types, as [wip.Walk] says,
// for arguments that a person or a model typed.
func Lenient() CallOption {
	return func(q *request) { q.lenient = true }
}

// ReadOnly sends the call only if the Host marks the operation as read-only,
// for an operation whose name comes from someone who may not write. Any other
// fails with [ErrNotReadOnly].
func ReadOnly() CallOption {
	return func(q *request) { q.readOnly = true }
}
