package storetest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

const selectBalance = `SELECT balance FROM account`

// deposit reads and then writes, so it loses updates unless it is serializable.
func deposit(ctx context.Context) error {
	n, err := query(ctx, selectBalance)
	if err != nil {
		return err
	}
	return run(ctx, fmt.Sprint(`UPDATE account SET balance = `, n+1))
}

// An account's state is its row.
type account struct{ script }

func (*account) WIPIdentity(context.Context) (string, error) { return "1", nil }

func (*account) WIPVersion(ctx context.Context) (string, error) {
	n, err := query(ctx, selectBalance)
	return strconv.Itoa(n), err
}

// serve mounts a script at /a.
func serve(t *testing.T, db *sql.DB, method func(context.Context) error) *world {
	w := newWorld(t)
	w.Mount("/a", scripted(method), tree.SQL(db), w.runner)
	return w
}

var write, read = op("/a", "write"), op("/a", "read")

func TestInTransactionsOfCallersWithOneValidatorOneWins(t *testing.T) {
	for name, value := range map[string]any{"its own version": &account{script{deposit}}, "counted writes": scripted(deposit)} {
		t.Run(name, func(t *testing.T) {
			eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
				w := newWorld(t)
				w.Mount("/a", value, tree.SQL(db), w.runner)
				assert.Equal(t, oneWinner, race(64, given(w.validator("/a"), write), w))
				assert.Equal(t, 1, number(t, db, selectBalance))

				answered := w.call(given(w.validator("/a"), write)).Validator
				assert.Equal(t, w.validator("/a"), answered)
			})
		})
	}
}

func TestContendedIncrementsAllSucceed(t *testing.T) {
	// With a shared cache, SQLite reports a conflict as SQLITE_LOCKED in place of SQLITE_BUSY.
	sharedCache := func(t testing.TB) string { return "file:" + filepath.Join(t.TempDir(), "test.db") + "?cache=shared" }
	drivers := append(allDrivers, driver{"modernc shared", "sqlite", sharedCache}, driver{"mattn shared", "sqlite3", sharedCache})
	eachDriver(t, drivers, func(t *testing.T, db *sql.DB) {
		// The pause lets several callers read before one writes.
		slowDeposit := func(ctx context.Context) error {
			if _, err := query(ctx, selectBalance); err != nil {
				return err
			}
			time.Sleep(time.Millisecond)
			return deposit(ctx)
		}
		assert.Equal(t, map[wip.Code]int{success: 40}, race(40, write, serve(t, db, slowDeposit), serve(t, db, slowDeposit)))
		assert.Equal(t, 40, number(t, db, selectBalance))
	})
}

// The servers take 200 and 151 connections, and the pool has no limit.
func TestCallersQueueBeforeTheyTakeAConnection(t *testing.T) {
	eachDriver(t, []driver{stdlib, pq, mariadb}, func(t *testing.T, db *sql.DB) {
		var tooMany atomic.Bool
		w := serve(t, db, func(ctx context.Context) error {
			if db.Stats().InUse > 50 {
				tooMany.Store(true)
			}
			return run(ctx, `UPDATE account SET balance = balance + 1`)
		})
		assert.Equal(t, map[wip.Code]int{success: 300}, race(300, write, w))
		assert.Equal(t, 300, number(t, db, selectBalance))
		assert.False(t, tooMany.Load())
	})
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
			// Not on MariaDB, whose serializable read would lock out the other writer.
			eachDriver(t, append(sqlites, postgreses...), func(t *testing.T, db *sql.DB) {
				w, attempts := newWorld(t), 0
				w.Mount("/a", &account{script{func(ctx context.Context) error {
					attempts++
					if attempts == 1 {
						_, err := query(ctx, selectBalance)
						require.NoError(t, err)
						execute(t, db, `UPDATE account SET balance = 100`)
					}
					return deposit(ctx)
				}}}, tree.SQL(db), w.runner)
				call := write
				if c.conditional {
					call.Validator = w.validator("/a")
				}
				assert.Equal(t, c.want, w.try(call))
				assert.Equal(t, c.attempts, attempts)
				assert.Equal(t, c.balance, number(t, db, selectBalance))
			})
		})
	}
}

func TestTheApplicationCanNameFurtherConflicts(t *testing.T) {
	eachDriver(t, []driver{modernc}, func(t *testing.T, db *sql.DB) {
		first, second := errors.New("first"), errors.New("second")
		conflict := func(target error) tree.StoreOption {
			return tree.Conflicts(func(err error) bool { return errors.Is(err, target) })
		}
		w, attempts := newWorld(t), 0
		w.Mount("/a", scripted(func(ctx context.Context) error {
			attempts++
			return errors.Join(deposit(ctx), []error{first, second, nil}[attempts-1])
		}), tree.SQL(db, conflict(first), conflict(second)), w.runner)
		w.call(given(w.validator("/a"), write))
		assert.Equal(t, 3, attempts)
		assert.Equal(t, 1, number(t, db, selectBalance))
	})
}

