package storetest

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// These tests are about what the caller is told when a transaction fails. Any
// answer but operation_outcome_unknown promises that nothing was left behind.

func TestAFailedMethodLeavesNoRowAndNoNewValidator(t *testing.T) {
	eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1) // a transaction that was left open would show
		for name, c := range map[string]struct {
			then func(ctx context.Context) error
			want wip.Code
		}{
			"an error":           {func(context.Context) error { return assert.AnError }, wip.CodeInternal},
			"a failed statement": {func(ctx context.Context) error { return run(ctx, `INSERT INTO account VALUES (1, 0)`) }, wip.CodeInternal},
			"a panic":            {func(context.Context) error { panic("boom") }, wip.CodeInternal},
			"a refusal":          {func(context.Context) error { return wip.PermissionDenied("no") }, wip.CodePermissionDenied},
			"a domain failure":   {func(context.Context) error { return errDeclined }, success},
		} {
			w := serve(t, db, func(ctx context.Context) error {
				require.NoError(t, deposit(ctx))
				return c.then(ctx)
			})
			before := w.validator("/a")
			assert.Equal(t, c.want, w.try(write), name)
			assert.Zero(t, number(t, db, selectBalance), name)
			assert.Equal(t, before, w.validator("/a"), name)
		}
	})
}

func TestAMethodThatOutstaysItsContextKeepsNoLock(t *testing.T) {
	eachDriver(t, append(sqlites, postgreses...), outstayTheContext(wip.CodeInternal))
	// It is too late then to ask whether a statement had committed.
	eachDriver(t, []driver{mariadb}, outstayTheContext(wip.CodeOperationOutcomeUnknown))
}

func outstayTheContext(want wip.Code) func(t *testing.T, db *sql.DB) {
	return func(t *testing.T, db *sql.DB) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		w := serve(t, db, func(ctx context.Context) error {
			require.NoError(t, deposit(ctx))
			cancel()
			assert.Eventually(t, func() bool {
				_, err := db.ExecContext(t.Context(), `UPDATE account SET balance = balance + 100`)
				return err == nil
			}, time.Minute, time.Millisecond)
			return nil
		})
		_, err := w.view().CallOperation(ctx, write)
		assert.Equal(t, want, codeOf(err))
		assert.Equal(t, 100, number(t, db, selectBalance))
	}
}

func TestACommitThatAConstraintRefusesHasAKnownOutcome(t *testing.T) {
	eachDriver(t, append(sqlites, postgreses...), func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1)
		execute(t, db, `CREATE TABLE card (account integer REFERENCES account DEFERRABLE INITIALLY DEFERRED)`)
		w := serve(t, db, func(ctx context.Context) error {
			require.NoError(t, run(ctx, `INSERT INTO card VALUES (2)`))
			return deposit(ctx)
		})
		assert.Equal(t, wip.CodeInternal, w.try(write))
		assert.Zero(t, number(t, db, selectBalance))
	})
}

type gauge struct{}

func (gauge) Measure(ctx context.Context) (float64, error) { return math.NaN(), deposit(ctx) }

func TestTheCommitComesAfterTheResultIsEncoded(t *testing.T) {
	eachDriver(t, []driver{modernc}, func(t *testing.T, db *sql.DB) {
		w := newWorld(t)
		w.Mount("/g", gauge{}, tree.SQL(db), w.Register("/", "gauge", gauge{}))
		call := op("/g", "measure")
		call.Interface.Name = "gauge"
		assert.Equal(t, wip.CodeInternal, w.try(call))
		assert.Zero(t, number(t, db, selectBalance))
	})
}

func TestAReadOnlyOperationThatWritesLeavesNothing(t *testing.T) {
	eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
		db.SetMaxOpenConns(1)
		w := serve(t, db, deposit)
		assert.Contains(t, []wip.Code{success, wip.CodeInternal}, w.try(read))
		assert.Zero(t, number(t, db, selectBalance))
		assert.Equal(t, success, w.try(write), "the connection still writes")
	})
}

func TestADatabaseThatIsDownHasNoEffect(t *testing.T) {
	eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
		w := serve(t, db, deposit)
		require.NoError(t, db.Close())
		assert.Equal(t, wip.CodeInternal, w.try(write))
	})
}

