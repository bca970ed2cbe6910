package client

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/net/http/httpguts"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// HTTP returns the Host at an endpoint such as "http://localhost:8080/wip". It
// keeps no state, sends each call once, follows no redirect, and checks each
// answer as far as that can be done without the answers before it. A request
// ends when its context does. A malformed request is not sent, and fails with
// invalid_request. An observation or a fetch is sent again if the server had
// just closed the idle connection that it took.
func HTTP(endpoint string, opts ...HTTPOption) (wip.Host, error) {
	base, err := parseEndpoint(endpoint)
	if err != nil {
		return nil, err
	}
	h := &httpHost{header: http.Header{}, limit: 64 << 20, urls: map[wip.Route]url.URL{}}
	h.client.Transport = defaultTransport()
	for _, route := range wire.Routes {
		u := *base
		u.Path, u.RawPath = u.Path+wire.Suffix(route), u.EscapedPath()+wire.Suffix(route)
		h.urls[route] = u
	}
	for _, opt := range opts {
		opt(h)
	}
	h.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	if h.limit <= 0 {
		return nil, fmt.Errorf("MaxResponseBytes must be positive, not %d", h.limit)
	}
	if err := setHeaders(h.header, h.header.Clone()); err != nil {
		return nil, err
	}
	return h, nil
}

// defaultTransport keeps more than two idle connections to a Host, or
// concurrent callers would open one for nearly every request.
var defaultTransport = sync.OnceValue(func() http.RoundTripper {
	standard, ok := http.DefaultTransport.(*http.Transport)
	if !ok {
		return http.DefaultTransport
	}
	transport := standard.Clone()
	transport.MaxIdleConnsPerHost = transport.MaxIdleConns
	return transport
})

// parseEndpoint never repeats the endpoint, which may hold a password.
func parseEndpoint(endpoint string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(endpoint), "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("the endpoint must be a URL that starts with http:// or https://, such as http://localhost:8080/wip")
	}
	if u.RawQuery != "" || u.ForceQuery || u.Fragment != "" {
		return nil, errors.New("the endpoint cannot have a query or a fragment")
	}
	for _, route := range wire.Routes {
		if strings.HasSuffix(u.Path, wire.Suffix(route)) {
			return nil, fmt.Errorf("the endpoint is the URL before %s; leave that out", wire.Suffix(route))
		}
	}
	return u, nil
}

// setHeaders takes values as they are read from a file, with a line break at the end.
func setHeaders(into, from http.Header) error {
	for name, values := range from {
		if !httpguts.ValidHeaderFieldName(name) {
			return fmt.Errorf("%s cannot be the name of a header", jsonio.Show(name))
		}
		into.Del(name)
		for _, value := range values {
			value = strings.TrimSpace(value)
			if !httpguts.ValidHeaderFieldValue(value) {
				return fmt.Errorf("header %s has a line break or a control character in its value", name)
			}
			into.Add(name, value)
		}
	}
	return nil
}

type httpHost struct {
	client     http.Client
	urls       map[wip.Route]url.URL
	header     http.Header
	headerFrom []func(context.Context) http.Header
	limit      int64
}

func (h *httpHost) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	q := wire.Request{Call: wip.Call{Path: path}, Depth: depth}
	return exchange(ctx, h, wip.RouteObserve, &q, func(body []byte) (wip.Observation, error) {
		o, err := wire.ParseObservation(body)
		if err != nil {
			return o, err
		}
		return o, wire.CheckObservation(path, depth, &o)
	})
}

func (h *httpHost) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	q := wire.Request{Call: wip.Call{Interface: ref}}
	return exchange(ctx, h, wip.RouteFetchInterface, &q, func(body []byte) (wip.Interface, error) {
		iface, descriptor, err := wire.ParseInterface(body)
		if err == nil {
			err = wire.CheckInterface(ref, &iface)
		}
		if err == nil {
			iface.Descriptor, err = wip.ParseDescriptor(descriptor)
		}
		return iface, err
	})
}

func (h *httpHost) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	return callUntyped(ctx, h, call)
}

func (h *httpHost) call(ctx context.Context, call wip.Call, checkValue func([]byte) error) (wip.Result, error) {
	result, err := exchange(ctx, h, wip.RouteCallOperation, &wire.Request{Call: call}, func(body []byte) (wip.Result, error) {
		return wire.ParseResult(body, checkValue)
	})
	if err != nil {
		return result, markUnknownOutcome(err)
	}
	return result, nil
}

