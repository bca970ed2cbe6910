package mcp_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client/mcp"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
)

func TestSessionsShareNoMemory(t *testing.T) {
	w := newWorld(t, "milk")
	endpoint := w.endpoint(t)
	one := w.connect(t, &sdk.StreamableClientTransport{Endpoint: endpoint})
	two := w.connect(t, &sdk.StreamableClientTransport{Endpoint: endpoint})
	one.ok("inspect", inspectFirst)
	w.change(t, func() { w.todos.all[0].title = "oat milk" })

	two.ok("invoke", renameFirst)
	two.ok("inspect", inspectFirst)
	assert.Contains(t, one.fails("invoke", completeOne), changed)
	one.ok("inspect", inspectFirst)
	one.ok("invoke", completeOne)
	assert.Contains(t, two.fails("invoke", renameFirst), changed)
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`

// post sends a message with headers, given as names and values, and returns the status, the session and the body.
func post(t *testing.T, url, message string, header ...string) (int, string, string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, strings.NewReader(message))
	require.NoError(t, err)
	header = append(header, "Content-Type", "application/json", "Accept", "application/json, text/event-stream")
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return response.StatusCode, response.Header.Get("Mcp-Session-Id"), string(body)
}

func TestEachRequestActsAsItsOwnCaller(t *testing.T) {
	w := newWorld(t)
	w.Use(middleware.HidePath(middleware.Unless(func(caller string) bool { return caller != "guest" }), "/todos"))
	server := httptest.NewServer(mcp.Handler(func(r *http.Request) (wip.Host, error) {
		switch user := r.Header.Get("User"); user {
		case "":
			return nil, wip.PermissionDenied("sign in")
		case "broken":
			return nil, errors.New("password=hunter2")
		default:
			return w.As(user)
		}
	}, mcp.Logger(quiet)))
	defer server.Close()

	_, session, _ := post(t, server.URL, initialize, "User", "ann")
	post(t, server.URL, `{"jsonrpc":"2.0","method":"notifications/initialized"}`, "User", "ann", "Mcp-Session-Id", session)
	for _, tt := range []struct {
		user   string
		status int
		want   string
	}{
		{"ann", http.StatusOK, `\"ann\"`},
		{"bob", http.StatusOK, `\"bob\"`},
		{"guest", http.StatusOK, "no Object"},
		{"", http.StatusForbidden, "sign in"},
		{"broken", http.StatusInternalServerError, "the server failed"},
	} {
		status, _, body := post(t, server.URL,
			`{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"invoke","arguments":{"path":"/todos","operation":"whoami"}}}`,
			"User", tt.user, "Mcp-Session-Id", session)
		assert.Equal(t, tt.status, status)
		assert.Contains(t, body, tt.want)
	}
}

func TestAWebPageCannotReachALocalBridgeUnderAnotherName(t *testing.T) {
	endpoint := newWorld(t).endpoint(t)
	status, _, _ := post(t, endpoint, initialize, "Host", "app.example", "Origin", "http://app.example")
	assert.Equal(t, http.StatusForbidden, status)
	status, _, _ = post(t, endpoint, initialize, "Host", "app.example")
	assert.Equal(t, http.StatusOK, status, "as from a reverse proxy")
}

func TestOnlyTheServersOwnOriginAndAllowedOnesAreAnswered(t *testing.T) {
	endpoint := newWorld(t).endpoint(t, mcp.AllowOrigins("https://App.example/"))
	for _, tt := range []struct {
		host, origin string
		want         int
	}{
		{"", "https://other.example", http.StatusForbidden},
		{"", "null", http.StatusForbidden},
		{"", "http://127.0.0.1:1", http.StatusForbidden},
		{"", endpoint, http.StatusOK},
		{"app.example", "https://app.example", http.StatusOK}, // through a local reverse proxy
		{"app.example", "http://app.example", http.StatusForbidden},
	} {
		status, _, _ := post(t, endpoint, initialize, "Host", tt.host, "Origin", tt.origin)
		assert.Equal(t, tt.want, status, tt)
	}
}

func TestACallGoesOnWhenItsConnectionDrops(t *testing.T) {
	w := newWorld(t, "milk")
	ctx, drop := context.WithCancel(t.Context())
	defer drop()
	abandoned, ended := make(chan struct{}), make(chan error, 1)
	w.remote.call = func(ctx context.Context, call wip.Call) (wip.Result, error) {
		drop()
		<-abandoned
		result, err := w.remote.Host.CallOperation(ctx, call)
		ended <- err
		return result, err
	}
	bridge := mcp.Handler(func(*http.Request) (wip.Host, error) { return w.remote, nil })
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		bridge.ServeHTTP(w, r)
		if r.Context().Err() != nil {
			close(abandoned)
		}
	}))
	defer server.Close()
	_, session, _ := post(t, server.URL, initialize)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader(toolCall(2, "invoke", completeOne)))
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Session-Id": {session}}
	_, err = http.DefaultClient.Do(request) //nolint:bodyclose // there is no answer
	require.ErrorIs(t, err, context.Canceled)
	require.NoError(t, <-ended)
	w.change(t, func() { assert.True(t, w.todos.all[0].done) })
}

func TestTheIdlestSessionMakesRoom(t *testing.T) {
	endpoint := newWorld(t).endpoint(t)
	ping := func(session string) int {
		status, _, _ := post(t, endpoint, `{"jsonrpc":"2.0","id":2,"method":"ping"}`, "Mcp-Session-Id", session)
		return status
	}
	_, first, _ := post(t, endpoint, initialize)
	_, second, _ := post(t, endpoint, initialize)
	for range 999 {
		post(t, endpoint, initialize)
	}
	assert.Eventually(t, func() bool { return ping(first) == http.StatusNotFound }, time.Minute, time.Millisecond)
	assert.Equal(t, http.StatusOK, ping(second))
}
