package proxy_test

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

type Desk struct{}

func (*Desk) Inbox() wip.Path { return "/desk/inbox" }

func Example() {
	office := wiphost.New()
	office.Expose("/desk", &Desk{})
	handler, err := office.Handler()
	if err != nil {
		log.Fatal(err)
	}
	server := httptest.NewServer(handler)
	defer server.Close()

	host := wiphost.New()
	host.Mount("/office", proxy.New(server.URL))

	gateway, err := host.As(nil)
	if err != nil {
		panic(err)
	}
	desk, err := client.New(gateway).Observe(context.Background(), "/office/desk", 0)
	if err != nil {
		panic(err)
	}
	var inbox wip.Path
	err = desk.Call(context.Background(), "inbox", nil, &inbox)
	fmt.Println(inbox, err)
	// Output: /office/desk/inbox <nil>
}

func ExampleNew() {
	host := wiphost.New()
	host.Mount("/todo", proxy.New("http://todo.internal/wip"))
	host.Mount("/files", proxy.New("https://files.internal/wip", proxy.ForwardHeaders("Authorization")))
}

func ExampleNew_policies() {
	type User struct{ Admin bool }
	host := wiphost.New()
	guests := middleware.Unless(func(u User) bool { return u.Admin })
	host.Use(middleware.HidePath(guests, "/files/private"))
	host.Use(middleware.Deny(guests, middleware.Proxied("/todo/todos", "todo.write"), "delete"))
}
