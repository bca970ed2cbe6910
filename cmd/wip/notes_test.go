package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A notebook is at /notes. Its notes are numbered from 1, and "current" is the first that is open.
type notebook struct{ notes []*note }

type note struct {
	id, text string
	done     bool
}

type (
	notePage struct {
		Items      []wip.Path
		NextCursor string `json:"next_cursor,omitempty"`
	}
	noteDetails struct {
		Text string `json:"text,omitempty"`
		Done bool
	}
	notePiece struct {
		Data       []byte
		Starts     []int
		NextOffset int `json:"next_offset,omitempty"`
	}
)

var errTorn = errors.New("torn")

func (b *notebook) WIPChild(_ context.Context, name string) (any, error) {
	i := slices.IndexFunc(b.notes, func(n *note) bool { return n.id == name || name == "current" && !n.done })
	if i < 0 {
		return nil, nil
	}
	return b.notes[i], nil
}

// List has two notes a page. The first page also has the entries that it is given.
func (b *notebook) List(args struct {
	Cursor string     `json:"cursor,omitempty"`
	Also   []wip.Path `json:"also,omitempty"`
}) (page notePage) {
	from, _ := strconv.Atoi(args.Cursor)
	to := min(from+2, len(b.notes))
	if from == 0 {
		page.Items = args.Also
	}
	for _, n := range b.notes[from:to] {
		page.Items = append(page.Items, wip.Path("/notes").Child(n.id))
	}
	if to < len(b.notes) {
		page.NextCursor = strconv.Itoa(to)
	}
	return page
}

func (*notebook) Circle(struct{ Cursor *string }) notePage { return notePage{NextCursor: "again"} }

func (n *note) WIPIdentity(context.Context) (string, error)    { return n.id, nil }
func (n *note) WIPDescription(context.Context) (string, error) { return n.text, nil }
func (n *note) Get() noteDetails                               { return noteDetails{n.text, n.done} }
func (n *note) Edit(args struct{ Text string })                { n.text = args.Text }
func (n *note) Complete()                                      { n.done = true }

// Read has four bytes a piece, and fails at one that starts with "!".
func (n *note) Read(args struct {
	Offset int `default:"0"`
}) (notePiece, error) {
	if n.text[args.Offset] == '!' {
		return notePiece{}, errTorn
	}
	end := min(args.Offset+4, len(n.text))
	return notePiece{[]byte(n.text[args.Offset:end]), []int{args.Offset}, end % len(n.text)}, nil
}

func notesHandler(t testing.TB, texts ...string) http.Handler {
	book := new(notebook)
	for i, text := range texts {
		book.notes = append(book.notes, &note{id: strconv.Itoa(i + 1), text: text})
	}
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)))
	host.Mount("/notes", book, host.Register("/", "notebook", book, registry.ReadOnly("List", "Circle")),
		tree.For[*note](host.Register("/", "note", &note{}, registry.ReadOnly("Get", "Read"), registry.Fails("Read", "torn", errTorn))))
	handler, err := host.Handler()
	require.NoError(t, err)
	return handler
}
