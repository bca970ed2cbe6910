package conformance

import (
	"bytes"
	"compress/gzip"
	"net/http"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// A bindingCase changes a sound request. Status 0 says that it stays sound.
type bindingCase struct {
	what   string
	status int
	change request
}

func headerCase(status int, name, value string) bindingCase {
	return bindingCase{name + ": " + value, status, request{header: http.Header{name: {value}}}}
}

var bindingCases = []bindingCase{
	{"an unknown route", 404, request{tail: "-" + absent}},
	{"a slash after the route", 404, request{tail: "/"}},
	{"a query string", 404, request{tail: "?a=1"}},
	{"GET with a query string", 404, request{method: http.MethodGet, tail: "?a=1"}},
	{"GET", 405, request{method: http.MethodGet}},
	{"PUT of text/plain", 405, request{method: http.MethodPut, header: http.Header{"Content-Type": {"text/plain"}}}},
	{"no Content-Type", 415, request{header: http.Header{"Content-Type": nil}}},
	headerCase(415, "Content-Type", "text/plain"),
	headerCase(415, "Content-Type", "application/json; charset=iso-8859-1"),
	headerCase(415, "Content-Type", "application/json; version=1"),
	headerCase(415, "Content-Encoding", "gzip"),
	{"text/plain that accepts only text/html", 415, request{header: http.Header{"Content-Type": {"text/plain"}, "Accept": {"text/html"}}}},
	headerCase(406, "Accept", "text/html"),
	headerCase(406, "Accept", "application/json;q=0, */*"),
	headerCase(406, "Accept", "application/json; charset=iso-8859-1"),
	{"no Accept", 0, request{header: http.Header{"Accept": nil}}},
	headerCase(0, "Accept", "*/*"),
	headerCase(0, "Accept", "text/html, application/*;q=0.5"),
	headerCase(0, "Accept", "*/*;q=0, application/json"),
	headerCase(0, "Content-Type", "application/json"),
	headerCase(0, "Content-Type", "Application/JSON; charset=UTF-8"),
	headerCase(0, "Content-Encoding", "identity"),
	headerCase(0, "If-Match", `"`+absent+`"`),
}

// A sample is a sound request that runs nothing, and the failures that it may
// get; with none it succeeds.
type sample struct {
	route wip.Route
	body  []byte
	want  []wip.Code
}

func (r *remote) samples() []sample {
	q := wire.Request{Call: wip.Call{
		Path: r.visited[0].path, Interface: wip.Reference{Scope: wip.Root, Name: absent},
		Operation: absent, Arguments: []byte("{}"),
	}}
	of := func(route wip.Route, want ...wip.Code) sample { return sample{route, q.Append(nil, route), want} }
	samples := []sample{of(wip.RouteObserve), of(wip.RouteFetchInterface, wip.CodeInterfaceNotFound)}
	if r.Calls {
		samples = append(samples, of(wip.RouteCallOperation, wip.CodeInterfaceMismatch))
	}
	return samples
}

func (r *remote) checkBinding() {
	for _, sound := range r.samples() {
		// If the sample itself is answered wrongly, the rest is held to that answer.
		_, err := r.exchange(request{route: sound.route, body: sound.body})
		sound.want = nil
		if wip.CodeOf(err) != "" {
			sound.want = []wip.Code{wip.CodeOf(err)}
		}
		inParallel(len(bindingCases), func(i int) { r.checkBindingCase(sound, bindingCases[i]) })
	}
}

func (r *remote) checkBindingCase(sound sample, c bindingCase) {
	q, where := c.change, string(sound.route)
	q.route, q.body = sound.route, sound.body
	if q.method == http.MethodGet {
		q.body = nil
	}
	if q.header.Get("Content-Encoding") == "gzip" {
		q.body = gzipped(q.body)
	}
	if c.status == 0 {
		_, err := r.exchange(q)
		r.expect(RuleHTTP, where, c.what, err, sound.want...)
		return
	}
	answer, err := r.do(q)
	_, bare := wire.ParseFailure(answer.body)
	switch allow := answer.header.Get("Allow"); {
	case err != nil:
		r.expect(RuleHTTP, where, c.what, err)
	case bare != nil && turnedAway(answer.status):
		r.skip(RuleHTTP, where, "%s: %v, with HTTP %d", c.what, errTurnedAway, answer.status)
	case answer.status != c.status:
		r.breach(RuleHTTP, where, "%s: want status %d, got %d", c.what, c.status, answer.status)
	case bare == nil:
		r.breach(RuleHTTP, where, "%s: status %d must come without a WIP failure", c.what, c.status)
	case c.status == http.StatusMethodNotAllowed && allow != http.MethodPost:
		r.breach(RuleHTTP, where, "%s: want Allow: POST, got %s", c.what, jsonio.Show(allow))
	}
}

func gzipped(body []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, _ = w.Write(body) // a Buffer does not fail
	_ = w.Close()
	return b.Bytes()
}
