package tree

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// SQL returns a Guard that makes each visit one transaction of db. It suits
// methods whose every effect goes through [Tx]. Transactions are serializable,
// a conflict starts the visit again, and the commit comes after the result is
// encoded. Any error from the method, a domain failure too, rolls back.
func SQL(db *sql.DB, options ...SQLOption) *Guard {
	d := &database{db: db, isolation: sql.LevelSerializable}
	for _, option := range options {
		option(d)
	}
	return &Guard{database: d}
}

// An SQLOption adjusts the Guard that [SQL] returns.
type SQLOption func(*database)

// OwnLocking replaces serializable writes with the application's own locking.
// Each transaction that may write has the given isolation, and calls lock
// first; that must keep out every other that could change what it reads.
func OwnLocking(isolation sql.IsolationLevel, lock func(ctx context.Context, tx *sql.Tx) error) SQLOption {
	return func(d *database) { d.isolation, d.lock = isolation, lock }
}

// Conflicts adds a test for errors that mean that the database rolled back and
// the visit should start again. Those of pgx, lib/pq and modernc.org/sqlite are known.
func Conflicts(is func(error) bool) SQLOption { return func(d *database) { d.conflicts = is } }

type database struct {
	db        *sql.DB
	isolation sql.IsolationLevel
	lock      func(ctx context.Context, tx *sql.Tx) error
	conflicts func(error) bool
}

// errConflict starts a visit again, after a pause.
var errConflict = errors.New("the transaction met another")

var errEnded = errors.New("application code ended the visit's transaction; leave Commit and Rollback to the Host")

func sqlState(err error) string {
	if e, ok := errors.AsType[interface {
		error
		SQLState() string
	}](err); ok {
		return e.SQLState()
	}
	return ""
}

// sqliteCode returns the primary result code of an SQLite error, or 0.
func sqliteCode(err error) int {
	if e, ok := errors.AsType[interface {
		error
		Code() int
	}](err); ok && strings.Contains(fmt.Sprintf("%T", e), "sqlite") {
		return e.Code() & 0xff
	}
	return 0
}

func (d *database) conflict(err error) bool {
	const serializationFailure, deadlock, busy, locked = "40001", "40P01", 5, 6
	state, code := sqlState(err), sqliteCode(err)
	return state == serializationFailure || state == deadlock || code == busy || code == locked ||
		d.conflicts != nil && d.conflicts(err)
}

// rolledBack reports whether a commit's error says that nothing was committed:
// a deferred constraint failed, or an earlier statement had.
func rolledBack(err error) bool {
	const integrityClass, constraint = "23", 19
	return strings.HasPrefix(sqlState(err), integrityClass) || sqliteCode(err) == constraint ||
		strings.Contains(err.Error(), "commit unexpectedly resulted in rollback")
}

// begin tries again as long as it may have met a pooled connection that had
// died, as all have after the database restarts. Nothing has run yet.
func (d *database) begin(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error) {
	tx, err := d.db.BeginTx(ctx, options)
	if err == nil || d.conflict(err) {
		return tx, err
	}
	for tries := d.db.Stats().Idle + 1; err != nil && tries > 0 && ctx.Err() == nil; tries-- {
		tx, err = d.db.BeginTx(ctx, options)
	}
	return tx, err
}

// transact runs fn in a transaction, which it commits only if a write stands.
func (v *Visit) transact(h *hold, write bool, fn func() error) (err error) {
	d, endedHere, committed := h.guard.database, false, false
	defer func() {
		if !committed && !v.effect {
			v.Unwrite()
		}
		if v.opened != nil {
			v.tree.ledger.open(v.opened.id, -1)
			v.opened = nil
		}
		if err != nil && !v.effect && d.conflict(err) {
			err = errConflict
		}
	}()
	options := sql.TxOptions{Isolation: sql.LevelSerializable, ReadOnly: !write}
	if write {
		options.Isolation = d.isolation
	} else if d.lock != nil {
		options.Isolation = sql.LevelRepeatableRead
	}
	if h.tx, err = d.begin(v.ctx, &options); err != nil {
		return fmt.Errorf("beginning a transaction: %w", err)
	}
	defer func() {
		if errors.Is(h.tx.Rollback(), sql.ErrTxDone) && write && !endedHere && v.ctx.Err() == nil {
			v.effect, err = true, errors.Join(errEnded, err)
		}
	}()
	v.hold.Store(h)
	defer v.hold.Store(nil)
	if write && d.lock != nil {
		if err := d.lock(v, h.tx); err != nil {
			return fmt.Errorf("locking: %w", err)
		}
	}
	if err := fn(); err != nil || !v.wrote {
		return err
	}
	if err := v.ctx.Err(); err != nil { // database/sql has rolled back, or is about to
		return err
	}
	v.effect = true
	err = h.tx.Commit()
	if endedHere = !errors.Is(err, sql.ErrTxDone); err != nil {
		v.effect = !d.conflict(err) && !rolledBack(err)
		return fmt.Errorf("committing: %w", err)
	}
	committed = true
	return nil
}

// pause waits a random, growing time before a transaction's next attempt.
func pause(ctx context.Context, attempt int) {
	timer := time.NewTimer(rand.N(time.Millisecond << min(attempt, 6)))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}

// Tx returns the transaction of the visit that ctx belongs to, or nil if its
// mount has no [SQL] Guard. The Host commits it or rolls it back.
func Tx(ctx context.Context) *sql.Tx {
	if v := visitOf(ctx); v != nil {
		if h := v.hold.Load(); h != nil {
			return h.tx
		}
	}
	return nil
}
