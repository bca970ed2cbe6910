package main

import (
	"context"
	"errors"
	"log/slog"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

func soakHost() *wiphost.Host {
	quiet := slog.New(slog.DiscardHandler)
	host := wiphost.New(wiphost.Logger(quiet))
	host.Expose("/depot", &depot{Crates: map[string]*crate{}})
	host.Mount("/tickets", ticket{}, tree.LockPerObject(), tree.For[ticket](host.Register("/tickets", "ticket", ticket{})))
	host.Use(middleware.Validate(), middleware.Log(quiet))
	return host
}

// A depot's crates come and go, each under a name that is never used again.
type depot struct{ Crates map[string]*crate }

type crateName struct {
	Name string `validate:"min=1"`
}

func (d *depot) Put(args crateName)  { d.Crates[args.Name] = new(crate) }
func (d *depot) Drop(args crateName) { delete(d.Crates, args.Name) }

type crate struct{ touches int }

func (c *crate) Touch()       { c.touches++ }
func (c *crate) Break() error { return errors.New("broken") }
func (c *crate) Burst()       { panic("burst") }

// A ticket has a ticket under every name, with an identity and no version, so
// the Host has to remember the writes to each.
type ticket struct{ name string }

func (t ticket) WIPChild(_ context.Context, name string) (any, error) { return ticket{name}, nil }
func (t ticket) WIPIdentity(context.Context) (string, error)          { return t.name, nil }
func (ticket) Touch()                                                 {}

// ticketOf keeps to a hundred tickets. The Host forgets writes a page at a time,
// and a heap that rose and fell with those pages would hide a slow leak.
func ticketOf(name string) string { return name[max(0, len(name)-2):] }
