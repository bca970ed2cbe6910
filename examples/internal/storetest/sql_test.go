package storetest

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func openLedger(t *testing.T) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "ledger.db")+"?_pragma=synchronous(off)&_pragma=foreign_keys(on)")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	_, err = db.ExecContext(t.Context(), `
		PRAGMA journal_mode = wal;
		CREATE TABLE account (id INTEGER PRIMARY KEY, balance INTEGER NOT NULL);
		CREATE TABLE card (account INTEGER REFERENCES account DEFERRABLE INITIALLY DEFERRED);
		INSERT INTO account VALUES (1, 0)`)
	require.NoError(t, err)
	return db
}

type querier interface {
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

func readBalance(ctx context.Context, q querier) (n int, err error) {
	err = q.QueryRowContext(ctx, `SELECT balance FROM account`).Scan(&n)
	return n, err
}

func balance(t *testing.T, db *sql.DB) int {
	t.Helper()
	n, err := readBalance(t.Context(), db)
	require.NoError(t, err)
	return n
}

func setBalance(ctx context.Context, n int) error {
	_, err := tree.Tx(ctx).ExecContext(ctx, `UPDATE account SET balance = ?`, n)
	return err
}

// deposit reads and then writes, so it loses updates unless it is serializable.
func deposit(ctx context.Context) error {
	n, err := readBalance(ctx, tree.Tx(ctx))
	if err != nil {
		return err
	}
	return setBalance(ctx, n+1)
}

// An account's state is its row.
type account struct{ script }

func (*account) WIPIdentity(context.Context) (string, error) { return "1", nil }

func (*account) WIPVersion(ctx context.Context) (string, error) {
	n, err := readBalance(ctx, tree.Tx(ctx))
	return strconv.Itoa(n), err
}

func TestInTransactionsOfCallersWithOneValidatorOneWins(t *testing.T) {
	for name, value := range map[string]any{"its own version": &account{script{write: deposit}}, "counted writes": scripted(deposit)} {
		t.Run(name, func(t *testing.T) {
			w, db := newWorld(t), openLedger(t)
			w.Mount("/a", value, tree.SQL(db), w.runner)
			write := given(w.object("/a").Validator, op("/a", "write"))
			assert.Equal(t, oneWinner, w.race(64, func(int) wip.Call { return write }))
			assert.Equal(t, 1, balance(t, db))

			after := w.call(given(w.object("/a").Validator, write)).Validator
			assert.Equal(t, w.object("/a").Validator, after)
		})
	}
}

func TestTransactionsLoseNoUpdate(t *testing.T) {
	w, db := newWorld(t), openLedger(t)
	w.Mount("/a", scripted(deposit), tree.SQL(db), w.runner)
	assert.Equal(t, map[wip.Code]int{success: 64}, w.race(64, func(int) wip.Call { return op("/a", "write") }))
	assert.Equal(t, 64, balance(t, db))
}

func TestAConflictStartsTheVisitAgain(t *testing.T) {
	for name, c := range map[string]struct {
		conditional       bool
		want              wip.Code
		attempts, balance int
	}{
		"and the call then succeeds":          {false, success, 2, 101},
		"and the preconditions are rechecked": {true, wip.CodeValidatorMismatch, 1, 100},
	} {
		t.Run(name, func(t *testing.T) {
			w, db, attempts := newWorld(t), openLedger(t), 0
			w.Mount("/a", &account{script{write: func(ctx context.Context) error {
				if attempts++; attempts == 1 {
					_, err := readBalance(ctx, tree.Tx(ctx))
					require.NoError(t, err)
					_, err = db.ExecContext(ctx, `UPDATE account SET balance = 100`)
					require.NoError(t, err)
				}
				return deposit(ctx)
			}}}, tree.SQL(db), w.runner)
			call := op("/a", "write")
			if c.conditional {
				call.Validator = w.object("/a").Validator
			}
			assert.Equal(t, c.want, w.try(call))
			assert.Equal(t, c.attempts, attempts)
			assert.Equal(t, c.balance, balance(t, db))
		})
	}
}

func TestTheApplicationCanNameFurtherConflicts(t *testing.T) {
	w, db, attempts := newWorld(t), openLedger(t), 0
	w.Mount("/a", scripted(func(ctx context.Context) error {
		if attempts++; attempts < 3 {
			return errors.Join(deposit(ctx), assert.AnError)
		}
		return deposit(ctx)
	}), tree.SQL(db, tree.Conflicts(func(err error) bool { return errors.Is(err, assert.AnError) })), w.runner)
	w.call(given(w.object("/a").Validator, op("/a", "write")))
	assert.Equal(t, 3, attempts)
	assert.Equal(t, 1, balance(t, db))
}

func TestAFailedMethodLeavesNoRowAndNoNewValidator(t *testing.T) {
	for name, c := range map[string]struct {
		then func(ctx context.Context, cancel func()) error
		want wip.Code
	}{
		"an error":          {func(context.Context, func()) error { return assert.AnError }, wip.CodeInternal},
		"a panic":           {func(context.Context, func()) error { panic("boom") }, wip.CodeInternal},
		"a refusal":         {func(context.Context, func()) error { return wip.PermissionDenied("no") }, wip.CodePermissionDenied},
		"a domain failure":  {func(context.Context, func()) error { return errDeclined }, success},
		"a caller who left": {func(_ context.Context, cancel func()) error { cancel(); return nil }, wip.CodeInternal},
		"a commit that a constraint refuses": {func(ctx context.Context, _ func()) error {
			_, err := tree.Tx(ctx).ExecContext(ctx, `INSERT INTO card VALUES (2)`)
			require.NoError(t, err)
			return nil
		}, wip.CodeInternal},
	} {
		t.Run(name, func(t *testing.T) {
			w, db := newWorld(t), openLedger(t)
			db.SetMaxOpenConns(1) // a transaction that was left open would show
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			w.Mount("/a", scripted(func(ctx context.Context) error {
				require.NoError(t, deposit(ctx))
				return c.then(ctx, cancel)
			}), tree.SQL(db), w.runner)
			before := w.object("/a")
			_, err := w.view().CallOperation(ctx, op("/a", "write"))
			assert.Equal(t, c.want, codeOf(err))
			assert.Zero(t, balance(t, db))
			assert.Equal(t, before, w.object("/a"))
		})
	}
}

type gauge struct{}

func (gauge) Measure(ctx context.Context) (float64, error) { return math.NaN(), deposit(ctx) }

func TestTheCommitComesAfterTheResultIsEncoded(t *testing.T) {
	w, db := newWorld(t), openLedger(t)
	w.Mount("/g", gauge{}, tree.SQL(db), w.Register("/", "gauge", gauge{}))
	assert.Equal(t, wip.CodeInternal, w.try(via("/", "gauge", op("/g", "measure"))))
	assert.Zero(t, balance(t, db))
}

func TestACommitThatFailsWithoutAWordOfRollbackHasAnUnknownOutcome(t *testing.T) {
	w, db := newWorld(t), openLedger(t)
	w.Mount("/a", scripted(func(ctx context.Context) error {
		return errors.Join(deposit(ctx), tree.Tx(ctx).Commit())
	}), tree.SQL(db), w.runner)
	before := w.object("/a").Validator
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(op("/a", "write")))
	assert.Equal(t, 1, balance(t, db))
	assert.NotEqual(t, before, w.object("/a").Validator)
}

