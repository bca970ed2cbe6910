package main

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/go-playground/validator/v10"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func withMCP[In, Out any](w workload[In, Out]) contestant {
	server := mcp.NewServer(&mcp.Implementation{Name: "bench", Version: "1"}, nil)
	rules := validator.New()
	mcp.AddTool(server, &mcp.Tool{Name: "records"}, func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		return nil, w.serve(in), rules.Struct(&in)
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})

	return w.contestant("MCP Go SDK", func(input In) task {
		p := newPoster(handler, "/mcp", must(json.Marshal(map[string]any{
			"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": map[string]any{"name": "records", "arguments": input},
		})))
		p.request.Header.Set("Accept", "application/json, text/event-stream")
		t := posting(p, w.serve(input), decodeToolResult)
		t.run = func() error {
			err := p.post()
			// A tool's failure has status 200, and says so in its last member.
			if bytes.HasSuffix(bytes.TrimSpace(p.answer.Bytes()), []byte(`"isError":true}}`)) {
				return errRefused
			}
			return err
		}
		return t
	})
}

func decodeToolResult(answer []byte, into any) error {
	var envelope struct {
		Result struct{ StructuredContent json.RawMessage }
	}
	if err := json.Unmarshal(answer, &envelope); err != nil {
		return err
	}
	return json.Unmarshal(envelope.Result.StructuredContent, into)
}
