package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// maxDependencies bounds the work of reading one todo.
const maxDependencies = 1000

// todo is an Object under /todos, as one caller sees it in one transaction.
type todo struct {
	Details
	seq      int64 // its place in the order of creation; never shown, since gaps would betray private todos
	revision int64 // counts the calls that changed it
	dialect  *dialect
}

// WIPIdentity is the same under both names, so a validator that was seen on
// current stops matching when current becomes another todo.
func (t *todo) WIPIdentity(context.Context) (string, error) { return t.ID, nil }

// WIPDescription shows the title in listings.
func (t *todo) WIPDescription(context.Context) (string, error) { return t.Title, nil }

// WIPVersion covers what this caller can read. For editors it also counts
// writes, so that of two calls with one validator only one succeeds. A viewer's
// must not, because a write may concern nothing but a private dependency.
func (t *todo) WIPVersion(ctx context.Context) (string, error) {
	version := fmt.Sprintf("%q %t %s", t.Title, t.Done, t.DependsOn)
	if isViewer(ctx) {
		return version, nil
	}
	return fmt.Sprint(version, t.revision), nil
}

func (t *todo) Get() Details { return t.Details }

func (t *todo) Rename(ctx context.Context, args RenameArgs) error {
	if err := checkTitle(args.Title); err != nil {
		return err
	}
	return t.save(ctx, args.Title, t.Done)
}

func (t *todo) Delete(ctx context.Context) error {
	_, err := tree.Tx(ctx).ExecContext(ctx, `DELETE FROM todos WHERE seq = $1`, t.seq)
	return err
}

// Complete needs no lock on the dependencies: a todo that is done stays done,
// and a new dependency changes this todo's own row, which is a conflict.
func (t *todo) Complete(ctx context.Context) error {
	open, err := selectKeys(ctx, `
		SELECT seq, id FROM todo_dependencies JOIN todos ON seq = dependency
		WHERE todo = $1 AND NOT done ORDER BY dependency`, t.seq)
	if err != nil {
		return err
	}
	if len(open) > 0 {
		return OpenDependencies{Open: entriesOf(open)}
	}
	return t.save(ctx, t.Title, true)
}

func (t *todo) DependOn(ctx context.Context, args DependOnArgs) error {
	other, err := tree.Resolve[*todo](ctx, args.Todo)
	if errors.Is(err, tree.ErrUnresolved) {
		return errNoSuchTodo
	}
	if err != nil {
		return err
	}
	// This comes first, so that a call that loses a race for this todo has locked
	// no others. Any failure below rolls it back.
	if _, err := tree.Tx(ctx).ExecContext(ctx,
		`UPDATE todos SET revision = revision + 1, dependency_revision = dependency_revision + 1 WHERE seq = $1`, t.seq); err != nil {
		return err
	}
	cycle, err := other.reaches(ctx, t)
	switch {
	case err != nil:
		return err
	case cycle:
		return errCycle
	case t.Done && !other.Done:
		return wip.InvalidArguments("this todo is done, so it cannot depend on one that is open")
	case len(t.DependsOn) >= maxDependencies && !slices.Contains(t.DependsOn, entryOf(other.ID)):
		return wip.ResourceLimitExceeded("this todo has reached the limit of %d dependencies", maxDependencies)
	}
	_, err = tree.Tx(ctx).ExecContext(ctx,
		`INSERT INTO todo_dependencies (todo, dependency) VALUES ($1, $2) ON CONFLICT DO NOTHING`, t.seq, other.seq)
	return err
}

// reaches reports whether t is target, or depends on it however indirectly.
//
// It locks every todo on the way, so the answer holds until the commit. Without
// that, two calls on different todos could each add half of a cycle.
func (t *todo) reaches(ctx context.Context, target *todo) (bool, error) {
	var times int
	// A count reads every row, and so locks it. EXISTS could stop early.
	err := tree.Tx(ctx).QueryRowContext(ctx, `
		WITH RECURSIVE reached (seq) AS (
			SELECT CAST($1 AS bigint)
			UNION SELECT dependency FROM todo_dependencies JOIN reached ON todo = seq
		)
		SELECT count(*) FILTER (WHERE (SELECT seq FROM todos WHERE todos.seq = reached.seq `+t.dialect.keepDependencies+`) = $2)
		FROM reached`, t.seq, target.seq).Scan(&times)
	return times > 0, err
}

// save stores the todo's next revision.
func (t *todo) save(ctx context.Context, title string, done bool) error {
	folded := fold(title)
	_, err := tree.Tx(ctx).ExecContext(ctx,
		`UPDATE todos SET title = $2, done = $3, folded = $4, terms = $5, revision = revision + 1 WHERE seq = $1`,
		t.seq, title, done, folded, termsOf(folded, done, t.Private))
	if err != nil {
		return err
	}
	// Under its id the todo is still where it was, and t can give the new validator
	// with no second query. Another todo may have become current.
	t.Title, t.Done, t.revision = title, done, t.revision+1
	if tree.Path(ctx).Name() == t.ID {
		tree.SkipReload(ctx)
	}
	return nil
}

func checkTitle(title string) error {
	if strings.TrimSpace(title) == "" {
		return wip.InvalidArguments("title: must not be blank")
	}
	return checkText("title", title)
}

// checkText refuses what PostgreSQL cannot hold, on SQLite too.
func checkText(field, text string) error {
	if strings.ContainsRune(text, 0) {
		return wip.InvalidArguments("%s: must not contain the NUL character (U+0000)", field)
	}
	return nil
}
