package tree

import (
	"context"
	"database/sql"
	"errors"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/sqlstore"
)

// SQL is [Transact] for database/sql. It suits methods whose every effect goes
// through [Tx]. Transactions are serializable, and the commit comes after the
// result is encoded. Any error from the method, a domain failure too, rolls back.
// All the Guards of one db count as the same Guard.
func SQL(db *sql.DB, options ...StoreOption) *Guard {
	if db == nil {
		return newGuard(nil, errors.New("the Guard's database is nil; pass one that is open"))
	}
	settings := readStoreOptions(options)
	store := &sqlstore.Store{DB: db, Locking: settings.locking}
	g := &guard.Transactions{
		Store: store.Transact, Queue: settings.queue, Database: db,
		Conflicts: append(settings.conflicts, sqlstore.IsConflict),
	}
	if g.Queue == nil {
		g.Queue = sqlstore.QueueOf(db)
	}
	return newGuard(g, settings.err)
}

// OwnLocking replaces [SQL]'s serializable writes with the application's own
// locking. Each transaction that may write has the given isolation, and calls lock
// first; that must keep out every other that could change what it reads.
func OwnLocking(isolation sql.IsolationLevel, lock func(ctx context.Context, tx *sql.Tx) error) StoreOption {
	return func(s *storeSettings) {
		if lock == nil {
			s.mistake("tree.OwnLocking got no function; pass one that takes the lock")
		}
		s.locking = &sqlstore.Locking{Isolation: isolation, Lock: lock}
	}
}

// Tx returns the transaction of the visit that ctx belongs to, or nil if its
// mount has no [SQL] Guard. The Host commits it or rolls it back.
func Tx(ctx context.Context) *sql.Tx { return sqlstore.Tx(ctx) }
