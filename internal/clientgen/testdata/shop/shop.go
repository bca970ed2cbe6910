// Package shop is a Host with one of each thing that a generated client must handle.
package shop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type (
	Size    string
	Packing interface{ isPacking() }
	Loose   struct{}
	Tin     struct{ Grams int }
)

func (Loose) isPacking() {}
func (Tin) isPacking()   {}

type Details struct {
	Stock   int `doc:"How many are left."`
	Note    *string
	Size    Size
	Packing Packing
	Tags    []string
	Photo   []byte
	Extra   json.RawMessage
}

type EditArgs struct {
	Note    wip.Patch[string]
	Packing wip.Patch[Packing]
	Size    *Size
	Tags    *[]string
	Photo   []byte          `json:",omitempty"`
	Extra   json.RawMessage `json:",omitempty"`
}

type Sale struct{ Count int }

type Page struct {
	Sales      []Sale
	NextOffset *int
}

type Short struct{ Missing int }

func (s *Short) Error() string { return fmt.Sprint(s.Missing, " missing") }

var errClosed = errors.New("closed")

type Tea struct {
	Details Details
	Sold    []Sale
}

// The description shows the stock, so a sale changes it.
func (t *Tea) WIPDescription(context.Context) (string, error) {
	return fmt.Sprint(t.Details.Stock, " left"), nil
}

func (t *Tea) Get() Details { return t.Details }

func (t *Tea) Edit(args EditArgs) {
	args.Note.ApplyPointer(&t.Details.Note)
	args.Packing.Apply(&t.Details.Packing)
	if args.Size != nil {
		t.Details.Size = *args.Size
	}
	if args.Tags != nil {
		t.Details.Tags = *args.Tags
	}
	if args.Photo != nil {
		t.Details.Photo = args.Photo
	}
	if args.Extra != nil {
		t.Details.Extra = args.Extra
	}
}

func (t *Tea) Sell(args struct{ Count int }) (int, error) {
	switch {
	case args.Count == 0:
		return 0, errClosed
	case args.Count > t.Details.Stock:
		return 0, &Short{args.Count - t.Details.Stock}
	}
	t.Details.Stock -= args.Count
	t.Sold = append(t.Sold, Sale{args.Count})
	return t.Details.Stock, nil
}

// Sales has two on a page.
func (t *Tea) Sales(args struct {
	Offset int `json:",omitempty"`
}) Page {
	if end := args.Offset + 2; end < len(t.Sold) {
		return Page{t.Sold[args.Offset:end], &end}
	}
	return Page{Sales: t.Sold[args.Offset:]}
}

// Host serves a tea with 100 in stock at /green, and another at /black. Each has its Interface in its own scope.
func Host() *wiphost.Host {
	host := wiphost.New(wiphost.Declare(registry.Enum[Size]("small", "large"), registry.Union[Packing](Loose{}, Tin{})))
	for _, path := range []string{"/green", "/black"} {
		tea := &Tea{Details: Details{Stock: 100, Size: "small", Packing: Loose{}}}
		host.Mount(path, tea, host.Register(path, "tea", tea,
			registry.ReadOnly("Get", "Sales"), registry.MethodDoc("Sell", "Takes some from the stock, and returns what is left."),
			registry.Fails("Sell", "closed", errClosed), registry.FailsWith[*Short]("Sell", "short")))
	}
	return host
}
