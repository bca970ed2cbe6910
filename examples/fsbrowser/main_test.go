package main

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

func TestFlagsStandOnEitherSideOfDir(t *testing.T) {
	for line, want := range map[string]options{
		"":                         {dir: ".", addr: "127.0.0.1:8080"},
		"-write d":                 {dir: "d", addr: "127.0.0.1:8080", write: true},
		"d --hidden -addr [::1]:1": {dir: "d", addr: "[::1]:1", hidden: true},
		"-hidden -- -write":        {dir: "-write", addr: "127.0.0.1:8080", hidden: true},
	} {
		got, err := parseOptions(strings.Fields(line), io.Discard)
		assert.NoError(t, err)
		assert.Equal(t, want, got, line)
	}
	for _, line := range []string{"a b", "a -wirte", "-addr", "a -write b"} {
		var stderr strings.Builder
		_, err := parseOptions(strings.Fields(line), &stderr)
		assert.Error(t, err, line)
		assert.Contains(t, stderr.String(), "Usage:", line)
	}
}

func TestStartUpErrorsNameTheCause(t *testing.T) {
	s := newFixture(t, map[string]string{"f": ""})
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	for opts, want := range map[options]string{
		{dir: s.onDisk("missing"), addr: "127.0.0.1:0"}: `missing": `,
		{dir: s.onDisk("f"), addr: "127.0.0.1:0"}:       "is not a directory",
		{dir: s.dir, addr: busy.Addr().String()}:        "choose another with -addr",
		{dir: s.dir, addr: "9000"}:                      "HOST:PORT",
		{dir: s.dir, addr: ":0", write: true}:           "loopback",
		{dir: s.dir, addr: "", write: true}:             "loopback",
		{dir: s.dir, addr: "0.0.0.0:0", write: true}:    "loopback",
		{dir: s.dir, addr: "[::]:0", write: true}:       "loopback",
	} {
		assert.ErrorContains(t, run(ended, opts, io.Discard), want)
	}
}

// A program is fsbrowser running on a free port.
type program struct {
	endpoint, curl string
	stop           context.CancelFunc
	wait           func() error
}

func start(t *testing.T, opts options) (p program) {
	opts.addr = "127.0.0.1:0"
	ctx, stop := context.WithCancel(t.Context())
	printed, out := io.Pipe()
	done := make(chan error, 1)
	go func() { done <- run(ctx, opts, out); close(done); out.Close() }()
	p.stop, p.wait = stop, func() error { return <-done }
	t.Cleanup(func() { assert.NoError(t, p.wait()) })
	for lines := bufio.NewScanner(printed); !strings.HasPrefix(p.curl, "curl "); p.curl = lines.Text() {
		require.True(t, lines.Scan())
		if endpoint, ok := strings.CutPrefix(lines.Text(), "Endpoint: "); ok {
			p.endpoint = endpoint
		}
	}
	return p
}

func TestPrintedCurlLineWorks(t *testing.T) {
	for _, tool := range []string{"sh", "curl"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	t.Setenv("no_proxy", "*")
	p := start(t, options{dir: newFixture(t, map[string]string{"a": "text"}).dir})
	answer, err := exec.Command("sh", "-c", p.curl).Output()
	require.NoError(t, err)
	assert.Contains(t, string(answer), `{"items":[{"entry":"/files/a","kind":"file","size":4}]}`)
}

func TestGreetingGivesAnAddressThatCanBeCalled(t *testing.T) {
	for ip, want := range map[string]string{"::": "http://127.0.0.1:7/wip", "::1": "http://[::1]:7/wip"} {
		var out strings.Builder
		greet(&out, options{}, &net.TCPAddr{IP: net.ParseIP(ip), Port: 7})
		assert.Contains(t, out.String(), "Endpoint: "+want+"\n")
	}
}

func TestWritingNeedsTheFlag(t *testing.T) {
	for write, want := range map[bool]wip.Code{false: wip.CodeInterfaceMismatch, true: ""} {
		s := newFixture(t, map[string]string{"f": "old"})
		var err error
		s.host, err = client.HTTP(start(t, options{dir: s.dir, write: write}).endpoint)
		require.NoError(t, err)
		assert.Equal(t, want, s.failure("/files", "create", args{"name": "g", "data": ""}))
		assert.Equal(t, want, s.failure("/files/f", "write", args{"data": ""}))
		assert.Equal(t, want, s.failure("/files/f", "remove", args{}))
	}
}

func TestShutdownAnswersTheCallUnderWay(t *testing.T) {
	p := start(t, options{dir: t.TempDir()})
	body, send := io.Pipe()
	// The server asks for the body once the handler runs. Send it only after the port has closed.
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{Got100Continue: func() {
		p.stop()
		go func() {
			assert.Eventually(t, func() bool {
				conn, err := net.Dial("tcp", strings.Split(p.endpoint, "/")[2])
				return err != nil || conn.Close() != nil
			}, time.Minute, time.Millisecond)
			_, _ = io.WriteString(send, `{"path":"/files","depth":0}`)
			send.Close()
		}()
	}})
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, p.endpoint+"/v1/observe", body)
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {"application/json"}, "Expect": {"100-continue"}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	assert.Equal(t, http.StatusOK, response.StatusCode)
	assert.NoError(t, p.wait())
}
