package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wiphost"
)

type mcpGreeter struct{}

func (*mcpGreeter) Greet() string { return strings.Repeat("hello ", 1000) }

func TestMCPServesTheHostOnStandardStreams(t *testing.T) {
	host := wiphost.New()
	host.Expose("/greeter", &mcpGreeter{})
	handler, err := host.Handler()
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.Equal(t, "Bearer secret", r.Header.Get("Authorization"))
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()

	text, stderr := askOverMCP(t, server.URL, "invoke", map[string]string{"path": "/greeter", "operation": "greet"})
	assert.Regexp(t, `(?s)"hello hello .*Cut to the limit of 2000 bytes`, text)
	assert.Empty(t, stderr)
}

func TestMCPGivesTheTokenToNeitherTheModelNorTheLog(t *testing.T) {
	for status, body := range map[int]string{500: `{"error":{"code":"internal","message":"bad %s"}}`, 502: `bad %s`} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			fmt.Fprintf(w, body, r.Header.Get("Authorization"))
		}))
		defer server.Close()
		text, stderr := askOverMCP(t, server.URL, "tree", map[string]string{"path": "/"})
		assert.Contains(t, text+stderr, "bad Bearer [redacted]")
		assert.NotContains(t, text+stderr, "secret")
	}
}

// askOverMCP runs the command for one call of a tool.
func askOverMCP(t *testing.T, endpoint, tool string, arguments map[string]string) (text, stderr string) {
	stdin, toCommand := io.Pipe()
	fromCommand, stdout := io.Pipe()
	var log strings.Builder
	status := make(chan int, 1)
	go func() {
		env := map[string]string{"WIP_ENDPOINT": endpoint, "WIP_TOKEN": "secret"}
		status <- run(t.Context(), []string{"mcp", "--max-output", "2000"},
			process{stdin: stdin, stdout: stdout, stderr: &log, getenv: func(name string) string { return env[name] }})
		assert.NoError(t, errors.Join(stdin.Close(), stdout.Close()))
	}()
	agent := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := agent.Connect(t.Context(), &sdk.IOTransport{Reader: fromCommand, Writer: toCommand}, nil)
	require.NoError(t, err)
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(t, err)
	require.NoError(t, session.Close())
	assert.Equal(t, exitDone, <-status)
	return result.Content[0].(*sdk.TextContent).Text, log.String()
}

func TestMCPReadOnlyOffersNoInvoke(t *testing.T) {
	term := terminalAt(t, teaHandler(t, newTeaShop()))
	term.stdin = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","id":2,"method":"tools/list"}`
	assert.Contains(t, term.ok(t, "mcp"), `"name":"invoke"`)
	tools := term.ok(t, "mcp --read-only")
	assert.Contains(t, tools, `"name":"read"`)
	assert.NotContains(t, tools, "invoke")
}

func TestMCPRefusesBadUsageBeforeItSpeaks(t *testing.T) {
	for _, args := range [][]string{{"mcp", "--endpoint", "ftp://x"}, {"mcp", "--max-output", "10"}, {"mcp", "/todos"}} {
		var stdout, stderr strings.Builder
		status := run(t.Context(), args, process{stdin: strings.NewReader(""), stdout: &stdout, stderr: &stderr, getenv: func(string) string { return "" }})
		assert.Equal(t, exitUsage, status, args)
		assert.Empty(t, stdout.String())
		assert.NotEmpty(t, stderr.String())
	}
}
