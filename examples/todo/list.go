package main

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/google/uuid"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

const (
	current   = "current" // the second name of the oldest open todo
	maxListed = 100       // how many open todos an observation lists
)

// list is the Object at /todos. It holds no todos: each request reads those
// that it needs in its own transaction.
type list struct {
	dialect *dialect
	cursors cursors
}

func entryOf(id string) wip.Path { return wip.Path("/todos").Child(id) }

// WIPIdentity gives the list one ref on every replica and after every restart.
func (*list) WIPIdentity(context.Context) (string, error) { return "todos", nil }

// WIPVersion is constant, so that concurrent adds do not refuse each other,
// and a viewer cannot tell that a private todo was added.
func (*list) WIPVersion(context.Context) (string, error) { return "constant", nil }

// WIPChild finds a todo by its name.
func (l *list) WIPChild(ctx context.Context, name string) (any, error) {
	var found []*todo
	var err error
	switch {
	case name == current:
		found, err = l.oldestOpen(ctx, 1)
	case isID(name):
		found, err = l.load(ctx, `id = $1`, name)
	}
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

// isID reports whether name is a uuid as Add spells it. Parse takes other spellings too.
func isID(name string) bool {
	id, err := uuid.Parse(name)
	return err == nil && id.String() == name
}

// WIPChildren lists current and the oldest open todos.
func (l *list) WIPChildren(ctx context.Context) ([]tree.Child, error) {
	open, err := l.oldestOpen(ctx, maxListed)
	if err != nil || len(open) == 0 {
		return nil, err
	}
	children := []tree.Child{{Name: current, Value: open[0]}}
	for _, t := range open {
		children = append(children, tree.Child{Name: t.ID, Value: t})
	}
	return children, nil
}

// Get shows the list as its open todos.
func (l *list) Get(ctx context.Context, args PageArgs) (Overview, error) {
	after, err := l.cursors.decode(args.Cursor)
	if err != nil {
		return Overview{}, err
	}
	// One todo more tells whether a page follows.
	query := fmt.Sprintf(`SELECT seq, id, title, priority FROM todos WHERE %s AND done = false AND seq > $1 ORDER BY seq LIMIT %d`,
		visible(ctx, "todos"), args.Limit+1)
	open, err := selectAll(ctx, query, []any{after}, func(rows *sql.Rows) (t todo, err error) {
		err = rows.Scan(&t.seq, &t.ID, &t.Title, &t.Priority)
		return t, err
	})
	var overview Overview
	if len(open) > args.Limit {
		open = open[:args.Limit]
		overview.NextCursor = l.cursors.encode(open[len(open)-1].seq)
	}
	for _, t := range open {
		overview.Open = append(overview.Open, Summary{Entry: entryOf(t.ID), Title: t.Title, Priority: t.Priority})
	}
	return overview, err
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
	after, err := l.cursors.decode(args.Cursor)
	if err != nil {
		return Page{}, err
	}
	filter := visible(ctx, "todos")
	if args.Done != nil {
		filter += fmt.Sprintf(" AND done = %t", *args.Done)
	}
	query := `SELECT seq, id FROM todos WHERE %s AND seq > $1 ORDER BY seq LIMIT %d`
	values := []any{after}
	if folded := fold(args.Text); folded != "" {
		query = l.dialect.search
		values = append(values, folded, termsToFind(folded, args.Done, isViewer(ctx)))
	}
	// The filter and the limit are constants in the SQL, so that the database can
	// keep a plan that suits them. One todo more tells whether a page follows.
	found, err := selectKeys(ctx, fmt.Sprintf(query, filter, args.Limit+1), values...)
	if err != nil {
		return Page{}, err
	}
	if len(found) <= args.Limit {
		return Page{Items: entriesOf(found)}, nil
	}
	found = found[:args.Limit]
	return Page{Items: entriesOf(found), NextCursor: l.cursors.encode(found[len(found)-1].seq)}, nil
}

func (*list) ClearDone(ctx context.Context) (Cleared, error) {
	result, err := tree.Tx(ctx).ExecContext(ctx, `DELETE FROM todos WHERE done = true`)
	if err != nil {
		return Cleared{}, err
	}
	removed, err := result.RowsAffected()
	return Cleared{Removed: removed}, err
}
