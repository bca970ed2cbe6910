package mcp

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

// An Option configures a bridge.
type Option func(*config)

type config struct {
	limit  int
	logger *slog.Logger
}

// MaxOutputBytes limits the Host's text in one tool result. More is cut, and the
// model is told how to ask for less. The default is 32 KiB, and the least 1 KiB.
func MaxOutputBytes(n int) Option { return func(c *config) { c.limit = max(n, 1<<10) } }

// Logger sets where the causes go that a model is not told, such as the address
// that could not be reached. The default is [slog.Default].
func Logger(logger *slog.Logger) Option { return func(c *config) { c.logger = logger } }

func newConfig(options []Option) *config {
	c := &config{limit: 32 << 10}
	for _, option := range options {
		option(c)
	}
	return c
}

func (c *config) log() *slog.Logger {
	if c.logger != nil {
		return c.logger
	}
	return slog.Default()
}

// Serve offers host to the one MCP client that writes to in and reads from out,
// such as standard input and output. It returns nil when in or ctx ends.
func Serve(ctx context.Context, host wip.Host, in io.Reader, out io.Writer, options ...Option) error {
	host = client.Checked(host)
	only := turn{config: newConfig(options), host: host, client: client.New(host), memory: newMemory()}
	server := newServer(func(ctx context.Context, _ *sdk.CallToolRequest) (*turn, error) {
		t := only
		t.ctx = ctx
		return &t, nil
	})
	err := server.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(in), Writer: keptOpen{out}})
	if ctx.Err() != nil || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type keptOpen struct{ io.Writer }

func (keptOpen) Close() error { return nil }

// A turn is one call of a tool, by one session and as one caller.
type turn struct {
	*config
	ctx    context.Context
	host   wip.Host
	client *client.Client
	memory *memory
}

func newServer(begin func(context.Context, *sdk.CallToolRequest) (*turn, error)) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "wip", Version: "1"}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	for _, tool := range tools {
		read := tool.reader()
		server.AddTool(tool.declaration(), func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			t, err := begin(ctx, request)
			if err != nil {
				return nil, err
			}
			var r reply
			if in, err := read(request.Params.Arguments); err != nil {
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
func (t *turn) run(tool *tool, in input) (r reply) {
	defer func() {
		if cause := recover(); cause != nil {
			t.log().ErrorContext(t.ctx, "wip: a tool panicked", "tool", tool.name, "panic", cause, "stack", string(debug.Stack()))
			if r = failure("The Host failed."); !tool.readOnly {
				r = failure(outcomeUnknown)
			}
		}
	}()
	if err := in.Path.Check(); err != nil {
		return failure("%v.", err)
	}
	return tool.run(t, in)
}
