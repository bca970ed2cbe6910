package agenttest

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

// connectPeer serves the todo service as an MCP server with a tool for each
// operation, such as list_query and todo_get. A todo's tools take its path.
func connectPeer(t *testing.T, c *client.Client) *agent {
	server := sdk.NewServer(&sdk.Implementation{Name: "todo", Version: "1"}, nil)
	for prefix, sample := range map[string]wip.Path{"list_": "/todos", "todo_": "/todos/current"} {
		object, err := c.Observe(t.Context(), sample, 0)
		require.NoError(t, err)
		for _, ref := range object.Seen().Interfaces {
			iface, err := object.Interface(t.Context(), ref)
			require.NoError(t, err)
			for _, op := range iface.Descriptor.Operations {
				if prefix == "todo_" {
					op.Parameters = append([]wip.Field{{Name: "path", Required: true, Type: wip.Type{Kind: wip.KindEntry}}}, op.Parameters...)
				}
				server.AddTool(&sdk.Tool{Name: prefix + op.Name, Description: op.Documentation.Summary, InputSchema: inputSchema(iface.Schema, op)}, forward(c, op.Name))
			}
		}
	}
	return connect(t, sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
}

// inputSchema serves the todo service, whose parameters are all scalars.
func inputSchema(schema *wip.Schema, op wip.Operation) map[string]any {
	properties, required := map[string]any{}, []string{}
	for _, p := range op.Parameters {
		t := schema.Resolve(&p.Type)
		property := map[string]any{"type": t.Kind}
		if t.Kind == wip.KindEntry || t.Kind == wip.KindEnum {
			property["type"] = "string"
		}
		var names []string
		for _, c := range t.Cases {
			names = append(names, c.Name)
			property["enum"] = names
		}
		if p.Documentation != nil {
			property["description"] = p.Documentation.Summary
		}
		if p.Required {
			required = append(required, p.Name)
		}
		properties[p.Name] = property
	}
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

func forward(c *client.Client, operation string) sdk.ToolHandler {
	return func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		var arguments map[string]json.RawMessage
		if err := json.Unmarshal(request.Params.Arguments, &arguments); err != nil {
			return nil, err
		}
		path := wip.Path("/todos")
		if given, ok := arguments["path"]; ok {
			path = wip.Path(strings.Trim(string(given), `"`))
			delete(arguments, "path")
		}
		var result json.RawMessage
		err := c.Retry(ctx, path, func(object *client.Object) error { return object.Call(ctx, operation, arguments, &result) })
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: string(result)}}}, err
	}
}
