package main

import (
	"context"
	"fmt"

	"github.com/google/uuid"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

const (
	current   = "current" // the second name of the oldest open todo
	indexable = 100       // how many open todos an observation lists
)

// list is the Object at /todos. It holds no todos: each request reads those
// that it needs in its own transaction.
type list struct {
	searchSQL string
	cursors   cursors
}

func entryOf(id string) wip.Path { return wip.Path("/todos").Child(id) }

// WIPIdentity gives the list one ref on every replica and after every restart.
func (*list) WIPIdentity(context.Context) (string, error) { return "todos", nil }

// WIPVersion is constant, so that concurrent adds do not refuse each other,
// and a viewer cannot tell that a private todo was added.
func (*list) WIPVersion(context.Context) (string, error) { return "constant", nil }

// WIPChild finds a todo by its name.
func (*list) WIPChild(ctx context.Context, name string) (any, error) {
	var found []*todo
	var err error
	if name == current {
		found, err = oldestOpen(ctx, 1)
	} else if id, invalid := uuid.Parse(name); invalid == nil && id.String() == name { // Parse takes other spellings too
		found, err = loadTodos(ctx, `id = $1`, name)
	}
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}

// WIPChildren lists current and the oldest open todos.
func (*list) WIPChildren(ctx context.Context) ([]tree.Child, error) {
	open, err := oldestOpen(ctx, indexable)
	if len(open) == 0 {
		return nil, err
	}
	children := []tree.Child{{Name: current, Value: open[0]}}
	for _, t := range open {
		children = append(children, tree.Child{Name: t.ID, Value: t})
	}
	return children, err
}

func (*list) Add(ctx context.Context, args AddArgs) (Added, error) {
	if err := checkTitle(args.Title); err != nil {
		return Added{}, err
	}
	id, folded := uuid.NewString(), fold(args.Title)
	_, err := tree.Tx(ctx).ExecContext(ctx,
		`INSERT INTO todos (id, title, priority, private, folded, terms) VALUES ($1, $2, $3, $4, $5, $6)`,
		id, args.Title, args.Priority, args.Private, folded, termsOf(folded, false, args.Private))
	return Added{Entry: entryOf(id)}, err
}

func (l *list) Query(ctx context.Context, args QueryArgs) (Page, error) {
	if err := checkText("text", args.Text); err != nil {
		return Page{}, err
	}
	after, err := l.cursors.open(args.Cursor)
	if err != nil {
		return Page{}, err
	}
	filter := visible(ctx, "todos")
	if args.Done != nil {
		filter += fmt.Sprintf(" AND done = %t", *args.Done)
	}
	query, values := `SELECT seq, id FROM todos WHERE %s AND seq > $1 ORDER BY seq LIMIT %d`, []any{after}
	if folded := fold(args.Text); folded != "" {
		query, values = l.searchSQL, append(values, folded, termsToFind(folded, args.Done, isViewer(ctx)))
	}
	// The filter and the limit are constants in the SQL, so that the database can
	// keep a plan that suits them. One todo more tells whether a page follows.
	found, err := selectPlaces(ctx, fmt.Sprintf(query, filter, args.Limit+1), values...)
	if len(found) <= args.Limit {
		return Page{Items: entriesOf(found)}, err
	}
	found = found[:args.Limit]
	return Page{Items: entriesOf(found), NextCursor: l.cursors.seal(found[len(found)-1].seq)}, err
}

func (*list) ClearDone(ctx context.Context) (Cleared, error) {
	result, err := tree.Tx(ctx).ExecContext(ctx, `DELETE FROM todos WHERE done = true`)
	if err != nil {
		return Cleared{}, err
	}
	removed, err := result.RowsAffected()
	return Cleared{Removed: removed}, err
}
