package agenttest

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client/mcp"
	"github.com/wipgo/wipgo/wip"
)

// startTodo runs the todo service on an empty database, and returns its endpoint.
func startTodo(t *testing.T) string {
	dir := t.TempDir()
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", dir, "../../todo").CombinedOutput()
	require.NoError(t, err, "%s", out)
	service := exec.CommandContext(t.Context(), filepath.Join(dir, "todo"), "-addr", "127.0.0.1:0")
	service.Dir, service.Env = dir, append(os.Environ(), "TODO_EDITOR_TOKEN=", "TODO_VIEWER_TOKEN=")
	stdout, err := service.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, service.Start())
	t.Cleanup(func() { _ = service.Wait() }) // the end of the test's context has killed it
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	go func() { _, _ = io.Copy(io.Discard, stdout) }()
	return "http://" + regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(greeting) + "/wip"
}

// A cost is what a model writes and reads: tool calls, and the bytes of their
// input and results.
type cost struct{ calls, bytes int }

// An agent is an MCP client that counts its cost.
type agent struct {
	t       *testing.T
	session *sdk.ClientSession
	spent   cost
}

func connect(t *testing.T, handler http.Handler) *agent {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	transport := &sdk.StreamableClientTransport{Endpoint: server.URL, DisableStandaloneSSE: true}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "agent", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	list, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	declared, err := json.Marshal(list.Tools)
	require.NoError(t, err)
	return &agent{t, session, cost{bytes: len(declared) + len(session.InitializeResult().Instructions)}}
}

func connectBridge(t *testing.T, host wip.Host) *agent {
	return connect(t, mcp.Handler(func(*http.Request) (wip.Host, error) { return host, nil }))
}

func (a *agent) use(tool, input string) string {
	a.t.Helper()
	result, err := a.session.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(input)})
	require.NoError(a.t, err)
	text := result.Content[0].(*sdk.TextContent).Text
	require.False(a.t, result.IsError, text)
	a.spent.calls++
	a.spent.bytes += len(tool) + len(input) + len(text)
	return text
}

// bill returns the cost since the last bill.
func (a *agent) bill() cost {
	spent := a.spent
	a.spent = cost{}
	return spent
}
