package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func TestATodoIsAddedRenamedCompletedAndDeleted(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		path := c.add("Buy milk")
		assert.JSONEq(t, `{"id":"`+path.Name()+`","title":"Buy milk","done":false,"priority":"normal","private":false,"depends_on":[]}`,
			c.do(path, "get", nil))

		const title = " '); DROP TABLE todos; -- <b>日本語</b>\n"
		assert.Equal(t, "null", c.do(path, "rename", args{"title": title}))
		assert.Equal(t, title, c.object(path).Description.Value)
		assert.JSONEq(t, `{"$case":"ok"}`, c.do(path, "complete", nil))
		assert.Equal(t, Details{path.Name(), title, true, PriorityNormal, false, []wip.Path{}}, c.get(path))

		deleted, err := c.try(path, "delete", nil)
		require.NoError(t, err)
		assert.False(t, deleted.Validator.Present)
		assert.Equal(t, wip.CodeNotFound, codeOf(c.Observe(t.Context(), path, 0)))

		urgent := c.addWith(args{"title": "123", "priority": "high", "private": true})
		assert.Equal(t, Details{urgent.Name(), "123", false, PriorityHigh, true, []wip.Path{}}, c.get(urgent))
	})
}

func TestBadArgumentsAreRefusedByName(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		path := c.add(strings.Repeat("あ", 500))
		for _, tc := range []struct {
			path      wip.Path
			operation string
			args      args
			names     string
		}{
			{todos, "add", args{"title": ""}, "title"},
			{todos, "add", args{"title": " \t\u3000"}, "blank"},
			{todos, "add", args{"title": strings.Repeat("a", 501)}, "500"},
			{todos, "add", args{"title": "a\x00b"}, "NUL"},
			{todos, "add", args{"title": "a", "priority": "urgent"}, "high"},
			{path, "rename", args{"title": "a\x00b"}, "NUL"},
			{todos, "query", args{"text": "\x00"}, "NUL"},
			{todos, "query", args{"limit": 0}, "limit"},
			{todos, "query", args{"limit": 1001}, "1000"},
			{todos, "query", args{"cursor": "1"}, "cursor"},
			{todos, "query", args{"cursor": strings.Repeat("00", 16)}, "cursor"},
		} {
			result, err := c.try(tc.path, tc.operation, tc.args)
			assert.Equal(t, wip.CodeInvalidArguments, codeOf(result, err), tc)
			assert.ErrorContains(t, err, tc.names)
		}
		assert.Equal(t, []wip.Path{path}, c.query(nil).Items)
	})
}

func TestOnlyTheCanonicalUUIDIsAName(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		id := c.add("a").Name()
		for _, name := range []string{
			strings.ToUpper(id), "{" + id + "}", "urn:uuid:" + id, strings.ReplaceAll(id, "-", ""), id + " ", id + "\x00", id + "/below", "%", "Current",
		} {
			assert.Equal(t, wip.CodeNotFound, codeOf(c.Observe(t.Context(), todos.Child(name), 0)), name)
		}
	})
}

func TestEveryWriteNeedsThePresentValidator(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		path, other := c.add("a"), c.add("b")
		stale, sibling := c.object(path).Validator, c.object(other)
		renamed, err := c.send(path, stale, "rename", args{"title": "a"})
		require.NoError(t, err)
		assert.Equal(t, c.object(path).Validator, renamed.Validator)
		assert.Equal(t, sibling, c.object(other))
		for operation, a := range map[string]args{"rename": {"title": "c"}, "delete": nil, "complete": nil, "depend_on": {"todo": other}} {
			assert.Equal(t, wip.CodeValidatorRequired, codeOf(c.send(path, wip.Optional{}, operation, a)), operation)
			assert.Equal(t, wip.CodeValidatorMismatch, codeOf(c.send(path, stale, operation, a)), operation)
		}
	})
}

