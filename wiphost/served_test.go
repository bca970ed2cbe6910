package wiphost_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

// A servedSite is the URL of an endpoint on a real socket.
type servedSite struct {
	t   *testing.T
	url string
}

func serveAt(t *testing.T, handler http.Handler, prefix string) servedSite {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return servedSite{t, server.URL + prefix}
}

func serveOnEcho(t *testing.T, host *wiphost.Host, middleware ...echo.MiddlewareFunc) servedSite {
	t.Helper()
	e := echo.New()
	require.NoError(t, host.Attach(e.Group("/wip", middleware...)))
	return serveAt(t, e, "/wip")
}

// onEachAdapter runs test against the host behind each way to serve it.
func onEachAdapter(t *testing.T, host *wiphost.Host, test func(t *testing.T, site servedSite)) {
	t.Run("Echo", func(t *testing.T) { test(t, serveOnEcho(t, host)) })
	t.Run("Echo with middleware", func(t *testing.T) {
		test(t, serveOnEcho(t, host, func(next echo.HandlerFunc) echo.HandlerFunc { return next }))
	})
	t.Run("Handler", func(t *testing.T) {
		handler, err := host.Handler()
		require.NoError(t, err)
		mux := http.NewServeMux()
		mux.Handle("/wip/", handler)
		test(t, serveAt(t, mux, "/wip"))
	})
}

type servedReply struct {
	status int
	header http.Header
	body   string
}

// code returns the failure's code, or "" for any other body.
func (r servedReply) code() string {
	var envelope struct {
		Error struct {
			Code string `json:"code"`
		} `json:"error"`
	}
	if json.Unmarshal([]byte(r.body), &envelope) != nil {
		return ""
	}
	return envelope.Error.Code
}

func (s servedSite) send(method, route string, body io.Reader, header map[string]string) servedReply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+route, body)
	require.NoError(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return servedReply{response.StatusCode, response.Header, string(text)}
}

func (s servedSite) post(route, body string, header map[string]string) servedReply {
	s.t.Helper()
	return s.send(http.MethodPost, "/v1/"+route, strings.NewReader(body), header)
}

func (s servedSite) observe(path string) servedReply {
	s.t.Helper()
	return s.post("observe", `{"path":"`+path+`","depth":0}`, nil)
}

const observeRootBody = `{"path":"/","depth":0}`

// A stunt's operations do what the test says.
type stunt struct {
	run func(ctx context.Context) (any, error)
}

func (s stunt) Read(ctx context.Context) (any, error)  { return s.run(ctx) }
func (s stunt) Write(ctx context.Context) (any, error) { return s.run(ctx) }

// stuntHost has a stunt at /a.
func stuntHost(run func(ctx context.Context) (any, error), options ...wiphost.Option) *wiphost.Host {
	host := wiphost.New(append([]wiphost.Option{wiphost.Logger(slog.New(slog.DiscardHandler))}, options...)...)
	host.Mount("/a", stunt{run}, host.Register("/", "stunt", stunt{}, registry.ReadOnly("Read")))
	return host
}

func stuntReturning(result any, err error) func(context.Context) (any, error) {
	return func(context.Context) (any, error) { return result, err }
}

func stuntBody(operation string) string {
	return `{"target":{"path":"/a"},"interface":{"reference":{"scope":"/","name":"stunt"}},"operation":"` + operation + `","arguments":{}}`
}

func (s servedSite) perform(operation string, header map[string]string) servedReply {
	s.t.Helper()
	return s.post("call_operation", stuntBody(operation), header)
}
