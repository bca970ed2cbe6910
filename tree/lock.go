package tree

import (
	"container/list"
	"context"
	"sync"
	"sync/atomic"
)

// A lock is a read-write lock that can be waited for with a context. Waiters
// are served in order, so neither readers nor writers starve.
type lock struct {
	state atomic.Int32 // the number of readers, and the bits below
	mu    sync.Mutex
	queue list.List // of *waiter; the bit contended is set while it is not empty
}

const (
	written   = 1 << 29
	contended = 1 << 30
	// spins is how long to watch a taken lock before sleeping. Most visits end
	// sooner than a goroutine can be put to sleep and woken.
	spins = 1000
)

type waiter struct {
	write bool
	ready chan struct{}
}

func share(write bool) int32 {
	if write {
		return written
	}
	return 1
}

func admits(state int32, write bool) bool {
	return state&written == 0 && (!write || state&^contended == 0)
}

func (l *lock) acquire(ctx context.Context, write bool) error {
	for range spins {
		state := l.state.Load()
		if state&contended != 0 {
			break
		}
		if admits(state, write) && l.state.CompareAndSwap(state, state+share(write)) {
			return nil
		}
	}
	w := &waiter{write: write, ready: make(chan struct{})}
	l.mu.Lock()
	l.state.Or(contended)
	place := l.queue.PushBack(w)
	l.grant()
	l.mu.Unlock()
	select {
	case <-w.ready:
		return nil
	case <-ctx.Done():
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case <-w.ready:
		l.state.Add(-share(write))
	default:
		l.queue.Remove(place)
	}
	l.grant()
	return ctx.Err()
}

func (l *lock) release(write bool) {
	if l.state.Add(-share(write))&contended != 0 {
		l.mu.Lock()
		l.grant()
		l.mu.Unlock()
	}
}

// grant needs l.mu. While contended is set, nothing else takes the lock.
func (l *lock) grant() {
	for first := l.queue.Front(); first != nil; first = l.queue.Front() {
		w := first.Value.(*waiter)
		if !admits(l.state.Load(), w.write) {
			return
		}
		l.state.Add(share(w.write))
		l.queue.Remove(first)
		close(w.ready)
	}
	l.state.And(^contended)
}

// A lockTable has a lock for each key that is in use.
type lockTable struct {
	mu    sync.Mutex
	locks map[lockKey]*sharedLock
}

type sharedLock struct {
	lock
	users int
}

// borrow returns the key's lock, which stays the same until it is given back.
func (t *lockTable) borrow(key lockKey) *lock {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.locks[key]
	if l == nil {
		l = new(sharedLock)
		t.locks[key] = l
	}
	l.users++
	return &l.lock
}

func (t *lockTable) giveBack(key lockKey) {
	t.mu.Lock()
	defer t.mu.Unlock()
	l := t.locks[key]
	if l.users--; l.users == 0 {
		delete(t.locks, key)
	}
}
