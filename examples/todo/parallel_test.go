package main

import (
	"context"
	"database/sql"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// These tests are about PostgreSQL, where writes run side by side.

// A pausedCall has taken its snapshot and passed the validator's check. Its method has not run yet.
type pausedCall struct {
	resume func() (wip.Result, error)
}

// pauseCall starts a call on a replica of its own, and holds its first attempt.
func pauseCall(t *testing.T, source string, path wip.Path, operation string, a args) pausedCall {
	paused, resumed, done := make(chan struct{}), make(chan struct{}), make(chan struct{})
	host, attempts := newHost(start(t, source).db, unlogged), 0
	host.Use(middleware.Authorize(func(ctx context.Context, _ wiphost.Call) (bool, error) {
		if attempts++; attempts == 1 {
			close(paused)
			select {
			case <-resumed:
			case <-t.Context().Done():
			}
		}
		return true, nil
	}))
	local, err := host.As(editor)
	require.NoError(t, err)
	c := newCaller(t, local)
	var result wip.Result
	go func() {
		defer close(done)
		result, err = c.try(path, operation, a)
	}()
	<-paused
	return pausedCall{func() (wip.Result, error) {
		close(resumed)
		<-done
		return result, err
	}}
}

func (p pausedCall) resumeForCase(t *testing.T) string {
	result, err := p.resume()
	require.NoError(t, err)
	return caseOf(t, string(result.Value))
}

func TestWritesToOtherTodosPassOneThatIsUnderWay(t *testing.T) {
	source := pgtest.Empty(t)
	c := start(t, source).editor
	slow := c.add("slow")
	paused := pauseCall(t, source, slow, "rename", args{"title": "renamed"})

	a, b := c.add("a"), c.add("b")
	assert.Equal(t, "ok", c.dependOn(a, b))
	c.do(b, "complete", nil)
	c.do(todos, "clear_done", nil)
	c.do(a, "delete", nil)

	require.Equal(t, success, codeOf(paused.resume()))
	assert.Equal(t, "renamed", c.get(slow).Title)
}

// Each case changes something that a paused call's snapshot does not show.
func TestACallDoesNotActOnItsOutdatedSnapshot(t *testing.T) {
	// In each, a comes to depend on b, which depends on c, which depends on d.
	setUp := func(t *testing.T) (editor *caller, chain [4]wip.Path, paused pausedCall) {
		source := pgtest.Empty(t)
		editor = start(t, source).editor
		for i := range chain {
			chain[i] = editor.add("link")
		}
		editor.dependOn(chain[1], chain[2])
		editor.dependOn(chain[2], chain[3])
		return editor, chain, pauseCall(t, source, chain[0], "depend_on", args{"todo": chain[1]})
	}
	t.Run("the far end comes to depend on it", func(t *testing.T) {
		c, chain, paused := setUp(t)
		c.do(chain[3], "rename", args{"title": "a version between"})
		require.Equal(t, "ok", c.dependOn(chain[3], chain[0]))
		assert.Equal(t, "cycle", paused.resumeForCase(t))
	})
	t.Run("the dependency is deleted", func(t *testing.T) {
		c, chain, paused := setUp(t)
		c.do(chain[1], "delete", nil)
		assert.Equal(t, "no_such_todo", paused.resumeForCase(t))
	})
	t.Run("the todo is completed", func(t *testing.T) {
		c, chain, paused := setUp(t)
		c.do(chain[0], "complete", nil)
		assert.Equal(t, wip.CodeValidatorMismatch, codeOf(paused.resume()))
	})
	t.Run("a todo that is being deleted gains a dependent", func(t *testing.T) {
		source := pgtest.Empty(t)
		c := start(t, source).editor
		a, doomed := c.add("a"), c.add("doomed")
		paused := pauseCall(t, source, doomed, "delete", nil)
		require.Equal(t, "ok", c.dependOn(a, doomed))
		require.Equal(t, success, codeOf(paused.resume()))
		assert.Zero(t, count(t, direct(t, source), "todo_dependencies"))
	})
}

// lockRow holds a todo as a rename that is under way does.
func lockRow(t *testing.T, db *sql.DB, path wip.Path) *sql.Tx {
	tx, err := db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = tx.Exec(`UPDATE todos SET title = title WHERE id = $1`, path.Name())
	require.NoError(t, err)
	return tx
}

func TestDependOnDoesNotWaitForARenameOfTheDependency(t *testing.T) {
	source := pgtest.Empty(t)
	c := start(t, source).editor
	a, b := c.add("a"), c.add("b")
	rename := lockRow(t, direct(t, source), b)
	assert.Equal(t, "ok", c.dependOn(a, b))
	assert.NoError(t, rename.Commit())
}

func TestRandomWritesOnTwoReplicasBreakNoRule(t *testing.T) {
	source := pgtest.Empty(t)
	c, db := twoEditors(t, source), direct(t, source)
	for round := range 15 {
		var paths []wip.Path
		for range 8 {
			paths = append(paths, c[0].add("a"))
		}
		together(16, func(i int) bool {
			random := rand.New(rand.NewPCG(uint64(round), uint64(i)))
			pick := func() wip.Path { return paths[random.IntN(len(paths))] }
			for range 4 {
				path, operation, a := pick(), "depend_on", args{"todo": pick()}
				switch random.IntN(24) {
				case 0:
					operation, a = "delete", nil
				case 1:
					path, operation, a = todos, "clear_done", nil
				case 2, 3:
					operation, a = "complete", nil
				case 4, 5:
					operation, a = "rename", args{"title": fmt.Sprint(i)}
				}
				assert.Contains(t, []wip.Code{success, wip.CodeValidatorMismatch, wip.CodeNotFound, wip.CodeInvalidArguments},
					codeOf(c[i%2].try(path, operation, a)), operation)
			}
			return true
		})
		require.Zero(t, count(t, db, `(
			WITH RECURSIVE reached AS (
				SELECT todo, dependency FROM todo_dependencies
				UNION SELECT reached.todo, next.dependency FROM reached JOIN todo_dependencies next ON next.todo = reached.dependency
			) SELECT FROM reached WHERE todo = dependency) AS cycles`), "a cycle")
		require.Zero(t, count(t, db, `todo_dependencies JOIN todos t ON t.seq = todo JOIN todos d ON d.seq = dependency
			WHERE t.done AND NOT d.done`), "a todo is done and waits")
	}
	assert.NotZero(t, count(t, db, "todo_dependencies"))
}

// sessions counts the connections of one replica that meet a condition.
func sessions(t *testing.T, db *sql.DB, source, condition string) int {
	u, err := url.Parse(source)
	require.NoError(t, err)
	return count(t, db, `pg_stat_activity WHERE application_name = '`+u.Query().Get("application_name")+`' AND `+condition)
}

func TestAFrozenReplicaDelaysOnlyWritesToItsRows(t *testing.T) {
	if testing.Short() {
		t.Skip("PostgreSQL takes ten seconds to end the frozen transaction")
	}
	source := pgtest.Empty(t)
	captureLog(t)
	relay := newRelay(t, source)
	frozen, live, db := start(t, relay.source), start(t, source), direct(t, source)
	contested := live.editor.add("contested")
	validator := live.editor.object(contested).Validator
	rename := func(c *caller, n int) <-chan []wip.Code {
		codes := make(chan []wip.Code, 1)
		go func() {
			codes <- together(n, func(int) wip.Code { return codeOf(c.send(contested, validator, "rename", args{"title": "new"})) })
		}()
		return codes
	}

	// The replica freezes while one of its 16 writers has the row and the others wait.
	// Until then, a trigger holds that writer back.
	execute(t, db, `
		CREATE TABLE thawed ();
		CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0 AS 'BEGIN LOCK thawed IN SHARE MODE; RETURN NULL; END';
		CREATE TRIGGER hold AFTER UPDATE ON todos FOR EACH ROW EXECUTE FUNCTION hold()`)
	gate, err := db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	_, err = gate.Exec(`LOCK thawed`)
	require.NoError(t, err)
	frozenWriters := rename(frozen.editor, 16)
	require.Eventually(t, func() bool { return sessions(t, db, source, `wait_event = 'relation'`) == 1 }, time.Minute, time.Millisecond)
	relay.frozen.Lock()
	require.NoError(t, gate.Commit())

	// More writers wait for that row than the live replica has connections.
	liveWriters := rename(live.editor, 32)
	other := live.editor.add("other")
	live.editor.do(other, "rename", args{"title": "renamed"})
	assert.Equal(t, "ok", live.editor.dependOn(other, live.editor.add("third")))
	assert.Equal(t, "contested", live.viewer.get(contested).Title)
	assert.Equal(t, http.StatusOK, health(t, live))
	assert.Empty(t, liveWriters, "all that happened while the row was locked")

	// If the frozen writers got the row in turn, these would run out of time.
	assert.Equal(t, map[wip.Code]int{success: 1, wip.CodeValidatorMismatch: 31}, tally(<-liveWriters))
	relay.frozen.Unlock()
	assert.NotContains(t, <-frozenWriters, success)
}

func TestAWriteThatWaitedForAMigrationDoesNotRun(t *testing.T) {
	source := pgtest.Empty(t)
	captureLog(t)
	older, db := start(t, source), direct(t, source)
	newer := *older.db.dialect
	newer.migrations = append(newer.migrations[:len(newer.migrations):len(newer.migrations)], `SELECT 1`)
	migration, err := db.BeginTx(t.Context(), nil)
	require.NoError(t, err)
	require.NoError(t, (&database{dialect: &newer}).upgrade(t.Context(), migration, len(older.db.migrations)))

	added := make(chan wip.Code)
	go func() { added <- codeOf(older.editor.send(todos, wip.Optional{}, "add", args{"title": "late"})) }()
	require.Eventually(t, func() bool { return sessions(t, db, source, `wait_event = 'relation'`) == 1 }, time.Minute, time.Millisecond)
	require.NoError(t, migration.Commit())
	assert.Equal(t, wip.CodeInternal, <-added)
	assert.Zero(t, count(t, db, "todos"))
}
