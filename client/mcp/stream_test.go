package mcp_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client/mcp"
	"github.com/wipgo/wipgo/wip"
)

func toolCall(id int, tool, input string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, input)
}

// converse gives the bridge all its input at once, and returns the lines that it answers.
func (w *world) converse(t *testing.T, lines ...string) []string {
	t.Helper()
	var out strings.Builder
	require.NoError(t, mcp.Serve(t.Context(), w.remote, strings.NewReader(strings.Join(lines, "\n")), &out))
	return strings.Split(strings.TrimSpace(out.String()), "\n")
}

func TestABadLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":2,"method":"ping"}`
	for line, want := range map[string]string{
		ping + " ":                  `"id":2,"result"`,
		"\uFEFF" + ping + "\r\n\r":  `"id":2,"result"`,
		"hello":                     `"id":null,"error":{"code":-32700`,
		ping[:20]:                   `"id":null,"error":{"code":-32700`,
		`{"hello":1}`:               `"id":null,"error":{"code":-32600`,
		`[]`:                        `"id":null,"error":{"code":-32600`,
		`[1,` + ping + `]`:          `message"}},{"jsonrpc":"2.0","id":2,"result":{}}]`,
		strings.Repeat("x", 20<<20): "longer than the limit of 16 MiB",
		toolCall(2, "read", `{"path":"/","path":"/"}`): "duplicate member",
	} {
		answers := newWorld(t, "milk").converse(t, initialize, line, toolCall(3, "read", inspectFirst))
		require.Len(t, answers, 3, want)
		all := strings.Join(answers, "\n")
		assert.Contains(t, all, want)
		assert.Contains(t, all, "milk")
	}
}

func TestEveryCallIsAnsweredAfterTheInputEnds(t *testing.T) {
	w, lines := newWorld(t), []string{initialize}
	for id := range 50 {
		lines = append(lines, toolCall(2+id, "invoke", `{"path":"/todos","operation":"add","arguments":{"title":"x"}}`))
	}
	assert.Equal(t, 50, strings.Count(strings.Join(w.converse(t, lines...), "\n"), `\"/todos/`))
	w.change(t, func() { assert.Len(t, w.todos.all, 50) })
}

func TestACancelledCallDoesNotKeepTheServerWaiting(t *testing.T) {
	w := newWorld(t, "milk")
	w.remote.call = func(ctx context.Context, _ wip.Call) (wip.Result, error) {
		<-ctx.Done()
		return wip.Result{}, ctx.Err()
	}
	answers := w.converse(t, initialize, toolCall(2, "invoke", completeOne), `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":2}}`)
	assert.Contains(t, answers[0], `"id":1,"result"`)
}

func TestTheRevisionWithoutSessionsIsDeclined(t *testing.T) {
	w := newWorld(t, "milk")
	const meta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},` +
		`"io.modelcontextprotocol/clientInfo":{"name":"t","version":"1"}}`
	answers := w.converse(t, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{`+meta+`,"name":"invoke","arguments":`+completeOne+`}}`)
	assert.Regexp(t, `unsupported protocol version.*"supported":\["2025-11-25"`, answers[0])
	assert.False(t, w.todos.all[0].done)
	assert.Equal(t, "2025-11-25", w.model(t).InitializeResult().ProtocolVersion, "a client of that revision falls back")
}
