package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

type desk struct{ began, finish chan struct{} }

func (*desk) Inbox() wip.Path { return "/desk" }

func (d *desk) Work() string {
	close(d.began)
	<-d.finish
	return "done"
}

// upstream returns the endpoint of a Host that has d at /desk.
func upstream(t *testing.T, d *desk) string {
	t.Helper()
	host := wiphost.New()
	host.Expose("/desk", d)
	handler, err := host.Handler()
	require.NoError(t, err)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// start runs a gateway until ctx ends, and returns the endpoint that it printed.
func start(t *testing.T, ctx context.Context, mounts ...string) string {
	t.Helper()
	printed, out := io.Pipe()
	stopped := make(chan error, 1)
	go func() { stopped <- errors.Join(run(ctx, "127.0.0.1:0", mounts, out), out.Close()) }()
	t.Cleanup(func() { assert.NoError(t, <-stopped) })
	line, err := bufio.NewReader(printed).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(strings.TrimPrefix(line, "endpoint:"))
}

func TestAGatewayOverAGatewayConforms(t *testing.T) {
	inner := start(t, t.Context(), "/a="+upstream(t, new(desk)), "/b/c/="+upstream(t, new(desk)))
	host, err := newHost([]string{"/far=" + inner})
	require.NoError(t, err)
	wiptest.Check(t, host, nil)
	assert.Equal(t, wip.Path("/far/b/c/desk"), wiptest.Call[wip.Path](t, host, nil, "/far/b/c/desk", "inbox", nil))
}

func TestItHasTheExplorer(t *testing.T) {
	response, err := http.Get(start(t, t.Context(), "/a="+upstream(t, new(desk))) + "/explorer")
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
	assert.Contains(t, response.Header.Get("Content-Type"), "text/html")
}

func TestShutdownLetsACallFinish(t *testing.T) {
	d := &desk{began: make(chan struct{}), finish: make(chan struct{})}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	endpoint := start(t, ctx, "/a="+upstream(t, d))
	c, err := client.Open(endpoint)
	require.NoError(t, err)
	object, err := c.Observe(t.Context(), "/a/desk", 0)
	require.NoError(t, err)

	go func() {
		defer close(d.finish)
		<-d.began
		stop()
		assert.Eventually(t, func() bool {
			conn, err := net.Dial("tcp", strings.Split(endpoint, "/")[2])
			return err != nil || conn.Close() != nil
		}, time.Minute, time.Millisecond)
	}()
	var result string
	require.NoError(t, object.Call(t.Context(), "work", nil, &result))
	assert.Equal(t, "done", result)
}

func TestBadArgumentsAreNamed(t *testing.T) {
	for want, mounts := range map[string][]string{
		"argument 1 is not PATH=ENDPOINT": {"http://user:hunter2@127.0.0.1:1/wip"},
		"flags come first":                {"/a=http://127.0.0.1:1", "-addr=:0"},
		"starts with http://":             {"/a=user:hunter2@127.0.0.1:1"},
		`must start with "/"`:             {"a=http://127.0.0.1:1"},
		"another value is mounted":        {"/a=http://127.0.0.1:1", "/a=http://127.0.0.1:2"},
	} {
		err := run(t.Context(), "127.0.0.1:0", mounts, io.Discard)
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}
