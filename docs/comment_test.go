package docs_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The explorer's TestTodo looks for the same comment in the page.
func TestAGoCommentReachesTheTerminalAndTheAgent(t *testing.T) {
	require.Contains(t, read(t, "../examples/todo/api.go"), "\t// Add creates an open todo.\n\tAdd(")
	const documented = `/// "Creates an open todo\."\n\s*operation add\(`

	bin := t.TempDir()
	goTool(t, "..", "build", "-o", bin, "./cmd/wip", "./examples/todo")
	endpoint := "http://" + start(t, filepath.Join(bin, "todo"), "-addr", "127.0.0.1:0") + "/wip"
	wip := func(args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, "wip"), args...)
		cmd.Env = append(os.Environ(), "WIP_ENDPOINT="+endpoint, "WIP_TOKEN=", "WIP_CACHE_DIR="+t.TempDir())
		return cmd
	}

	out, err := wip("inspect", "/todos").CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Regexp(t, documented, string(out), "wip inspect")

	agent := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := agent.Connect(t.Context(), &sdk.CommandTransport{Command: wip("mcp")}, nil)
	require.NoError(t, err)
	defer func() { assert.NoError(t, session.Close()) }()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "inspect", Arguments: map[string]string{"path": "/todos"}})
	require.NoError(t, err)
	require.Len(t, result.Content, 1)
	assert.Regexp(t, documented, result.Content[0].(*sdk.TextContent).Text, "wip mcp")
}
