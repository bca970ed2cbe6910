package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// TestMain lets the test binary stand in for the service's.
func TestMain(m *testing.M) {
	if os.Getenv("TODO_TEST_RUN_MAIN") != "" {
		main()
		return
	}
	m.Run()
}

func command(t *testing.T, env []string, arguments ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), self, arguments...)
	cmd.Env = slices.Concat(os.Environ(), []string{"TODO_TEST_RUN_MAIN=1", "TODO_EDITOR_TOKEN=", "TODO_VIEWER_TOKEN="}, env)
	return cmd
}

// A process is the running service, with what it printed.
type process struct {
	*exec.Cmd
	endpoint, explorer, curl string
}

func spawn(t *testing.T, source string, env ...string) process {
	cmd := command(t, env, "-addr", "127.0.0.1:0", "-db", source)
	cmd.Stderr = t.Output()
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	lines := bufio.NewScanner(stdout)
	after := func(prefix string) string {
		require.True(t, lines.Scan())
		rest, ok := strings.CutPrefix(lines.Text(), prefix)
		require.True(t, ok, lines.Text())
		return rest
	}
	return process{cmd, after("Serving todos at "), after("Explorer: "), after("Try: ")}
}

func TestThePrintedCommandWorksAsPasted(t *testing.T) {
	for _, tool := range []string{"sh", "curl"} {
		if _, err := exec.LookPath(tool); err != nil {
			t.Skip(err)
		}
	}
	for _, env := range [][]string{nil, {"TODO_EDITOR_TOKEN=it's $secret"}, {"TODO_EDITOR_TOKEN=e\n"}, {"TODO_VIEWER_TOKEN=v\r\n"}} {
		p := spawn(t, emptySQLite(t), env...)
		shell := exec.Command("sh", "-c", p.curl)
		shell.Env = p.Env
		out, err := shell.Output()
		require.NoError(t, err)
		assert.Contains(t, string(out), `"name":"todos"`, env)
	}
}

func TestThePrintedExplorerAndTheHealthCheckNeedNoToken(t *testing.T) {
	p := spawn(t, emptySQLite(t), "TODO_EDITOR_TOKEN=e")
	for url, want := range map[string]int{
		p.explorer: http.StatusOK, strings.TrimSuffix(p.endpoint, "/wip") + "/healthz": http.StatusOK, p.endpoint + "/v1/observe": http.StatusUnauthorized,
	} {
		status, _ := statusOf(t, http.MethodGet, url, "")
		assert.Equal(t, want, status, url)
	}
}

func TestABusyPortIsReportedAndNoFileIsMade(t *testing.T) {
	busy, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer busy.Close()
	path := emptySQLite(t)
	out, err := command(t, nil, "-addr", busy.Addr().String(), "-db", path).CombinedOutput()
	assert.EqualError(t, err, "exit status 1")
	assert.Contains(t, string(out), busy.Addr().String())
	assert.Contains(t, string(out), "-addr")
	assert.NotContains(t, string(out), "Serving")
	assert.NoFileExists(t, path)
}

func TestEveryAcknowledgedWriteSurvivesAKill(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		var added, renamed sync.Map
		for range 3 {
			p := spawn(t, source)
			c := dial(t, p.endpoint, editor)
			var rounds atomic.Int32
			// Each worker goes on until the process is gone.
			for _, err := range together(8, func(int) error {
				for {
					result, err := c.send(todos, wip.Optional{}, "add", args{"title": "added"})
					if err != nil {
						return err
					}
					path := decode[Added](t, string(result.Value)).Entry
					added.Store(path, true)
					if _, err := c.try(path, "rename", args{"title": "renamed"}); err != nil {
						return err
					}
					if renamed.Store(path, true); rounds.Add(1) == 40 {
						assert.NoError(t, p.Process.Kill())
					}
				}
			}) {
				require.Contains(t, codeOf(nil, err), "no answer")
			}
			require.GreaterOrEqual(t, rounds.Load(), int32(40))
		}
		c := dial(t, spawn(t, source).endpoint, editor)
		for text, acknowledged := range map[string]*sync.Map{"": &added, "renamed": &renamed} {
			stored := slices.Concat(c.pages(args{"text": text})...)
			for path := range acknowledged.Range {
				assert.Contains(t, stored, path)
			}
		}
	})
}

func TestShutdownFinishesACallThatIsUnderWay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	eachDatabase(t, func(t *testing.T, source string) {
		p := spawn(t, source)
		body := fmt.Sprintf(`{"target":{"path":"/todos"},"operation":"add","arguments":{"title":"late"},
			"interface":{"reference":{"scope":"/todos","name":"todo.list"},"validator":%q}}`, dial(t, p.endpoint, editor).listValidator.Value)
		address := strings.TrimSuffix(strings.TrimPrefix(p.endpoint, "http://"), "/wip")
		conn, err := net.Dial("tcp", address)
		require.NoError(t, err)
		defer conn.Close()
		replies := bufio.NewReader(conn)
		exchange := func(text string) int {
			_, err := io.WriteString(conn, text)
			require.NoError(t, err)
			response, err := http.ReadResponse(replies, nil)
			require.NoError(t, err)
			defer response.Body.Close()
			return response.StatusCode
		}

		// "100 Continue" comes once the Host is reading the body.
		require.Equal(t, http.StatusContinue, exchange(fmt.Sprintf("POST /wip/v1/call_operation HTTP/1.1\r\nHost: %s\r\n"+
			"Content-Type: application/json\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n", address, len(body))))
		require.NoError(t, p.Process.Signal(syscall.SIGTERM))
		require.Eventually(t, func() bool {
			late, err := net.Dial("tcp", address)
			return err != nil || late.Close() != nil
		}, 30*time.Second, 5*time.Millisecond, "it stops accepting")

		assert.Equal(t, http.StatusOK, exchange(body))
		assert.NoError(t, p.Wait())
		assert.Equal(t, 1, count(t, direct(t, source), "todos"))
	})
}
