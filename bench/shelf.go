package main

import (
	"strconv"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

const shelfPath = "/shelf"

// A mapShelf has its books as children in a map, and a sliceShelf in a slice.
type (
	mapShelf struct {
		Books map[int]*book `wip:"children"`
	}
	sliceShelf struct {
		Books []*book `wip:"children"`
	}
)

type book struct {
	ID    int
	loans int
}

func (b *book) Number() int { return b.ID }

// Lend returns the book's ID, which shows that the call reached the right one.
func (b *book) Lend() int {
	b.loans++
	return b.ID
}

func newMapShelf(books int) *mapShelf {
	shelf := &mapShelf{Books: make(map[int]*book, books)}
	for id := range books {
		shelf.Books[id] = &book{ID: id}
	}
	return shelf
}

func newSliceShelf(books int) *sliceShelf {
	return &sliceShelf{Books: listOf(books, func(id int) *book { return &book{ID: id} })}
}

// shelfHost mounts either kind of shelf, and also returns the books' Interface.
func shelfHost(shelf any) (*wiphost.Host, *registry.Interface) {
	host := wiphost.New()
	iface := host.Register(shelfPath, "book", (*book)(nil), registry.ReadOnly("Number"))
	host.Mount(shelfPath, shelf, tree.For[*book](iface))
	return host, iface
}

// lending makes the task of a write to one book of a shelfHost.
func lending(host *wiphost.Host, id int) task {
	return calling(host, wip.Path(shelfPath).Child(strconv.Itoa(id)), "lend", noArguments, id)
}
