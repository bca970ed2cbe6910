package main

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An exploration is a running wip explore, in front of a server that counts its requests.
type exploration struct {
	origin, endpoint string
	relayed          atomic.Int32
}

func startExploring(t *testing.T, upstream http.HandlerFunc, args ...string) *exploration {
	t.Helper()
	x := &exploration{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x.relayed.Add(1)
		upstream(w, r)
	}))
	t.Cleanup(server.Close)

	ctx, interrupt := context.WithCancel(t.Context())
	output, stdout := io.Pipe()
	status := make(chan int, 1)
	go func() {
		env := map[string]string{"WIP_ENDPOINT": server.URL + "/api/wip/", "WIP_TOKEN": "secret"}
		status <- run(ctx, append([]string{"explore", "--json"}, args...),
			process{stdout: stdout, stderr: t.Output(), getenv: func(name string) string { return env[name] }})
		assert.NoError(t, stdout.Close())
	}()
	t.Cleanup(func() {
		interrupt()
		assert.Equal(t, exitDone, <-status)
	})
	var printed struct{ URL, Endpoint string }
	require.NoError(t, json.NewDecoder(output).Decode(&printed))
	x.origin, x.endpoint = strings.TrimSuffix(printed.URL, "/explorer"), printed.Endpoint
	return x
}

type explored struct {
	status int
	header http.Header
	body   string
}

func (x *exploration) send(t *testing.T, method, path string, header map[string]string) explored {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, x.origin+path, strings.NewReader(`{"n":12345678901234567890}`))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	for name, value := range header {
		request.Header.Set(name, value)
	}
	request.Host, request.Close = header["Host"], true
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return explored{response.StatusCode, response.Header, string(body)}
}

func TestExploreRelaysTheRoutesWithTheCommandsHeaders(t *testing.T) {
	received := make(chan *http.Request, 1)
	x := startExploring(t, func(w http.ResponseWriter, r *http.Request) {
		received <- r
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Set-Cookie", "id=1")
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.WriteHeader(http.StatusPreconditionFailed)
		_, _ = w.Write(body)
	}, "-H", "X-Tenant: acme")

	for _, route := range []string{"/v1/observe", "/v1/fetch_interface", "/v1/call_operation"} {
		answer := x.send(t, http.MethodPost, route, map[string]string{"Origin": x.origin, "Sec-Fetch-Site": "same-origin", "Cookie": "other=app"})
		require.Equal(t, http.StatusPreconditionFailed, answer.status)
		assert.Equal(t, `{"n":12345678901234567890}`, answer.body)
		assert.Empty(t, answer.header.Get("Set-Cookie")+answer.header.Get("Access-Control-Allow-Origin"))
		assert.Equal(t, x.endpoint, answer.header.Get("Wip-Relay-Endpoint"))
		assert.Equal(t, "Authorization, X-Tenant", answer.header.Get("Wip-Relay-Headers"))

		r := <-received
		assert.Equal(t, "/api/wip"+route, r.URL.Path)
		assert.Equal(t, "Bearer secret", r.Header.Get("Authorization"))
		assert.Equal(t, "acme", r.Header.Get("X-Tenant"))
		assert.Empty(t, r.Header.Get("Cookie")+r.Header.Get("Origin"))
	}

	x.send(t, http.MethodPost, "/v1/observe", map[string]string{"Authorization": "Bearer typed"})
	assert.Equal(t, []string{"Bearer typed"}, (<-received).Header["Authorization"])
}

func TestExploreRelaysNothingElse(t *testing.T) {
	x := startExploring(t, http.NotFound)
	for name, c := range map[string]struct {
		method, path string
		header       map[string]string
		status       int
	}{
		"the page":         {http.MethodGet, "/explorer", nil, http.StatusOK},
		"the bare address": {http.MethodGet, "/", map[string]string{"Host": "localhost"}, http.StatusFound},
		"another path":     {http.MethodPost, "/admin", nil, http.StatusNotFound},
		"a query":          {http.MethodPost, "/v1/observe?x=1", nil, http.StatusNotFound},
		"another method":   {http.MethodGet, "/v1/observe", nil, http.StatusMethodNotAllowed},
		"a form":           {http.MethodPost, "/v1/observe", map[string]string{"Content-Type": "text/plain"}, http.StatusUnsupportedMediaType},
		"a preflight":      {http.MethodOptions, "/v1/observe", map[string]string{"Origin": "http://site.example"}, http.StatusMethodNotAllowed},
		"another site":     {http.MethodPost, "/v1/observe", map[string]string{"Origin": "http://site.example"}, http.StatusForbidden},
		"another port":     {http.MethodPost, "/v1/observe", map[string]string{"Sec-Fetch-Site": "same-site"}, http.StatusForbidden},
		"a rebound call":   {http.MethodPost, "/v1/observe", map[string]string{"Host": "site.example", "Origin": "http://site.example"}, http.StatusForbidden},
		"a rebound page":   {http.MethodGet, "/explorer", map[string]string{"Host": "site.example"}, http.StatusForbidden},
	} {
		assert.Equal(t, c.status, x.send(t, c.method, c.path, c.header).status, name)
	}
	assert.Zero(t, x.relayed.Load())
}

func TestExploreSendsACallOnce(t *testing.T) {
	for said, answer := range map[string]http.HandlerFunc{
		"follows no redirect": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/elsewhere", http.StatusFound) },
		"got no answer":       func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
	} {
		x := startExploring(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/call_operation") {
				answer(w, r)
			}
		})
		x.send(t, http.MethodPost, "/v1/observe", nil) // a connection that is used again invites a retry
		got := x.send(t, http.MethodPost, "/v1/call_operation", nil)
		assert.Equal(t, http.StatusBadGateway, got.status)
		assert.Contains(t, got.body, said)
		assert.EqualValues(t, 2, x.relayed.Load())
	}
}

func TestExploreRefusesAnAddressThatIsNotLoopback(t *testing.T) {
	for _, addr := range []string{":0", "0.0.0.0:0", "[::]:0", "192.0.2.1:0", "site.example:0", "8090"} {
		var stdout, stderr strings.Builder
		status := run(t.Context(), []string{"explore", "--addr", addr}, process{stdout: &stdout, stderr: &stderr, getenv: func(string) string { return "" }})
		assert.Equal(t, exitUsage, status, addr)
		assert.Contains(t, stderr.String(), "loopback")
		assert.Empty(t, stdout.String())
	}
}