// Section 13.2 of PostgreSQL's manual describes this anomaly: a receipt joins a
// batch after a report has shown the batch as closed.
func TestAReportOfAClosedBatchStaysTrue(t *testing.T) {
	eachDriver(t, postgreses, func(t *testing.T, db *sql.DB) {
		execute(t, db, `CREATE TABLE control (batch integer)`, `INSERT INTO control VALUES (1)`, `CREATE TABLE receipt (batch integer, amount integer)`)
		const selectTotal = `SELECT coalesce(sum(amount), 0) FROM receipt WHERE batch = (SELECT batch - 1 FROM control)`
		w, g, reported := newWorld(t), newGate(), -1
		mount := func(path string, method func(context.Context) error) {
			w.Mount(path, scripted(method), tree.SQL(db), w.runner)
		}
		mount("/receipt", func(ctx context.Context) error {
			batch, err := query(ctx, `SELECT batch FROM control`)
			require.NoError(t, err)
			g.pass(ctx) // the insert must come after the report, which only its commit then protects
			return run(ctx, fmt.Sprintf(`INSERT INTO receipt VALUES (%d, 100)`, batch))
		})
		mount("/close", func(ctx context.Context) error { return run(ctx, `UPDATE control SET batch = batch + 1`) })
		mount("/report", func(ctx context.Context) (err error) {
			reported, err = query(ctx, selectTotal)
			return err
		})

		receipt := w.start(op("/receipt", "write"))
		<-g.reached
		w.call(op("/close", "write"))
		w.call(op("/report", "read"))
		g.open()
		require.Equal(t, success, <-receipt)
		assert.Equal(t, reported, number(t, db, selectTotal))
		assert.Equal(t, 2, number(t, db, `SELECT batch FROM receipt`), "the receipt went to the next batch")
	})
}

func TestOwnLockingComesBeforeTheLookupOfAWrite(t *testing.T) {
	eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
		w := newWorld(t)
		var events []string
		guard := tree.SQL(db, tree.OwnLocking(sql.LevelDefault, func(ctx context.Context, tx *sql.Tx) error {
			assert.Same(t, tree.Tx(ctx), tx)
			events = append(events, "lock")
			return nil
		}))
		w.Mount("/f", &folder{func(context.Context, string) (any, error) {
			events = append(events, "lookup")
			return scripted(func(context.Context) error { return nil }), nil
		}}, guard, tree.For[*script](w.runner))
		w.call(op("/f/x", "read"))
		assert.Equal(t, []string{"lookup"}, events)
		w.call(op("/f/x", "write"))
		assert.Equal(t, []string{"lookup", "lock", "lookup"}, events[:3])
	})
}

func TestAValidatorReadBeforeACommitDoesNotMatchAfterIt(t *testing.T) {
	eachDriver(t, []driver{modernc, stdlib}, func(t *testing.T, db *sql.DB) {
		g := newGate()
		w := serve(t, db, func(ctx context.Context) error {
			defer g.pass(ctx)
			return deposit(ctx)
		})
		writer := w.start(write)
		<-g.reached
		stale := w.validator("/a")
		require.Zero(t, number(t, db, selectBalance), "whoever holds that validator has seen the old row")
		g.open()
		require.Equal(t, success, <-writer)
		assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(stale, write)))
	})
}

func TestAnOutageDoesNotShowBelowAHiddenPlainParent(t *testing.T) {
	eachDriver(t, []driver{modernc}, func(t *testing.T, db *sql.DB) {
		w := newWorld(t)
		w.Mount("/admin/a", scripted(deposit), tree.SQL(db), w.runner)
		w.Use(middleware.HidePath(func(context.Context) bool { return true }, "/admin"))
		require.NoError(t, db.Close())
		assert.Empty(t, w.observe("/", 1).Children)
		assert.Equal(t, wip.CodeNotFound, w.try(op("/admin/a", "write")))
	})
}

func TestResolveAcrossMountsOfOneDatabaseStaysInTheTransaction(t *testing.T) {
	type balance struct{ n int }
	eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
		var got balance
		w := serve(t, db, func(ctx context.Context) (err error) {
			require.NoError(t, run(ctx, `UPDATE account SET balance = 7`))
			got, err = tree.Resolve[balance](ctx, "/balances/1")
			return err
		})
		w.Mount("/balances", &folder{func(ctx context.Context, _ string) (any, error) {
			n, err := query(ctx, selectBalance)
			return balance{n}, err
		}}, tree.SQL(db))
		w.call(write)
		assert.Equal(t, 7, got.n)
	})
}
