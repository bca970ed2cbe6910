package main

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/go-playground/validator/v10"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func withMCP[In, Out any](j job[In, Out], input In) contestant {
	server, rules := mcp.NewServer(&mcp.Implementation{Name: "bench", Version: "1"}, nil), validator.New()
	mcp.AddTool(server, &mcp.Tool{Name: "records"}, func(_ context.Context, _ *mcp.CallToolRequest, in In) (*mcp.CallToolResult, Out, error) {
		return nil, j.do(in), rules.Struct(&in)
	})
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server },
		&mcp.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
	p := newPoster(handler, "/mcp", must(json.Marshal(map[string]any{
		"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": map[string]any{"name": "records", "arguments": input},
	})))
	p.request.Header.Set("Accept", "application/json, text/event-stream")
	return entering("MCP Go SDK", p, j.do(input), func(answer []byte, into *Out) error {
		var envelope struct {
			Result struct {
				IsError           bool
				StructuredContent *Out
			}
		}
		envelope.Result.StructuredContent = into
		if err := json.Unmarshal(answer, &envelope); err != nil || !envelope.Result.IsError {
			return err
		}
		return errors.New("the tool failed")
	})
}
