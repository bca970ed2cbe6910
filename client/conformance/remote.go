package conformance

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

const maxResponse = 64 << 20

// errTurnedAway is an answer of the deployment, which the protocol leaves to it.
var errTurnedAway = errors.New("turned away before the Host")

// remote is a Host over HTTP. Unlike client.HTTP it sends what is malformed, and
// reads on past a breach so that one does not hide the next.
type remote struct {
	*checker
	url    string
	header http.Header
	client http.Client
}

// newRemote leaves the first request to package client, so that a wrong address
// or missing credentials give its errors and not a page of breaches.
func newRemote(c *checker, endpoint Endpoint) (*remote, error) {
	strict, err := client.HTTP(endpoint.URL, client.HTTPClient(endpoint.Client),
		client.HeaderFrom(func(context.Context) http.Header { return endpoint.Header }))
	if err != nil {
		return nil, err
	}
	err = c.send(wip.RouteObserve, func() error { _, err := strict.Observe(c.ctx, c.Paths[0], 0); return err })
	if _, unanswered := errors.AsType[*client.TransportError](err); unanswered {
		return nil, err
	}
	r := &remote{checker: c, url: strings.TrimRight(strings.TrimSpace(endpoint.URL), "/"), header: http.Header{}}
	for name, values := range endpoint.Header {
		for _, value := range values {
			r.header.Add(name, strings.TrimSpace(value))
		}
	}
	r.header.Set("Content-Type", wire.ContentType)
	r.header.Set("Accept", "application/json")
	if endpoint.Client != nil {
		r.client = *endpoint.Client
	}
	r.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return r, nil
}

// A request is a sound one of its route, but for the other fields that are set.
type request struct {
	route  wip.Route
	body   []byte
	method string
	tail   string      // follows the route's URL
	header http.Header // a name with no values is left out
}

type response struct {
	status int
	header http.Header
	body   []byte
}

func (r *remote) do(q request) (answer response, err error) {
	err = r.send(q.route, func() error {
		if answer, err = r.roundTrip(q); err == nil {
			return nil
		}
		dial, _ := errors.AsType[*net.OpError](err)
		unanswered := &client.TransportError{Route: q.route, Sent: dial == nil || dial.Op != "dial", Err: err}
		if !unanswered.Sent || os.IsTimeout(err) {
			r.stop(unanswered)
		}
		return unanswered
	})
	if answer.status == http.StatusTooManyRequests {
		r.stop(&client.TransportError{Route: q.route, Sent: true, Status: answer.status, Err: errors.New("HTTP 429 Too Many Requests")})
	}
	return answer, err
}

func (r *remote) roundTrip(q request) (response, error) {
	request, err := http.NewRequestWithContext(r.ctx, cmp.Or(q.method, http.MethodPost), r.url+wire.Suffix(q.route)+q.tail, bytes.NewReader(q.body))
	if err != nil {
		return response{}, err
	}
	request.Header = r.header.Clone()
	maps.Copy(request.Header, q.header)
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	answer, err := r.client.Do(request)
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	body, err := io.ReadAll(io.LimitReader(answer.Body, maxResponse+1))
	if len(body) > maxResponse {
		err = fmt.Errorf("%w: the limit is %d bytes", client.ErrResponseTooLarge, maxResponse)
	}
	return response{answer.StatusCode, answer.Header, body}, err
}

func turnedAway(status int) bool {
	return status == http.StatusUnauthorized || status == http.StatusForbidden || status == http.StatusRequestEntityTooLarge
}

// exchange returns the body of a success, or the failure. It notes the breaches
// of the binding that leave the answer readable.
func (r *remote) exchange(q request) ([]byte, error) {
	answer, err := r.do(q)
	if err != nil {
		return nil, err
	}
	where, media := string(q.route), strings.Join(answer.header.Values("Content-Type"), ", ")
	failure, malformed := wire.ParseFailure(answer.body)
	switch {
	case malformed == nil:
		if !wire.IsJSON(media) {
			r.breach(RuleHTTP, where, "a failure has Content-Type %s; want application/json", jsonio.Show(media))
		}
		if !failure.Code.AllowedOn(q.route) {
			return nil, forbiddenCode(q.route, failure.Code)
		}
		if want := wire.Status(failure.Code); answer.status != want {
			r.breach(RuleHTTP, where, "%s came with status %d; want %d", failure.Code, answer.status, want)
		}
		return nil, failure
	case answer.status/100 == 2:
		if answer.status != http.StatusOK {
			r.breach(RuleHTTP, where, "success came with status %d; want 200", answer.status)
		}
		if !wire.IsJSON(media) || !strings.Contains(strings.ToLower(media), "charset") {
			r.breach(RuleHTTP, where, "success has Content-Type %s; want %s", jsonio.Show(media), wire.ContentType)
		}
		return answer.body, nil
	case turnedAway(answer.status):
		err = fmt.Errorf("%w, with HTTP %d", errTurnedAway, answer.status)
		if answer.status == http.StatusUnauthorized { // the credentials have expired
			r.stop(&client.TransportError{Route: q.route, Sent: true, Status: answer.status, Err: err})
		}
		return nil, err
	}
	return nil, unusableAnswer{RuleEnvelope, fmt.Errorf("status %d came without a WIP failure: %s", answer.status, jsonio.Show(bytes.TrimSpace(answer.body)))}
}

func (r *remote) ask(route wip.Route, q wire.Request) ([]byte, error) {
	return r.exchange(request{route: route, body: q.Append(nil, route)})
}

func malformedAnswer(err error) error {
	if err == nil {
		return nil
	}
	return unusableAnswer{RuleEnvelope, fmt.Errorf("the answer is malformed: %w", err)}
}

func (r *remote) Observe(_ context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	body, err := r.ask(wip.RouteObserve, wire.Request{Call: wip.Call{Path: path}, Depth: depth})
	if err != nil {
		return wip.Observation{}, err
	}
	o, err := wire.ParseObservation(body)
	return o, malformedAnswer(err)
}

func (r *remote) FetchInterface(_ context.Context, ref wip.Reference) (wip.Interface, error) {
	body, err := r.ask(wip.RouteFetchInterface, wire.Request{Call: wip.Call{Interface: ref}})
	if err != nil {
		return wip.Interface{}, err
	}
	iface, descriptor, err := wire.ParseInterface(body)
	if err != nil {
		return iface, malformedAnswer(err)
	}
	iface.Descriptor, err = wip.ParseDescriptor(descriptor)
	return iface, invalidDescriptor(err)
}

// CallOperation does not read a result, since any success is a breach.
func (r *remote) CallOperation(_ context.Context, call wip.Call) (wip.Result, error) {
	_, err := r.ask(wip.RouteCallOperation, wire.Request{Call: call})
	return wip.Result{}, err
}
