package main

import (
	"context"
	"errors"
	"slices"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/reflectdesc"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

func hidingSection() error {
	return errors.Join(
		compareHidingInResults(4),
		compareHidingInResults(manyRecords),
		compareAuthorization("authorization of a call", func(host *wiphost.Host) task { return lending(host, 7) }),
		compareAuthorization("authorization of 1,001 Objects", func(host *wiphost.Host) task {
			return observing(host, shelfPath, 1+authorizedBooks)
		}),
	)
}

// A catalog's records are Objects, and are also what its operation returns.
type catalog struct {
	Records []Record `wip:"children"`
}

func (c *catalog) Read(p Page) Batch { return Batch{c.Records[:p.Limit]} }

func compareHidingInResults(size int) error {
	records := makeRecords(size)
	listing := func(name string, want []Record, rules ...wiphost.Middleware) contestant {
		return contestant{name: name, prepare: func() task {
			host := hostWith(&catalog{records})
			// The shelf gives the rule for books something to match.
			host.Mount(shelfPath, newMapShelf(1), tree.For[*book](host.Register(shelfPath, "book", (*book)(nil), registry.ReadOnly("Number"))))
			host.Use(rules...)
			return calling(host, servicePath, "read", must(reflectdesc.Marshal(Page{size})), Batch{want})
		}}
	}
	isOdd := func(r Record) bool { return r.ID%2 == 1 }
	return compare("hiding in a result of "+quantity(size, "record"), processorClock,
		listing("no rule", records),
		listing("a rule for another type", records, hidingNoBook()),
		listing("a rule that hides none", records, middleware.HideObjects(func(_ context.Context, r Record) bool { return r.ID < 0 })),
		listing("a rule that hides half", slices.DeleteFunc(slices.Clone(records), isOdd),
			middleware.HideObjects(func(_ context.Context, r Record) bool { return isOdd(r) })),
	)
}

func hidingNoBook() wiphost.Middleware {
	return middleware.HideObjects(func(_ context.Context, b *book) bool { return b.ID < 0 })
}

const authorizedBooks = 1000

// compareAuthorization times a request with no rules, and with rules that all let it through.
func compareAuthorization(row string, requesting func(*wiphost.Host) task) error {
	return compare(row, processorClock,
		contestant{name: "no rule", prepare: func() task {
			host, _ := shelfHost(newMapShelf(authorizedBooks))
			return requesting(host)
		}},
		contestant{name: "all four levels", prepare: func() task {
			host, iface := shelfHost(newMapShelf(authorizedBooks))
			nobody := func(context.Context) bool { return false }
			host.Use(hidingNoBook(), middleware.HideInterface(nobody, iface),
				middleware.HideOperations(nobody, iface, "lend"), middleware.ReadOnly(nobody))
			return requesting(host)
		}},
	)
}