func TestCurrentIsTheOldestOpenTodo(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		assert.Equal(t, wip.CodeNotFound, codeOf(c.Observe(t.Context(), currentPath, 0)))
		assert.Empty(t, c.listing())

		first, second := c.add("twin"), c.add("twin")
		seen := c.object(currentPath)
		assert.Equal(t, first.Name(), c.get(currentPath).ID)
		assert.NotEqual(t, c.object(first).Ref, seen.Ref)

		completed, err := c.send(currentPath, seen.Validator, "complete", nil)
		require.NoError(t, err)
		assert.False(t, completed.Validator.Present, "it would be the second todo's")
		assert.Equal(t, wip.CodeValidatorMismatch, codeOf(c.send(currentPath, seen.Validator, "complete", nil)))
		assert.NotEqual(t, seen.Ref, c.object(currentPath).Ref)
		assert.Equal(t, []wip.Path{currentPath, second}, c.listing())
	})
}

func TestDependenciesMustBeDoneFirstAndFormNoCycle(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		a, b, d := c.add("a"), c.add("b"), c.add("d")
		for _, step := range []struct {
			from, to wip.Path
			want     string
		}{
			{d, b, "ok"}, {d, b, "ok"}, {b, currentPath, "ok"},
			{a, d, "cycle"}, {a, a, "cycle"}, {a, currentPath, "cycle"},
			{d, a, "ok"},
			{a, entryOf(uuid.NewString()), "no_such_todo"}, {a, todos, "no_such_todo"}, {a, "/", "no_such_todo"}, {a, "/x/y", "no_such_todo"},
		} {
			assert.Equal(t, step.want, c.dependOn(step.from, step.to), step)
		}
		assert.Equal(t, []wip.Path{a, b}, c.get(d).DependsOn)

		before := c.object(d)
		assert.JSONEq(t, fmt.Sprintf(`{"$case":"has_open_dependencies","value":{"open":[%q,%q]}}`, a, b), c.do(d, "complete", nil))
		assert.Equal(t, before, c.object(d))

		c.do(a, "complete", nil)
		assert.Equal(t, wip.CodeInvalidArguments, codeOf(c.try(a, "depend_on", args{"todo": c.add("open")})))
		c.do(b, "delete", nil)
		assert.NotEqual(t, before.Validator, c.object(d).Validator)
		assert.Equal(t, []wip.Path{a}, c.get(d).DependsOn)
		assert.Equal(t, "ok", caseOf(t, c.do(d, "complete", nil)))
		assert.JSONEq(t, `{"removed":2}`, c.do(todos, "clear_done", nil))
		assert.Len(t, c.query(nil).Items, 1)
		assert.Zero(t, count(t, direct(t, source), "todo_dependencies"))
	})
}

func TestATodoHasALimitedNumberOfDependencies(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		c := r.editor
		seeded := seed(t, r.db, maxDependencies, func(int) Details { return Details{Title: "a"} })
		path := c.add("last")
		execute(t, r.db.DB, `INSERT INTO todo_dependencies SELECT (SELECT max(seq) FROM todos), seq FROM todos WHERE title = 'a'`)
		assert.Equal(t, "ok", c.dependOn(path, seeded[0]))
		assert.Equal(t, wip.CodeResourceLimitExceeded, codeOf(c.try(path, "depend_on", args{"todo": c.add("one more")})))
		assert.Equal(t, seeded, c.get(path).DependsOn)
	})
}

// Depend_on updates the todo and then inserts a row. Here the insert fails.
func TestAFailedMethodLeavesNoRow(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c, db, log := start(t, source).editor, direct(t, source), captureLog(t)
		a, b := c.add("a"), c.add("b")
		before := c.object(a)
		if isPostgres(source) {
			execute(t, db, `ALTER TABLE todo_dependencies ADD CONSTRAINT hunter2 CHECK (todo < 0)`)
		} else {
			execute(t, db, `CREATE TRIGGER fail AFTER INSERT ON todo_dependencies BEGIN SELECT raise(FAIL, 'hunter2'); END`)
		}
		result, err := c.try(a, "depend_on", args{"todo": b})
		require.Equal(t, wip.CodeInternal, codeOf(result, err))
		assert.NotContains(t, err.Error(), "hunter2")
		assert.Contains(t, log(), "hunter2")
		assert.Zero(t, count(t, db, "todo_dependencies"))
		assert.Equal(t, before, c.object(a))
	})
}
