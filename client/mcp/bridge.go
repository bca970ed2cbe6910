package mcp

import (
	"context"
	"runtime/debug"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
)

// A toolCall is one use of a tool, by one session and as one caller.
type toolCall struct {
	*config
	ctx          context.Context
	host         wip.Host
	session      browse.Session
	conversation *conversation
	dropped      <-chan struct{} // closed once the answer cannot reach the model; nil if that is unknown
}

// reachesModel reports whether an answer can still arrive. One that does not takes no snapshot.
func (t *toolCall) reachesModel() bool {
	select {
	case <-t.dropped:
		return false
	default:
		return t.ctx.Err() == nil
	}
}

func (c *config) newToolCall(ctx context.Context, host wip.Host, caller *client.Client, in *conversation) *toolCall {
	return &toolCall{config: c, ctx: ctx, host: host, session: browse.Session{Client: caller, Memory: in.memory}, conversation: in}
}

// firstSessionless is the first MCP revision without sessions. Under it, several
// conversations may share a connection, and one's look would renew another's snapshot.
const firstSessionless = "2026-07-28"

func (c *config) newServer(begin func(context.Context, *sdk.CallToolRequest) (*toolCall, error)) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "wip", Version: "1"}, &sdk.ServerOptions{
		Instructions:              c.instructions(),
		Capabilities:              &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
		SupportedProtocolVersions: slices.DeleteFunc(sdk.SupportedProtocolVersions(), func(v string) bool { return v >= firstSessionless }),
	})
	for _, tool := range tools {
		if c.readOnly && !tool.readOnly {
			continue
		}
		parse := tool.parser()
		server.AddTool(tool.declaration(), func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			t, err := begin(ctx, request)
			if err != nil {
				return nil, err
			}
			var r reply
			if in, err := parse(request.Params.Arguments); err != nil {
				r = failure("Wrong input for %s: %v", tool.name, err)
			} else {
				r = t.run(&tool, in)
			}
			return &sdk.CallToolResult{IsError: r.failed, Content: []sdk.Content{&sdk.TextContent{Text: r.text}}}, nil
		})
	}
	return server
}

// run recovers, since the SDK would let a panic in the Host end the process.
func (t *toolCall) run(tool *tool, in input) (r reply) {
	defer func() {
		if cause := recover(); cause != nil {
			t.log().ErrorContext(t.ctx, "wip: a tool panicked", "tool", tool.name, "panic", cause, "stack", string(debug.Stack()))
			r = failure("The Host failed.")
			if !tool.readOnly {
				r = failure(outcomeUnknown)
			}
		}
	}()
	return tool.run(t, in)
}
