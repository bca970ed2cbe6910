package tree

import (
	"context"
	"errors"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/sqlstore"
)

// Transact returns a Guard that makes each visit one transaction of any store
// whose transactions take a function, such as pgx, GORM, ent or bbolt.
//
// Run starts a transaction, and calls visit with a context that derives from ctx
// and in which methods can find the transaction. It commits if visit returns nil,
// and otherwise rolls back and returns that error. Write is false for a visit
// that only reads, which a store may run with no transaction at all.
//
// A conflict starts the visit again. Any other error from the commit of a write
// is operation_outcome_unknown, unless it says that the store rolled back: by its
// SQLSTATE, or because run marks it with wip.NoEffect.
func Transact(run func(ctx context.Context, write bool, visit func(context.Context) error) error, options ...StoreOption) *Guard {
	settings := readStoreOptions(options)
	if run == nil {
		settings.mistake("tree.Transact got no function; pass one that runs visit in a transaction")
	}
	if settings.locking != nil {
		settings.mistake("tree.OwnLocking is an option of tree.SQL; with tree.Transact, take the lock before calling visit")
	}
	g := &guard.Transactions{Store: run, Queue: settings.queue, Conflicts: settings.conflicts}
	g.Database = g
	if g.Queue == nil {
		g.Queue = guard.NewQueue(guard.DefaultTransactions)
	}
	return newGuard(g, settings.err)
}

// A StoreOption adjusts the Guard that [Transact] or [SQL] returns.
type StoreOption func(*storeSettings)

type storeSettings struct {
	conflicts []func(error) bool
	queue     *guard.Queue
	locking   *sqlstore.Locking
	err       error
}

func readStoreOptions(options []StoreOption) *storeSettings {
	settings := new(storeSettings)
	for _, option := range options {
		if option == nil {
			settings.mistake("an option of the Guard is nil; leave it out")
			continue
		}
		option(settings)
	}
	return settings
}

func (s *storeSettings) mistake(text string) { s.err = errors.Join(s.err, errors.New(text)) }

// Conflicts adds a test for errors that mean that the store rolled back, and that
// the visit should start again. Errors with an SQLState method need none, nor do
// those of the drivers that [SQL] knows.
func Conflicts(is func(error) bool) StoreOption {
	return func(s *storeSettings) {
		if is == nil {
			s.mistake("tree.Conflicts got no function; pass one")
		}
		s.conflicts = append(s.conflicts, is)
	}
}

// MaxTransactions sets how many visits may be in the store at once. The others
// queue, and hold no connection. Writes get three quarters of the places, and
// writes to one path a quarter. The default is 32, or for [SQL] the pool's limit
// if it has one.
func MaxTransactions(n int) StoreOption {
	return func(s *storeSettings) {
		if n < 1 {
			s.mistake("tree.MaxTransactions must be at least 1")
		}
		s.queue = guard.NewQueue(n)
	}
}
