// Package sqlstore adapts database/sql to the Guard for transactions. It is the
// only code that knows database/sql and its drivers.
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"weak"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/wip"
)

// A Store runs visits in the transactions of a database.
type Store struct {
	DB *sql.DB
	// Locking, if set, takes the place of serializable writes.
	Locking *Locking
}

// Locking is the application's own way to keep writes apart.
type Locking struct {
	Isolation sql.IsolationLevel
	Lock      func(ctx context.Context, tx *sql.Tx) error
}

type txKey struct{}

// A visitTx is the transaction of one visit.
type visitTx struct {
	tx   *sql.Tx
	hold *guard.Hold
}

// Tx returns the transaction of the visit that ctx belongs to, or nil. That of
// an outer visit, whose method has called the Host again, does not count.
func Tx(ctx context.Context) *sql.Tx {
	if found, ok := ctx.Value(txKey{}).(visitTx); ok && found.hold == guard.HoldOf(ctx) {
		return found.tx
	}
	return nil
}

var errEnded = errors.New("application code ended the visit's transaction; leave Commit and Rollback to the Host")

// Transact is a [guard.Store].
func (s *Store) Transact(ctx context.Context, write bool, visit func(context.Context) error) error {
	tx, err := s.begin(ctx, write)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // only for runtime.Goexit; every other way out ends tx itself

	ctx = context.WithValue(ctx, txKey{}, visitTx{tx, guard.HoldOf(ctx)})
	if write && s.Locking != nil {
		if err := s.Locking.Lock(ctx, tx); err != nil {
			return fmt.Errorf("locking: %w", err)
		}
	}
	if err := visit(ctx); err != nil || !write {
		// When its context ends, database/sql rolls a transaction back by itself.
		endedByMethod := errors.Is(tx.Rollback(), sql.ErrTxDone) && ctx.Err() == nil
		if write && endedByMethod {
			return &guard.UnsureError{Cause: errors.Join(errEnded, err)}
		}
		return err
	}
	err = tx.Commit()
	if errors.Is(err, sql.ErrTxDone) && ctx.Err() == nil {
		return &guard.UnsureError{Cause: errEnded}
	}
	if sqliteCode(err) == sqliteConstraint {
		return wip.NoEffect(err)
	}
	return err
}

// begin tries again as long as it may have met a pooled connection that had
// died, as all have after the database restarts. Nothing has run yet.
func (s *Store) begin(ctx context.Context, write bool) (*sql.Tx, error) {
	options := &sql.TxOptions{Isolation: sql.LevelSerializable, ReadOnly: !write}
	switch {
	case s.Locking != nil && write:
		options.Isolation = s.Locking.Isolation
	case s.Locking != nil:
		options.Isolation = sql.LevelRepeatableRead
	}
	tx, err := s.DB.BeginTx(ctx, options)
	if err == nil || IsConflict(err) {
		return tx, err
	}
	for tries := s.DB.Stats().Idle + 1; err != nil && tries > 0 && ctx.Err() == nil; tries-- {
		tx, err = s.DB.BeginTx(ctx, options)
	}
	return tx, err
}

// SQLite's primary result codes.
const (
	sqliteBusy       = 5
	sqliteLocked     = 6
	sqliteConstraint = 19
)

// IsConflict reports whether err is a conflict of a driver that gives no SQLSTATE.
func IsConflict(err error) bool {
	code := sqliteCode(err)
	return code == sqliteBusy || code == sqliteLocked
}

// sqliteCode returns the primary result code of an SQLite error, or 0.
func sqliteCode(err error) int {
	type coded interface {
		error
		Code() int
	}
	if e, ok := errors.AsType[coded](err); ok && strings.Contains(fmt.Sprintf("%T", e), "sqlite") {
		return e.Code() & 0xff
	}
	return 0
}

// queues has the Queue of each database, and keeps none of them alive.
var queues sync.Map // weak.Pointer[sql.DB] to *guard.Queue

// QueueOf returns the Queue that all Guards of db share, since they share its
// connections. It is as large as db's pool, if that has a limit.
func QueueOf(db *sql.DB) *guard.Queue {
	size := db.Stats().MaxOpenConnections
	if size <= 0 {
		size = guard.DefaultTransactions
	}
	key := weak.Make(db)
	queue, known := queues.LoadOrStore(key, guard.NewQueue(size))
	if !known {
		runtime.AddCleanup(db, func(key weak.Pointer[sql.DB]) { queues.Delete(key) }, key)
	}
	return queue.(*guard.Queue)
}
