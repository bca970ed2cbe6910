package main

import (
	"context"
	"database/sql"
	"fmt"
	"strings"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// visible returns the SQL condition for the rows of table that the caller may
// see. The Host hides private todos as Objects, but it cannot know which one is
// the oldest, or that an entry in a result is one. So every query that chooses
// among todos for a viewer has this condition.
func visible(ctx context.Context, table string) string {
	if isViewer(ctx) {
		return table + ".private = false"
	}
	return "true"
}

func (l *list) oldestOpen(ctx context.Context, limit int) ([]*todo, error) {
	return l.load(ctx, fmt.Sprintf(`%s AND done = false ORDER BY seq LIMIT %d`, visible(ctx, "todos"), limit))
}

// load reads the todos that meet a condition, each with the dependencies
// that the caller may see.
func (l *list) load(ctx context.Context, where string, values ...any) ([]*todo, error) {
	query := `
		SELECT seq, revision, id, title, done, priority, private, (
			SELECT string_agg((
				SELECT id FROM todos AS other WHERE other.seq = dependency AND ` + visible(ctx, "other") + `
			), ' ' ORDER BY dependency)
			FROM todo_dependencies WHERE todo = todos.seq
		) FROM todos WHERE ` + where
	return selectAll(ctx, query, values, func(rows *sql.Rows) (*todo, error) {
		t := todo{dialect: l.dialect}
		var dependencies sql.NullString
		err := rows.Scan(&t.seq, &t.revision, &t.ID, &t.Title, &t.Done, &t.Priority, &t.Private, &dependencies)
		for id := range strings.FieldsSeq(dependencies.String) {
			t.DependsOn = append(t.DependsOn, entryOf(id))
		}
		return &t, err
	})
}

// A key names a todo, in the order of creation and in the Worldspace.
type key struct {
	seq int64
	id  string
}

func selectKeys(ctx context.Context, query string, values ...any) ([]key, error) {
	return selectAll(ctx, query, values, func(rows *sql.Rows) (k key, err error) {
		err = rows.Scan(&k.seq, &k.id)
		return k, err
	})
}

func entriesOf(keys []key) []wip.Path {
	entries := make([]wip.Path, len(keys))
	for i, k := range keys {
		entries[i] = entryOf(k.id)
	}
	return entries
}

// selectAll runs a query in the request's transaction.
func selectAll[T any](ctx context.Context, query string, values []any, scan func(*sql.Rows) (T, error)) ([]T, error) {
	rows, err := tree.Tx(ctx).QueryContext(ctx, query, values...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var all []T
	for rows.Next() {
		one, err := scan(rows)
		if err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}
