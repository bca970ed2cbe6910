package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"strings"

	"github.com/wipgo/wipgo/internal/guard"
)

// A dialect is how one kind of database ends a transaction, and how to learn that
// it has ended one early. After that, each statement commits by itself, and a
// later ROLLBACK undoes nothing.
type dialect struct {
	// commitsReads says that a serializable read counts only once it has committed.
	// Other reads are rolled back, since SQLite's drivers let them write.
	commitsReads bool
	// rollbackMustSucceed says that a failed ROLLBACK is the sign of an early end.
	rollbackMustSucceed bool
	// afterBegin and beforeCommit are statements that each write runs, or "".
	afterBegin, beforeCommit string
	// checkUndoable returns an error if a rollback may not undo all that a method
	// did before it failed with cause. It may be nil.
	checkUndoable func(ctx context.Context, tx *sql.Tx, cause error) error
}

// detectDialect asks the database, because the driver's type may be that of a
// wrapper for tracing.
func detectDialect(ctx context.Context, db *sql.DB) (*dialect, error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	var answer string
	if conn.QueryRowContext(ctx, `SELECT version()`).Scan(&answer) == nil {
		if strings.Contains(answer, "PostgreSQL") {
			return postgres, nil
		}
		if conn.QueryRowContext(ctx, `SELECT @@sql_mode`).Scan(&answer) == nil {
			return mysql, nil
		}
	}
	// Those failures say something only if the connection works.
	return standard, errors.Join(ctx.Err(), conn.PingContext(ctx))
}

// standard is SQLite, and any database that is not known. SQLite ends a
// transaction early for RAISE(ROLLBACK), ON CONFLICT ROLLBACK, a full disk or an
// interrupted write, and then refuses both COMMIT and ROLLBACK.
var standard = &dialect{rollbackMustSucceed: true}

// PostgreSQL ends a transaction early only when told to. After an error it refuses
// every statement, and it rolls back when a connection is lost.
var postgres = &dialect{
	commitsReads: true,
	checkUndoable: func(ctx context.Context, tx *sql.Tx, cause error) error {
		const rolledBackClass, noTransaction = "40", "25P01"
		if strings.HasPrefix(guard.SQLState(cause), rolledBackClass) {
			return nil // a conflict; asking would put one more error in the server's log
		}
		if err := execute(ctx, tx, `SAVEPOINT wip_check`); guard.SQLState(err) == noTransaction {
			return err
		}
		return nil
	},
}

// MySQL and MariaDB commit before TRUNCATE and DDL, and roll back at a deadlock.
// COMMIT and ROLLBACK then succeed all the same. But a savepoint lasts only as
// long as its transaction.
var mysql = &dialect{
	afterBegin:   `SAVEPOINT wip_visit`,
	beforeCommit: `RELEASE SAVEPOINT wip_visit`,
	checkUndoable: func(ctx context.Context, tx *sql.Tx, cause error) error {
		if mysqlRolledBack(cause) {
			return nil
		}
		if err := execute(ctx, tx, `ROLLBACK TO SAVEPOINT wip_visit`); err != nil {
			return err
		}
		return checkMySQLWarnings(ctx, tx)
	},
}

// checkMySQLWarnings finds out whether a rollback has met a table without
// transactions, such as one of MyISAM. MySQL says so only in a warning.
func checkMySQLWarnings(ctx context.Context, tx *sql.Tx) error {
	const incompleteRollback = 1196
	rows, err := tx.QueryContext(ctx, `SHOW WARNINGS`)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var level, message string
		var code int
		if err := rows.Scan(&level, &code, &message); err != nil {
			return err
		}
		if code == incompleteRollback {
			return errors.New(message)
		}
	}
	return rows.Err()
}