// exchange sends a request and classifies the response. parse reads and checks
// a success body.
func exchange[T any](ctx context.Context, h *httpHost, route wip.Route, q *wire.Request, parse func([]byte) (T, error)) (T, error) {
	var none T
	if err := checkSendable(ctx, route, q); err != nil {
		return none, err
	}
	response, err := h.post(ctx, route, q.Append(make([]byte, 0, len(q.Arguments)+320), route))
	if err != nil {
		return none, err
	}
	types, body := response.header["Content-Type"], response.body
	isJSON := len(types) == 1 && wire.IsJSON(types[0])
	status, breach := response.status, error(nil)
	if isJSON {
		var answer T
		answer, breach = parse(body)
		switch {
		case status == http.StatusOK && breach == nil:
			return answer, nil
		case status == http.StatusOK && errors.Is(breach, wip.ErrUnsupportedFormat):
			return none, breach
		case breach == nil:
			return none, &InvalidResponseError{route, fmt.Errorf("success came with status %d", status)}
		}
		if failure, err := wire.ParseFailure(body); err == nil && status/100 == 2 {
			breach = fmt.Errorf("failure %s came with status %d", jsonio.Show(failure.Code), status)
		} else if err == nil && isProtocolCode(failure.Code) {
			return none, checkFailure(route, failure)
		}
	} else {
		breach = fmt.Errorf("its Content-Type is %s; is this a WIP endpoint?", jsonio.Show(strings.Join(types, ", ")))
	}
	if status/100 == 2 {
		return none, &InvalidResponseError{route, breach}
	}
	return none, &TransportError{Route: route, Sent: true, Status: status, Err: response.describe()}
}

func isProtocolCode(code wip.Code) bool {
	return code.AllowedOn(wip.RouteCallOperation) || code.AllowedOn(wip.RouteFetchInterface)
}

// A reply is a response that has been read.
type reply struct {
	status int
	header http.Header
	body   []byte
}

func (r reply) describe() error {
	text := fmt.Sprintf("HTTP %d %s", r.status, http.StatusText(r.status))
	switch body := bytes.TrimSpace(r.body); {
	case r.status/100 == 3:
		text += ", to " + jsonio.Show(r.header.Get("Location")) + "; redirects are not followed"
	case r.status == http.StatusNotFound:
		text += "; is the endpoint right?"
	case len(body) > 0:
		text += ": " + jsonio.Show(body)
	}
	return errors.New(text)
}

// An outgoing holds the parts of one request in one allocation.
type outgoing struct {
	url   url.URL
	body  bytes.Reader
	media [2]string
	trace httptrace.ClientTrace
	// A Transport of the user's may report neither, so only a connection that
	// was asked for and never came proves that nothing was sent.
	asked, got atomic.Bool
}

func (h *httpHost) post(ctx context.Context, route wip.Route, body []byte) (reply, error) {
	f := &outgoing{url: h.urls[route], media: [...]string{wire.ContentType, "application/json"}}
	f.body.Reset(body)
	f.trace.GetConn = func(string) { f.asked.Store(true) }
	f.trace.GotConn = func(httptrace.GotConnInfo) { f.got.Store(true) }
	request, err := h.request(httptrace.WithClientTrace(ctx, &f.trace), f)
	if err != nil {
		return reply{}, &TransportError{Route: route, Err: err}
	}
	if route != wip.RouteCallOperation {
		allowReplay(request, body)
	}
	response, err := h.client.Do(request)
	if err != nil {
		return reply{}, &TransportError{Route: route, Sent: f.got.Load() || !f.asked.Load(), Err: err}
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = h.read(response); err != nil {
		return reply{}, &TransportError{Route: route, Sent: true, Status: response.StatusCode, Err: err}
	}
	return reply{response.StatusCode, response.Header, body}, nil
}

// allowReplay lets net/http send a POST again when a reused connection breaks
// before any answer. It does so if it can get the body again and the request has
// an Idempotency-Key; a header with no value counts, and is not sent.
func allowReplay(request *http.Request, body []byte) {
	request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	if _, given := request.Header["Idempotency-Key"]; !given {
		request.Header["Idempotency-Key"] = nil
	}
}

func (h *httpHost) request(ctx context.Context, f *outgoing) (*http.Request, error) {
	// There is no GetBody, so net/http never sends a call again.
	request := http.Request{
		Method: http.MethodPost, URL: &f.url, Header: h.header.Clone(),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1,
		Body: io.NopCloser(&f.body), ContentLength: f.body.Size(),
	}
	for _, from := range h.headerFrom {
		if err := setHeaders(request.Header, from(ctx)); err != nil {
			return nil, err
		}
	}
	request.Header["Content-Type"], request.Header["Accept"] = f.media[:1:1], f.media[1:]
	request.Host = cmp.Or(request.Header.Get("Host"), request.URL.Host)
	return request.WithContext(ctx), nil
}

func (h *httpHost) read(response *http.Response) ([]byte, error) {
	if response.ContentLength <= h.limit {
		const trusted = 4 << 20 // of a length that is only claimed
		var body []byte
		var err error
		if size := response.ContentLength; size > 0 && size <= trusted {
			body = make([]byte, size)
			_, err = io.ReadFull(response.Body, body)
		} else {
			body, err = io.ReadAll(io.LimitReader(response.Body, min(h.limit, math.MaxInt64-1)+1))
		}
		if int64(len(body)) <= h.limit {
			return body, err
		}
	}
	return nil, fmt.Errorf("%w: the limit is %d bytes", ErrResponseTooLarge, h.limit)
}
