package tree

import (
	"context"
	"database/sql"
	"errors"
	"sync/atomic"

	"github.com/wipgo/wipgo/wip"
)

// A Guard keeps a visit's preconditions true while its method runs. Pass one to
// Mount; without one, a mount shares the Host's read-write lock. Mounts that are
// given the same Guard can resolve each other's entries.
type Guard struct {
	lock     *lock
	locks    *lockTable
	database *database
}

// MountOption marks a Guard as an option of Mount.
func (*Guard) MountOption() {}

// LockPerObject returns a Guard with a lock for each Object, so that a slow one
// delays no other. It suits files and remote resources. WIPChild and
// WIPIdentity must be safe to call while the value's methods run, unless the
// value keeps a map or a slice: that is locked for the lookup.
func LockPerObject() *Guard { return &Guard{locks: &lockTable{locks: map[lockKey]*sharedLock{}}} }

// NoGuard returns the Guard for services that are already safe for concurrent
// use. The Host reads none of their fields, and their validators cover no state.
func NoGuard() *Guard { return unguarded }

var unguarded = new(Guard)

// A lockKey picks an Object's lock: by its identity or its place in a field, or else by its path.
type lockKey struct {
	id   identity
	path wip.Path
}

// A hold is a Guard while it is taken.
type hold struct {
	guard *Guard
	key   lockKey
	write bool
	tx    *sql.Tx
	lock  *lock
	// users counts the visit and whoever took the lock again through its
	// context. The last to leave releases it.
	users atomic.Int32
}

var errUpgrade = errors.New("the lock is held for reading, so it cannot be taken for writing; do not write from a read-only method or inside View")

// takeLock takes l, or joins the hold that ctx has on it. It returns the hold
// to leave, which is h unless it joined.
func takeLock(ctx context.Context, l *lock, write bool, h *hold) (*hold, error) {
	if outer, _ := ctx.Value(l).(*hold); outer != nil && outer.join() {
		if write && !outer.write {
			outer.leave()
			return nil, errUpgrade
		}
		return outer, nil
	}
	if err := l.acquire(ctx, write); err != nil {
		return nil, err
	}
	h.lock, h.write = l, write
	h.users.Store(1)
	return h, nil
}

func (h *hold) join() bool {
	for n := h.users.Load(); n > 0; n = h.users.Load() {
		if h.users.CompareAndSwap(n, n+1) {
			return true
		}
	}
	return false
}

func (h *hold) leave() {
	if h.users.Add(-1) == 0 {
		h.lock.release(h.write)
	}
}

// Locked runs fn under the Host's own lock. If ctx belongs to a visit or to a
// call of Locked that has the lock, it does not lock again.
func (t *Tree) Locked(ctx context.Context, write bool, fn func(ctx context.Context) error) error {
	h, err := takeLock(ctx, t.guard.lock, write, new(hold))
	if err != nil {
		return err
	}
	defer h.leave()
	return fn(context.WithValue(ctx, t.guard.lock, h))
}

// under runs fn under g. Key matters only to a lock for each Object.
func (v *Visit) under(g *Guard, key lockKey, write bool, fn func() error) error {
	h := &v.firstHold
	if h.guard != nil { // a context that was kept may still read the old one
		h = new(hold)
	}
	h.guard, h.key = g, key
	l := g.lock
	switch {
	case g.database != nil:
		return v.transact(h, write, fn)
	case g.locks != nil:
		l = g.locks.borrow(key)
		defer g.locks.giveBack(key)
	}
	if l != nil {
		taken, err := takeLock(v.ctx, l, write, h)
		if err != nil {
			return err
		}
		defer taken.leave()
	}
	v.hold.Store(h)
	defer v.hold.Store(nil)
	return fn()
}