var results = []error{nil, assert.AnError, wip.PermissionDenied("no"), errDeclined}

func TestAMethodThatCommitsByItselfHasAnUnknownOutcome(t *testing.T) {
	eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
		for i, result := range results {
			w := serve(t, db, func(ctx context.Context) error {
				require.NoError(t, deposit(ctx))
				require.NoError(t, tree.Tx(ctx).Commit())
				return result
			})
			before := w.validator("/a")
			assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(write), result)
			assert.Equal(t, i+1, number(t, db, selectBalance))
			assert.NotEqual(t, before, w.validator("/a"))
		}
	})
}

func TestAMethodThatFailsAfterACommitStatementHasAnUnknownOutcome(t *testing.T) {
	eachDriver(t, allDrivers, func(t *testing.T, db *sql.DB) {
		w := serve(t, db, func(ctx context.Context) error { return errors.Join(deposit(ctx), run(ctx, `COMMIT`), assert.AnError) })
		assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(write))
		assert.Equal(t, 1, number(t, db, selectBalance))
	})
}

func TestWritingOnAfterATriggersRollbackHasAnUnknownOutcome(t *testing.T) {
	eachDriver(t, sqlites, func(t *testing.T, db *sql.DB) {
		execute(t, db, `CREATE TRIGGER forbid BEFORE DELETE ON account BEGIN SELECT raise(ROLLBACK, 'no'); END`)
		for i, result := range results {
			w := serve(t, db, func(ctx context.Context) error {
				require.Error(t, run(ctx, `DELETE FROM account`))
				require.NoError(t, deposit(ctx))
				return result
			})
			assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(write), result)
			assert.Equal(t, i+1, number(t, db, selectBalance))
		}
	})
}

func TestWhatMariaDBCannotRollBackHasAnUnknownOutcome(t *testing.T) {
	eachDriver(t, []driver{mariadb}, func(t *testing.T, db *sql.DB) {
		execute(t, db, `CREATE TABLE scratch (n integer)`, `CREATE TABLE old_style (n integer) ENGINE = MyISAM`)
		for i, result := range results {
			w := serve(t, db, func(ctx context.Context) error {
				require.NoError(t, run(ctx, `UPDATE account SET balance = balance + 1`, `TRUNCATE scratch`))
				return result
			})
			assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(write), result)
			assert.Equal(t, i+1, number(t, db, selectBalance))
		}

		db.SetMaxOpenConns(1)
		w := serve(t, db, func(ctx context.Context) error {
			return errors.Join(run(ctx, `INSERT INTO old_style VALUES (1)`), assert.AnError)
		})
		assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(write))
		assert.Equal(t, 1, number(t, db, `SELECT count(*) FROM old_style`))
		w = serve(t, db, func(context.Context) error { return assert.AnError })
		assert.Equal(t, wip.CodeInternal, w.try(write), "the connection's next failure is judged by itself")
	})
}

func TestAFailedStatementThatTheMethodIgnoresIsAKnownRollback(t *testing.T) {
	eachDriver(t, postgreses, func(t *testing.T, db *sql.DB) {
		attempts := 0
		w := serve(t, db, func(ctx context.Context) error {
			attempts++
			require.NoError(t, deposit(ctx))
			require.Error(t, run(ctx, `INSERT INTO account VALUES (1, 0)`))
			return nil
		})
		assert.Equal(t, wip.CodeInternal, w.try(write))
		assert.Equal(t, 1, attempts)
		assert.Zero(t, number(t, db, selectBalance))
	})
}

func TestALockThatTheMethodItselfHoldsIsNotRetried(t *testing.T) {
	eachDriver(t, sqlites, func(t *testing.T, db *sql.DB) {
		attempts := 0
		w := serve(t, db, func(ctx context.Context) error {
			attempts++
			rows, err := tree.Tx(ctx).QueryContext(ctx, selectBalance)
			require.NoError(t, err)
			defer rows.Close()
			require.True(t, rows.Next())
			err = run(ctx, `DROP TABLE account`)
			require.ErrorContains(t, err, "locked")
			return err
		})
		assert.Equal(t, wip.CodeInternal, w.try(write))
		assert.Equal(t, 1, attempts)
	})
}
