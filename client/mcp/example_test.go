package mcp_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/client/mcp"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Lamp struct{ on bool }

func (l *Lamp) Toggle() bool { l.on = !l.on; return l.on }

func userOf(r *http.Request) string { return r.Header.Get("X-User") }

func ExampleHandler() {
	host, mux := wiphost.New(), http.NewServeMux()
	host.Expose("/lamp", &Lamp{})

	mux.Handle("/mcp", mcp.Handler(func(r *http.Request) (wip.Host, error) {
		return host.As(userOf(r))
	}))

	server := httptest.NewServer(mux)
	defer server.Close()
	ctx := context.Background()
	agent := sdk.NewClient(&sdk.Implementation{Name: "agent", Version: "1"}, nil)
	session, err := agent.Connect(ctx, &sdk.StreamableClientTransport{Endpoint: server.URL + "/mcp"}, nil)
	if err != nil {
		panic(err)
	}
	defer session.Close()
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "invoke", Arguments: map[string]any{"path": "/lamp", "operation": "toggle"}})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Content[0].(*sdk.TextContent).Text)
	// Output:
	// <host-data>
	// true
	// </host-data>
}

func ExampleServe() {
	host, err := client.HTTP("http://127.0.0.1:8080/wip")
	if err == nil {
		err = mcp.Serve(context.Background(), host, os.Stdin, os.Stdout)
	}
	if err != nil {
		log.Fatal(err)
	}
}
