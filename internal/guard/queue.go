package guard

import (
	"context"

	"golang.org/x/sync/semaphore"
)

// DefaultTransactions is how many visits a Queue lets in at once, unless it is
// told otherwise. Three replicas then stay within PostgreSQL's default of 100
// connections.
const DefaultTransactions = 32

// A Queue makes visits wait before they take a connection from a store.
//
// Writes get three quarters of the places, so that reads go on while writes wait
// for a row that is locked. Writes to one path get a quarter, so that writes to
// other rows go on too.
type Queue struct {
	all, writes *semaphore.Weighted
	byPath      table[*semaphore.Weighted]
	perPath     int64
}

// NewQueue returns a Queue that lets size visits in at once.
func NewQueue(size int) *Queue {
	q := &Queue{
		all:     semaphore.NewWeighted(int64(size)),
		writes:  semaphore.NewWeighted(max(1, int64(size)*3/4)),
		perPath: max(1, int64(size)/4),
	}
	q.byPath.create = func() *semaphore.Weighted { return semaphore.NewWeighted(q.perPath) }
	return q
}

// run waits for h's turn, and calls fn with a context that says so.
func (q *Queue) run(ctx context.Context, h *Hold, fn func(context.Context) error) error {
	if ctx.Value(q) != nil {
		// A method is calling its own Host, and would wait for the place that it has.
		return fn(ctx)
	}
	if h.Write {
		places := int64(1)
		if h.Conflicts > 0 {
			// Writes that have met take turns, rather than meet again.
			places = q.perPath
		}
		samePath := q.byPath.use(h.Key)
		defer q.byPath.done(h.Key)
		if err := take(ctx, samePath, places); err != nil {
			return err
		}
		defer samePath.Release(places)
		if err := take(ctx, q.writes, 1); err != nil {
			return err
		}
		defer q.writes.Release(1)
	}
	if err := take(ctx, q.all, 1); err != nil {
		return err
	}
	defer q.all.Release(1)
	return fn(context.WithValue(ctx, q, h))
}

// take asks for ctx.Done only if it has to wait.
func take(ctx context.Context, places *semaphore.Weighted, n int64) error {
	if places.TryAcquire(n) {
		return nil
	}
	return places.Acquire(ctx, n)
}
