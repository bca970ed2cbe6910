package main

import (
	"errors"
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

	stdin, toCommand := io.Pipe()
	fromCommand, stdout := io.Pipe()
	var stderr strings.Builder
	status := make(chan int, 1)
	go func() {
		env := map[string]string{"WIP_ENDPOINT": server.URL, "WIP_TOKEN": "secret"}
		status <- run(t.Context(), []string{"mcp", "--max-output", "2000"},
			process{stdin: stdin, stdout: stdout, stderr: &stderr, getenv: func(name string) string { return env[name] }})
		assert.NoError(t, errors.Join(stdin.Close(), stdout.Close()))
	}()
	agent := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := agent.Connect(t.Context(), &sdk.IOTransport{Reader: fromCommand, Writer: toCommand}, nil)
	require.NoError(t, err)

	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "invoke", Arguments: map[string]string{"path": "/greeter", "operation": "greet"}})
	require.NoError(t, err)
	assert.Regexp(t, `(?s)"hello hello .*Cut to the limit of 2000 bytes`, result.Content[0].(*sdk.TextContent).Text)

	require.NoError(t, session.Close())
	assert.Equal(t, exitDone, <-status)
	assert.Empty(t, stderr.String())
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
