package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/wip"
)

// rollbackTimeout bounds the wait for a database that has stopped answering.
const rollbackTimeout = 5 * time.Second

// write runs a visit that may write. Any error but a [guard.UnsureError], or an
// unexplained one from the commit, promises that nothing was left behind.
func (s *Store) write(ctx context.Context, visit func(context.Context) error) error {
	options := sql.TxOptions{Isolation: sql.LevelSerializable}
	if s.Locking != nil {
		options.Isolation = s.Locking.Isolation
	}
	// When a transaction's context ends, database/sql rolls back and tells nobody
	// how that went. So it gets a context of its own, which follows ctx only
	// during the begin and the commit.
	txCtx, abort := context.WithCancel(context.WithoutCancel(ctx))
	defer abort()
	stop := context.AfterFunc(ctx, abort)
	tx, dialect, err := s.begin(txCtx, &options)
	stop()
	if err != nil {
		return err
	}
	rollback := sync.OnceValue(func() error {
		timeout := time.AfterFunc(rollbackTimeout, abort)
		defer timeout.Stop()
		return tx.Rollback()
	})

	// A method that outstays its context must not keep its locks.
	stop = context.AfterFunc(ctx, func() { _ = rollback() })
	err = s.lockAndVisit(withTx(ctx, tx), tx, dialect, visit)
	stop()
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return undo(ctx, tx, dialect, rollback, err)
	}

	if err := execute(ctx, tx, dialect.beforeCommit); err != nil {
		_ = rollback()
		return unsure(err, nil)
	}
	stop = context.AfterFunc(ctx, abort)
	defer stop()
	return commit(tx)
}

func (s *Store) lockAndVisit(ctx context.Context, tx *sql.Tx, d *dialect, visit func(context.Context) error) error {
	if err := execute(ctx, tx, d.afterBegin); err != nil {
		return err
	}
	if s.Locking != nil {
		if err := s.Locking.Lock(ctx, tx); err != nil {
			return fmt.Errorf("locking: %w", err)
		}
	}
	return visit(ctx)
}

// undo rolls back after a visit has failed with cause. It returns cause, unless
// something may have been left behind.
func undo(ctx context.Context, tx *sql.Tx, d *dialect, rollback func() error, cause error) error {
	if hold := guard.HoldOf(ctx); hold != nil && !hold.Wrote { // no method has run
		_ = rollback()
		return cause
	}
	var doubt error
	if d.checkUndoable != nil {
		doubt = d.checkUndoable(ctx, tx, cause)
	}
	err := rollback()
	if errors.Is(err, sql.ErrTxDone) || d.rollbackMustSucceed {
		doubt = errors.Join(doubt, err)
	}
	if doubt != nil {
		return unsure(doubt, cause)
	}
	return cause
}

// execute runs a dialect's statement, if it has one.
func execute(ctx context.Context, tx *sql.Tx, statement string) error {
	if statement == "" {
		return nil
	}
	_, err := tx.ExecContext(ctx, statement)
	return err
}

func commit(tx *sql.Tx) error {
	err := tx.Commit()
	switch {
	case err == nil:
		return nil
	case errors.Is(err, sql.ErrTxDone):
		return unsure(err, nil)
	case commitRolledBack(err):
		return wip.NoEffect(err)
	}
	return err
}

var errEnded = errors.New("the transaction may have ended before the Host ended it; " +
	"a method must not commit or roll back, by itself or through a statement, and must return a statement's error")

func unsure(doubt, cause error) error {
	return &guard.UnsureError{Cause: errors.Join(errEnded, doubt, cause)}
}
