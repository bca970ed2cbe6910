package client_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/vectors"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

var plainCall = wip.Call{Path: "/todos/a", Interface: taskRef, Operation: "complete", Arguments: []byte("{}")}

func httpHost(t testing.TB, endpoint string, opts ...client.HTTPOption) wip.Host {
	t.Helper()
	host, err := client.HTTP(endpoint, opts...)
	require.NoError(t, err)
	return host
}

// replying returns a Host that gets the same response to every request, with no socket.
func replying(t testing.TB, status int, contentType string, body func(*http.Request) []byte) wip.Host {
	return httpHost(t, "http://127.0.0.1/wip", client.HTTPClient(fixedClient(status, contentType, body)))
}

func fixedClient(status int, contentType string, body func(*http.Request) []byte) *http.Client {
	return &http.Client{Transport: roundTripper(func(r *http.Request) (*http.Response, error) {
		data := body(r)
		return &http.Response{
			StatusCode: status, Header: http.Header{"Content-Type": {contentType}},
			ContentLength: int64(len(data)), Body: io.NopCloser(bytes.NewReader(data)),
		}, nil
	})}
}

func fixed(body string) func(*http.Request) []byte {
	return func(*http.Request) []byte { return []byte(body) }
}

type responseVector struct {
	Name, ContentType, Body, Class string
	Status                         int
	Request                        struct {
		Path  wip.Path
		Depth uint32
	}
}

func TestResponseVectors(t *testing.T) {
	for _, v := range vectors.Load[responseVector](t, "responses") {
		t.Run(v.Name, func(t *testing.T) {
			c, err := client.Open(serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", v.ContentType)
				w.WriteHeader(v.Status)
				_, _ = io.WriteString(w, v.Body)
			})))
			require.NoError(t, err)
			_, err = c.Observe(t.Context(), v.Request.Path, v.Request.Depth)
			assert.Equal(t, v.Class, classOf(err), "%v", err)
		})
	}
}

func TestResponsesAreClassifiedOnEveryRoute(t *testing.T) {
	const (
		call, fetch, look = wip.RouteCallOperation, wip.RouteFetchInterface, wip.RouteObserve
		task              = `{"interface":{"scope":"/todos","name":"task"},"descriptor":`
		empty             = `{"format":"wip-interface/1","types":[],"operations":[]}`
	)
	failure := func(code string) string { return `{"error":{"code":"` + code + `","message":""}}` }
	listing := func(children ...string) string {
		return `{"object":{"name":"ab","interfaces":[]},"children":[{"object":{` + strings.Join(children, `}},{"object":{`) + `}}]}`
	}
	for _, row := range []struct {
		route       wip.Route
		status      int
		body, class string
		unknown     bool
	}{
		{call, 200, `{"validator":"AQ==","result":null}`, "success", false},
		{call, 200, `{"result":"x","validator":"\/w=="}` + "\n", "success", false},
		{call, 200, `{"result":1,"validator":"AQ==","validator":"AQ=="}`, "invalid_response", true},
		{call, 200, `{"result":1,"result":1}`, "invalid_response", true},
		{call, 200, `{}`, "invalid_response", true},
		{call, 200, `{"result":{"a":1,"a":1}}`, "invalid_response", true},
		{call, 200, `{"result":1,"validator":"AQ"}`, "invalid_response", true},
		{call, 200, `{"result":1}{}`, "invalid_response", true},
		{call, 201, `{"result":1}`, "invalid_response", true},
		{call, 200, failure("internal"), "invalid_response", true},
		{call, 404, failure("interface_not_found"), "invalid_response", true},
		{call, 500, failure("internal"), "protocol_failure", false},
		{call, 500, failure("operation_outcome_unknown"), "protocol_failure", true},
		{call, 401, ``, "transport_failure", true},
		{call, 422, `{"error":{"code":"invalid_arguments"}}`, "transport_failure", true},
		{fetch, 200, task + empty + `}`, "success", false},
		{fetch, 200, task + `{"x":[],"format":"wip-interface/2"}}`, "unsupported", false},
		{fetch, 200, task + `{"format":"wip-interface/2"},"x":1}`, "invalid_response", false},
		{fetch, 200, task + `{"format":"wip-interface/1"}}`, "invalid_response", false},
		{fetch, 200, task + empty + `,"validator":"?"}`, "invalid_response", false},
		{fetch, 200, strings.Replace(task, "task", "list", 1) + empty + `}`, "invalid_response", false},
		{fetch, 404, failure("not_found"), "invalid_response", false},
		{look, 200, `{"object":{"name":"ab","interfaces":[]}}`, "invalid_response", false},
		{look, 200, listing(`"name":"x","interfaces":[{"scope":"/a","name":"n"}]`), "invalid_response", false},
		{look, 200, listing(`"name":"x","interfaces":[{"scope":"","name":"n"}]`), "invalid_response", false},
		{look, 200, listing(`"name":"x","interfaces":[{"scope":"/ab/","name":"n"}]`), "invalid_response", false},
		{look, 200, listing(`"name":"x","interfaces":[{"scope":"/","name":""}]`), "invalid_response", false},
		{look, 200, listing(`"name":"x","interfaces":[{"scope":"/","name":"n"},{"name":"n","scope":"/"}]`), "invalid_response", false},
		{look, 200, listing(`"name":"x","interfaces":[],"ref":"r"`, `"name":"y","interfaces":[],"ref":"r"`), "invalid_response", false},
		{look, 200, strings.Repeat(`{"children":[`, 100_000), "invalid_response", false},
	} {
		err := askOn(t.Context(), replying(t, row.status, wire.ContentType, fixed(row.body)), row.route)
		assert.Equal(t, row.class, classOf(err), "%.200s", row.body)
		assert.Equal(t, row.unknown, errors.Is(err, client.ErrOutcomeUnknown), "%.200s", row.body)
	}
	err := askOn(t.Context(), replying(t, 200, "text/html", fixed(`{"result":1}`)), call)
	assert.Equal(t, "invalid_response", classOf(err))
}

