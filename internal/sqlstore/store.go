package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/guard"
)

// A Store runs visits in the transactions of a database.
type Store struct {
	DB *sql.DB
	// Locking, if set, takes the place of serializable writes.
	Locking *Locking

	dialect atomic.Pointer[dialect] // nil until the database has first answered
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

func withTx(ctx context.Context, tx *sql.Tx) context.Context {
	return context.WithValue(ctx, txKey{}, visitTx{tx, guard.HoldOf(ctx)})
}

// Tx returns the transaction of the visit that ctx belongs to, or nil. That of
// an outer visit, whose method has called the Host again, does not count.
func Tx(ctx context.Context) *sql.Tx {
	if found, ok := ctx.Value(txKey{}).(visitTx); ok && found.hold == guard.HoldOf(ctx) {
		return found.tx
	}
	return nil
}

// Transact is a [guard.Store].
func (s *Store) Transact(ctx context.Context, write bool, visit func(context.Context) error) error {
	if write {
		return s.write(ctx, visit)
	}
	return s.read(ctx, visit)
}

func (s *Store) read(ctx context.Context, visit func(context.Context) error) error {
	options := sql.TxOptions{Isolation: sql.LevelSerializable, ReadOnly: true}
	if s.Locking != nil {
		options.Isolation = sql.LevelRepeatableRead
	}
	tx, dialect, err := s.begin(ctx, &options)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // the server also rolls back if the connection is lost
	if err := visit(withTx(ctx, tx)); err != nil {
		return err
	}
	// Only a serializable read needs its commit to be valid.
	if !dialect.commitsReads || s.Locking != nil {
		return nil
	}
	if err := tx.Commit(); !errors.Is(err, sql.ErrTxDone) { // a method may end its own read
		return err
	}
	return ctx.Err()
}

// begin tries again as long as it may have met a pooled connection that had
// died, as all have after the database restarts. Nothing has run yet.
func (s *Store) begin(ctx context.Context, options *sql.TxOptions) (*sql.Tx, *dialect, error) {
	tx, dialect, err := s.beginOnce(ctx, options)
	if err == nil || IsConflict(err) {
		return tx, dialect, err
	}
	for tries := s.DB.Stats().Idle + 1; err != nil && tries > 0 && ctx.Err() == nil; tries-- {
		tx, dialect, err = s.beginOnce(ctx, options)
	}
	return tx, dialect, err
}

func (s *Store) beginOnce(ctx context.Context, options *sql.TxOptions) (tx *sql.Tx, d *dialect, err error) {
	d = s.dialect.Load()
	if d == nil {
		if d, err = detectDialect(ctx, s.DB); err != nil {
			return nil, nil, err
		}
		s.dialect.Store(d)
	}
	tx, err = s.DB.BeginTx(ctx, options)
	return tx, d, err
}
