package docs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Shop struct {
	Name     string
	Products map[string]*Product
}

type Product struct {
	Stock int
}

func (p *Product) Sell(args struct{ Count int }) error {
	if args.Count < 1 || args.Count > p.Stock {
		return wip.InvalidArguments("count must be from 1 to %d", p.Stock)
	}
	p.Stock -= args.Count
	return nil
}

func Example_expose() {
	host := wiphost.New()
	host.Expose("/shop", &Shop{Name: "Corner", Products: map[string]*Product{"tea": {Stock: 5}}})

	ctx := context.Background()
	local, err := host.As(nil)
	if err != nil {
		log.Fatal(err)
	}
	tea, err := client.New(local).Lookup(ctx, "/shop/products/tea")
	if err != nil {
		log.Fatal(err)
	}
	var left Product
	fmt.Println(tea.Call(ctx, "sell", map[string]any{"count": 2}, nil))
	fmt.Println(tea.Call(ctx, "get", nil, &left), left.Stock)
	// Output:
	// <nil>
	// <nil> 3
}
