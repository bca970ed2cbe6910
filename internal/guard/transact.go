package guard

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/wipgo/wipgo/internal/fault"
)

// A Store runs visit in a transaction. It commits if visit returns nil, and
// otherwise rolls back.
type Store func(ctx context.Context, write bool, visit func(context.Context) error) error

// Transactions is the Guard that makes each visit one transaction of a Store.
//
// A Store whose commit failed says that it rolled back with an error that has an
// SQLSTATE for that, or with wip.NoEffect. One that cannot vouch for its rollback
// returns an [UnsureError].
type Transactions struct {
	noUpdates
	Store Store
	Queue *Queue
	// Database is the Domain. It must be comparable.
	Database any
	// Conflicts are further tests for errors after which to start again.
	Conflicts []func(error) bool
}

// Promises implements [Guard].
func (t *Transactions) Promises() Promises { return Promises{Protects: true, Atomic: true} }

// Domain implements [Guard].
func (t *Transactions) Domain() any { return t.Database }

// Run implements [Guard].
func (t *Transactions) Run(ctx context.Context, h *Hold, body Body) error {
	if h.Conflicts > 0 {
		pause(ctx, h.Conflicts)
	}
	return t.Queue.run(ctx, h, func(ctx context.Context) error {
		visited, bodyErr := false, error(nil)
		// The Store's own panic may come after its commit, so it is judged as its error is.
		storeErr := fault.Protect(func() error {
			return t.Store(ctx, h.Write, func(ctx context.Context) error {
				h.store.Store(&ctx)
				// As an error, a panic is rolled back even by a Store that defers nothing.
				visited, bodyErr = true, fault.Protect(body.RunGuarded)
				return bodyErr
			})
		})
		return t.outcome(h, visited, bodyErr, storeErr)
	})
}

var (
	errNotVisited = errors.New("the function given to tree.Transact returned nil without calling visit")
	errIgnored    = errors.New("the function given to tree.Transact returned nil though visit failed, so it may have committed; return visit's error")
)

// outcome says what became of a transaction, from what the Body and the Store returned.
func (t *Transactions) outcome(h *Hold, visited bool, bodyErr, storeErr error) error {
	_, unsure := errors.AsType[*UnsureError](storeErr)
	switch {
	case storeErr == nil && !visited:
		return errNotVisited
	case storeErr == nil && bodyErr != nil && h.Wrote:
		return &UnsureError{errors.Join(errIgnored, bodyErr)}
	case storeErr == nil:
		return bodyErr
	case unsure && h.Wrote:
		return storeErr
	case t.isConflict(storeErr) || t.isConflict(bodyErr):
		return ErrConflict
	case bodyErr != nil: // even if the rollback failed, nothing was committed
		return bodyErr
	case !visited:
		return fmt.Errorf("beginning a transaction: %w", storeErr)
	case h.Wrote && !saysRolledBack(storeErr):
		return &UnsureError{fmt.Errorf("committing: %w", storeErr)}
	}
	return fmt.Errorf("committing: %w", storeErr)
}

// SQLState returns the SQLSTATE of an error of pgx or lib/pq, or "".
func SQLState(err error) string {
	type coded interface {
		error
		SQLState() string
	}
	if e, ok := errors.AsType[coded](err); ok {
		return e.SQLState()
	}
	return ""
}

func (t *Transactions) isConflict(err error) bool {
	const serializationFailure, deadlock = "40001", "40P01"
	if err == nil {
		return false
	}
	state := SQLState(err)
	return state == serializationFailure || state == deadlock ||
		slices.ContainsFunc(t.Conflicts, func(is func(error) bool) bool { return is(err) })
}

// saysRolledBack reports whether a commit's error says that nothing was committed.
func saysRolledBack(err error) bool {
	const (
		deferredConstraint = "23" // a class of SQLSTATEs
		// pgx gives this text, and no code, if an earlier statement had failed.
		failedEarlier = "commit unexpectedly resulted in rollback"
	)
	return strings.HasPrefix(SQLState(err), deferredConstraint) || strings.Contains(err.Error(), failedEarlier) ||
		fault.Refusal(err, nil) != nil
}

// pause waits a random time that grows with the conflicts, so that replicas do
// not meet again.
func pause(ctx context.Context, conflicts int) {
	const maxDoublings = 6
	timer := time.NewTimer(rand.N(time.Millisecond << min(conflicts-1, maxDoublings)))
	defer timer.Stop()
	select {
	case <-timer.C:
	case <-ctx.Done():
	}
}
