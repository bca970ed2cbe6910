package guard

import (
	"context"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// LongWait is how long a wait for a lock may take before its holder is to blame.
const LongWait = time.Second

// An rwLock is a read-write lock that can be waited for with a context. Waiters
// are served in order, so neither readers nor writers starve.
type rwLock struct {
	shares  *semaphore.Weighted // a reader takes one, and a writer all
	overdue atomic.Int32        // counts those who have waited for LongWait
}

const allShares = 1 << 30

func newRWLock() *rwLock { return &rwLock{shares: semaphore.NewWeighted(allShares)} }

func sharesFor(write bool) int64 {
	if write {
		return allShares
	}
	return 1
}

// acquire waits until ctx ends, and for at most patience unless that is zero.
func (l *rwLock) acquire(ctx context.Context, write bool, patience time.Duration) error {
	// Acquire asks for ctx.Done, for which a request's context has to make a timer.
	if l.shares.TryAcquire(sharesFor(write)) {
		return nil
	}
	if patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, patience)
		defer cancel()
	}
	overdue := time.AfterFunc(LongWait, func() { l.overdue.Add(1) })
	defer func() {
		if fired := !overdue.Stop(); fired {
			l.overdue.Add(-1)
		}
	}()
	return l.shares.Acquire(ctx, sharesFor(write))
}

func (l *rwLock) release(write bool) { l.shares.Release(sharesFor(write)) }

// run runs body under l. If ctx belongs to one who holds l already, it borrows
// the lock from them, since waiting for it would never end.
func (l *rwLock) run(ctx context.Context, h *Hold, patience time.Duration, body Body) error {
	taken := l
	if lender, _ := ctx.Value(l).(*Loan); lender != nil && lender.Join() {
		defer lender.Leave()
		if h.Write && !lender.write {
			return errUpgrade
		}
		taken = lender.borrowers.Load().turns
	}
	if err := taken.acquire(ctx, h.Write, patience); err != nil {
		return &waitError{cause: err, borrowing: taken != l}
	}
	defer taken.release(h.Write)
	h.loan.start(l, h.Write)
	defer h.loan.End()
	return body.RunGuarded()
}

// KeepsOthersWaiting reports whether someone has waited for h's lock for [LongWait].
// Any goroutine may ask.
func (h *Hold) KeepsOthersWaiting() bool {
	l := h.loan.lock.Load()
	return l != nil && l.overdue.Load() > 0
}

// A waitError says that waiting for a lock was given up.
type waitError struct {
	cause     error
	borrowing bool
}

func (e *waitError) Unwrap() error { return e.cause }

func (e *waitError) Error() string {
	if e.borrowing {
		return "waiting for another Update or View of the same method; inside one of those, pass on the context that its function was given: " + e.cause.Error()
	}
	return "waiting for the lock; inside a method, Update or View, pass on the context that it was given: " + e.cause.Error()
}
