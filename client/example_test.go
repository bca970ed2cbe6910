package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"net/http/httptest"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Counter struct{ n int }

type AddArgs struct{ By int }

func (c *Counter) Add(args AddArgs) int {
	c.n += args.By
	return c.n
}

type Account struct{ balance int }

type Overdrawn struct{ Missing int }

func (Overdrawn) Error() string { return "overdrawn" }

func (a *Account) Withdraw(args struct{ Amount int }) (int, error) {
	if args.Amount > a.balance {
		return 0, Overdrawn{Missing: args.Amount - a.balance}
	}
	a.balance -= args.Amount
	return a.balance, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func exampleHost() *wiphost.Host {
	host := wiphost.New()
	host.Mount("/visits", &Counter{}, host.Register("/", "counter", &Counter{}))
	host.Mount("/account", &Account{balance: 50},
		host.Register("/", "account", &Account{}, registry.FailsWith[Overdrawn]("Withdraw", "overdrawn")))
	return host
}

func Example() {
	server := httptest.NewServer(must(exampleHost().Handler()))
	ctx, endpoint, token := context.Background(), server.URL, "secret"

	c, err := client.Open(endpoint, client.Header("Authorization", "Bearer "+token))
	if err != nil {
		log.Fatal(err)
	}
	visits, err := c.Lookup(ctx, "/visits")
	if err != nil {
		log.Fatal(err)
	}
	var total int
	if err := visits.Call(ctx, "add", AddArgs{By: 2}, &total); err != nil {
		log.Fatal(err)
	}

	fmt.Println(total)
	server.Close()
	// Output: 2
}

func ExampleClient_Observe() {
	c := client.New(must(exampleHost().As(nil)))
	root := must(c.Observe(context.Background(), wip.Root, 1))
	for _, child := range root.Children() {
		fmt.Println(child.Path(), child.Seen().Interfaces[0].Name)
	}
	// Unordered output:
	// /visits counter
	// /account account
}

// A call is refused if someone else has changed the Object. Retry then looks again.
func ExampleClient_Retry() {
	ctx, c := context.Background(), client.New(must(exampleHost().As(nil)))

	var total int
	err := c.Retry(ctx, "/visits", func(visits *client.Object) error {
		return visits.Call(ctx, "add", AddArgs{By: 1}, &total)
	})

	fmt.Println(total, err)
	// Output: 1 <nil>
}

func ExampleDomainFailure() {
	ctx := context.Background()
	account := must(client.New(must(exampleHost().As(nil))).Lookup(ctx, "/account"))

	var balance int
	err := account.Call(ctx, "withdraw", map[string]any{"amount": 80}, &balance)
	if failure, ok := errors.AsType[*client.DomainFailure](err); ok && failure.Case == "overdrawn" {
		var overdrawn Overdrawn
		if err := failure.Decode(&overdrawn); err != nil {
			log.Fatal(err)
		}
		fmt.Println("short by", overdrawn.Missing)
	}
	// Output: short by 30
}
