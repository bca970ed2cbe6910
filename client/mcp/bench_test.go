package mcp_test

import (
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client/mcp"
)

// BenchmarkBridge has the SDK's client, the bridge and the Host in one process.
// Listing the tools is what the SDK costs alone.
func BenchmarkBridge(b *testing.B) {
	w := newWorld(b, manyTitles(9000)...)
	host, err := w.As(nil)
	require.NoError(b, err)
	m := w.modelOf(b, host)
	b.Run("list tools", func(b *testing.B) {
		for b.Loop() {
			_, err := m.ListTools(b.Context(), &sdk.ListToolsParams{})
			require.NoError(b, err)
		}
	})
	for _, bb := range []struct{ name, tool, input string }{
		{"tree/small", "tree", `{"path":"/","depth":1}`},
		{"tree/9000", "tree", `{"path":"/todos"}`},
		{"inspect", "inspect", `{"path":"/todos"}`},
		{"invoke/small", "invoke", `{"path":"/todos","operation":"list","arguments":{"limit":"1"}}`},
		{"invoke/4MB result", "invoke", `{"path":"/todos","operation":"list"}`},
		{"invoke/1MB arguments", "invoke", `{"path":"/todos","operation":"repeat","arguments":{"times":"0","text":"` + strings.Repeat("word ", 200_000) + `"}}`},
	} {
		b.Run(bb.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				m.ok(bb.tool, bb.input)
			}
		})
	}
}

// BenchmarkThen reads 1,000 todos into one table, from a Host over HTTP.
func BenchmarkThen(b *testing.B) {
	m := newWorld(b, slices.Repeat([]string{"Water the plants"}, 1000)...).model(b, mcp.MaxOutputBytes(1<<20))
	b.ReportAllocs()
	for b.Loop() {
		text := m.ok("read", `{"path":"/todos","operation":"query","arguments":{"limit":1000},"then":"get"}`)
		require.Equal(b, 1000, strings.Count(text, "Water"))
	}
}