func TestAReadOnlyOperationCommitsNothing(t *testing.T) {
	w, db := newWorld(t), openLedger(t)
	w.Mount("/a", scripted(deposit), tree.SQL(db), w.runner)
	w.try(op("/a", "read"))
	assert.Zero(t, balance(t, db))
}

func TestADatabaseThatIsDownHasNoEffect(t *testing.T) {
	w, db := newWorld(t), openLedger(t)
	w.Mount("/a", scripted(deposit), tree.SQL(db), w.runner)
	require.NoError(t, db.Close())
	assert.Equal(t, wip.CodeInternal, w.try(op("/a", "write")))
}

func TestOwnLockingComesBeforeTheLookupOfAWrite(t *testing.T) {
	w, db := newWorld(t), openLedger(t)
	var events []string
	guard := tree.SQL(db, tree.OwnLocking(sql.LevelDefault, func(ctx context.Context, tx *sql.Tx) error {
		assert.Same(t, tree.Tx(ctx), tx)
		events = append(events, "lock")
		return nil
	}))
	w.Mount("/f", finding(func(string) any {
		events = append(events, "lookup")
		return scripted(func(context.Context) error { return nil })
	}), guard, tree.For[*script](w.runner))
	w.call(op("/f/x", "read"))
	assert.Equal(t, []string{"lookup"}, events)
	w.call(op("/f/x", "write"))
	assert.Equal(t, []string{"lookup", "lock", "lookup"}, events[:3])
}

func TestAValidatorReadBeforeACommitDoesNotMatchAfterIt(t *testing.T) {
	w, db, g := newWorld(t, wiphost.Timeout(patience)), openLedger(t), newGate()
	w.Mount("/a", scripted(func(ctx context.Context) error { return errors.Join(deposit(ctx), g.pass(ctx)) }), tree.SQL(db), w.runner)
	writer := w.start(op("/a", "write"))
	<-g.entered
	stale := w.object("/a").Validator
	require.Zero(t, balance(t, db), "whoever holds that validator has seen the old row")
	g.open()
	require.Equal(t, success, <-writer)
	assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(stale, op("/a", "write"))))
}

func TestAnOutageDoesNotShowBelowAHiddenPlainParent(t *testing.T) {
	w, db := newWorld(t), openLedger(t)
	w.Mount("/admin/a", scripted(deposit), tree.SQL(db), w.runner)
	w.Use(middleware.HidePath(func(context.Context) bool { return true }, "/admin"))
	require.NoError(t, db.Close())
	assert.Empty(t, w.children("/"))
	assert.Equal(t, wip.CodeNotFound, w.try(op("/admin/a", "write")))
}

func TestAMethodThatCommitsByItselfHasAnUnknownOutcome(t *testing.T) {
	for _, result := range []error{nil, assert.AnError, wip.PermissionDenied("no"), errDeclined} {
		w, db := newWorld(t), openLedger(t)
		w.Mount("/a", scripted(func(ctx context.Context) error {
			require.NoError(t, deposit(ctx))
			require.NoError(t, tree.Tx(ctx).Commit())
			return result
		}), tree.SQL(db), w.runner)
		assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(op("/a", "write")), result)
		assert.Equal(t, 1, balance(t, db))
	}
}

func TestResolveStaysInTheVisitsTransaction(t *testing.T) {
	w, guard := newWorld(t), tree.SQL(openLedger(t))
	w.Mount("/balances", &folder{func(ctx context.Context, _ string) (any, error) {
		n, err := readBalance(ctx, tree.Tx(ctx))
		return tally{n}, err
	}}, guard)
	var got tally
	w.Mount("/s", scripted(func(ctx context.Context) (err error) {
		require.NoError(t, setBalance(ctx, 7))
		got, err = tree.Resolve[tally](ctx, "/balances/1")
		return err
	}), guard, w.runner)
	w.call(op("/s", "write"))
	assert.Equal(t, 7, got.n)
}