func askOn(ctx context.Context, host wip.Host, route wip.Route) (err error) {
	switch route {
	case wip.RouteObserve:
		_, err = host.Observe(ctx, "/ab", 1)
	case wip.RouteFetchInterface:
		_, err = host.FetchInterface(ctx, taskRef)
	default:
		_, err = host.CallOperation(ctx, plainCall)
	}
	return err
}

func TestACallIsNotReplayedOnAConnectionThatBroke(t *testing.T) {
	var calls atomic.Int32
	healthy := handler(newWorld())
	// With this header net/http holds a POST safe to send again.
	host := httpHost(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "call_operation") && calls.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		healthy.ServeHTTP(w, r)
	})), client.Header("Idempotency-Key", "1"))
	_, err := host.Observe(t.Context(), "/", 0)
	require.NoError(t, err)
	_, err = host.CallOperation(t.Context(), plainCall)
	require.ErrorIs(t, err, client.ErrOutcomeUnknown)
	assert.EqualValues(t, 1, calls.Load())
}

func TestRedirectsAreNotFollowed(t *testing.T) {
	for _, status := range []int{301, 302, 303, 307, 308} {
		var requests atomic.Int32
		mine := new(http.Client)
		host := httpHost(t, serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			http.Redirect(w, r, "/elsewhere", status)
		})), client.HTTPClient(mine))
		var transport *client.TransportError
		require.ErrorAs(t, askOn(t.Context(), host, wip.RouteCallOperation), &transport)
		assert.Equal(t, status, transport.Status)
		assert.ErrorContains(t, transport, "/elsewhere")
		assert.EqualValues(t, 1, requests.Load())
		assert.Nil(t, mine.CheckRedirect)
	}
}

func TestACallThatCannotHaveBeenSentSaysSo(t *testing.T) {
	closed := httptest.NewServer(http.NotFoundHandler())
	closed.Close()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	opaque := client.HTTPClient(&http.Client{Transport: roundTripper(func(*http.Request) (*http.Response, error) { return nil, io.EOF })})
	badHeader := client.HeaderFrom(func(context.Context) http.Header { return http.Header{"A": {"b\nc"}} })
	for name, row := range map[string]struct {
		err  error
		sent bool
	}{
		"connection refused":         {askOn(t.Context(), httpHost(t, closed.URL), wip.RouteCallOperation), false},
		"context ended":              {askOn(ended, httpHost(t, closed.URL, opaque), wip.RouteCallOperation), false},
		"context ended, in process":  {askOn(ended, client.Checked(newWorld()), wip.RouteCallOperation), false},
		"bad header":                 {askOn(t.Context(), httpHost(t, closed.URL, badHeader), wip.RouteCallOperation), false},
		"wrapped by the application": {askOn(t.Context(), client.Checked(struct{ wip.Host }{httpHost(t, closed.URL)}), wip.RouteCallOperation), false},
		"a Transport that is silent": {askOn(t.Context(), httpHost(t, closed.URL, opaque), wip.RouteCallOperation), true},
	} {
		var transport *client.TransportError
		require.ErrorAs(t, row.err, &transport, name)
		assert.Equal(t, row.sent, transport.Sent, name)
		assert.Equal(t, row.sent, errors.Is(row.err, client.ErrOutcomeUnknown), name)
	}
}

func TestACallThatIsCancelledOnItsWayHasAnUnknownOutcome(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	_, err := httpHost(t, server.URL, client.HTTPClient(server.Client())).CallOperation(ctx, plainCall)
	require.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, err, client.ErrOutcomeUnknown)
}

