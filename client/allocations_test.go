//go:build !race

// The race detector empties pools at random, and so changes the counts.

package client_test

import (
	"net/http"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

func TestAllocationsStayFew(t *testing.T) {
	ctx := t.Context()
	call := func(returns wip.Type, want, into any) func() error {
		object, _ := runner(t, returns, want)
		return func() error { return object.Call(ctx, "run", &sample, into) }
	}
	list := func(n int) func() error {
		body := listing(n)
		host := replying(t, 200, wire.ContentType, func(*http.Request) []byte { return body })
		return func() error { _, err := client.New(host).Observe(ctx, "/todos", 1); return err }
	}
	for name, row := range map[string]struct {
		run  func() error
		most float64 // net/http's included, and one for each string
	}{
		"a small call":    {call(recordType(), sample, new(record)), 33},
		"1,000 records":   {call(wip.Type{Kind: wip.KindList, Items: new(recordType())}, slices.Repeat([]record{sample}, 1000), new([]record)), 5400},
		"1,000 Objects":   {list(1000), 9600},
		"100,000 Objects": {list(100_000), 680_000},
	} {
		assert.LessOrEqual(t, testing.AllocsPerRun(2, func() { require.NoError(t, row.run()) }), row.most, name)
	}
}