func TestAResponseIsLimitedHoweverItComes(t *testing.T) {
	body := []byte(`{"result":"` + strings.Repeat("x", 987) + `"}`)
	for name, write := range map[string]func(http.ResponseWriter){
		"with a length": func(w http.ResponseWriter) { _, _ = w.Write(body) },
		"in chunks":     func(w http.ResponseWriter) { _ = http.NewResponseController(w).Flush(); _, _ = w.Write(body) },
		"compressed": func(w http.ResponseWriter) {
			w.Header().Set("Content-Encoding", "gzip")
			zipped := gzip.NewWriter(w)
			_, _ = zipped.Write(body)
			_ = zipped.Close()
		},
	} {
		endpoint := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", wire.ContentType)
			write(w)
		}))
		require.NoError(t, askOn(t.Context(), httpHost(t, endpoint, client.MaxResponseBytes(1000)), wip.RouteCallOperation), name)
		err := askOn(t.Context(), httpHost(t, endpoint, client.MaxResponseBytes(999)), wip.RouteCallOperation)
		assert.ErrorIs(t, err, client.ErrResponseTooLarge, name)
		assert.ErrorIs(t, err, client.ErrOutcomeUnknown, name)
	}
}

func TestHeadersAreFixedOrComeFromTheContext(t *testing.T) {
	type userKey struct{}
	requests := make(chan *http.Request, 1)
	endpoint := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { requests <- r }))
	host := httpHost(t, " "+endpoint+"/\r\n",
		client.Header("authorization", "Bearer saved\r\n"), client.Header("Host", "example.test"), client.Header("Content-Type", "text/plain"),
		client.HeaderFrom(func(ctx context.Context) http.Header {
			header, _ := ctx.Value(userKey{}).(http.Header)
			return header
		}))
	for want, ctx := range map[string]context.Context{
		"Bearer own":   context.WithValue(t.Context(), userKey{}, http.Header{"authorization": {"Bearer own"}}),
		"Bearer saved": t.Context(),
	} {
		_, _ = host.Observe(ctx, "/", 0)
		r := <-requests
		assert.Equal(t, []string{want}, r.Header["Authorization"])
		assert.Equal(t, []string{wire.ContentType}, r.Header["Content-Type"])
		assert.Equal(t, "example.test/wip/v1/observe", r.Host+r.URL.Path)
	}
}

func TestAnEndpointKeepsItsEscapesAndCredentials(t *testing.T) {
	requests := make(chan *http.Request, 1)
	endpoint := serve(t, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { requests <- r }))
	_, _ = httpHost(t, strings.Replace(endpoint, "//", "//me:secret@", 1)+"/a%2Fb").Observe(t.Context(), "/", 0)
	r := <-requests
	assert.Equal(t, "/wip/a%2Fb/v1/observe", r.RequestURI)
	_, password, _ := r.BasicAuth()
	assert.Equal(t, "secret", password)
}

func TestSetUpMistakesAreNamed(t *testing.T) {
	for endpoint, want := range map[string]string{
		"":                                "starts with http://",
		"localhost:8080/wip":              "starts with http://",
		"http://me:secret@localhost:x":    "starts with http://",
		"http://localhost/wip?key=secret": "query",
		"http://localhost/wip/v1/observe": "before /v1/observe",
	} {
		_, err := client.Open(endpoint)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "secret")
	}
	for want, opt := range map[string]client.Option{
		"name of a header": client.Header("a b", "c"), "line break": client.Header("A", "b\nc"), "positive": client.MaxResponseBytes(0),
	} {
		_, err := client.Open("http://localhost", opt, client.CacheBytes(1))
		assert.ErrorContains(t, err, want)
	}
}

func TestArgumentsCannotRewriteTheEnvelope(t *testing.T) {
	w := newWorld()
	for _, host := range []wip.Host{client.Checked(w), httpHost(t, serve(t, handler(w)))} {
		for _, arguments := range []string{``, `[]`, `{},"x":{}`, `{"a":1,"a":1}`} {
			call := plainCall
			call.Arguments = []byte(arguments)
			_, err := host.CallOperation(t.Context(), call)
			requireCode(t, wip.CodeInvalidRequest, err)
		}
	}
	assert.Empty(t, w.asked())
}

func TestAHostInTheSameProcessIsCheckedToo(t *testing.T) {
	for name, row := range map[string]struct {
		route  wip.Route
		breach func(*world)
	}{
		"wrong name":      {wip.RouteObserve, func(w *world) { w.objects["/ab"] = wip.Object{Name: "b"} }},
		"foreign scope":   {wip.RouteObserve, func(w *world) { w.put("/ab", "", "", taskRef) }},
		"no Descriptor":   {wip.RouteFetchInterface, func(w *world) { w.declare(taskRef, one, nil) }},
		"bad Descriptor":  {wip.RouteFetchInterface, func(w *world) { w.declare(taskRef, one, returning("a", "a")) }},
		"bad validator":   {wip.RouteFetchInterface, func(w *world) { w.declare(taskRef, "AQ", returning()) }},
		"code of a fetch": {wip.RouteCallOperation, func(w *world) { w.fail(wip.CodeInterfaceNotFound) }},
	} {
		w := newWorld()
		row.breach(w)
		assert.Equal(t, "invalid_response", classOf(askOn(t.Context(), client.Checked(w), row.route)), name)
	}
}
