package tree

import (
	"context"
	"errors"

	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/mountopt"
	"github.com/wipgo/wipgo/wip"
)

// A Guard keeps a visit's preconditions true while its method runs. Pass one to
// Mount; without one, a mount shares the Host's read-write lock. Mounts that are
// given the same Guard can resolve each other's entries.
type Guard struct {
	sealedOption
	lock *guard.Lock // for Update and View; only OwnLock has one
}

// newGuard returns the option that gives a mount g, or reports the mistake in making it.
func newGuard(g guard.Guard, mistake error) *Guard {
	return &Guard{sealedOption: mountopt.Option(func(s *mountopt.Settings) {
		s.Guard = g
		s.Mistake(mistake)
	})}
}

// OwnLock returns a Guard like the Host's lock, for only the mounts that are
// given it. A slow method of theirs then delays no other mount. Other code takes
// it with [Guard.Update] and [Guard.View].
func OwnLock() *Guard {
	lock := guard.NewLock()
	g := newGuard(lock, nil)
	g.lock = lock
	return g
}

// LockPerObject returns a Guard with a lock for each Object, so that a slow one
// delays no other. It suits files and remote resources.
//
// On the way to an Object the Host takes each ancestor's lock in turn, for
// reading, unless that ancestor has a mutex or a channel of its own.
func LockPerObject() *Guard { return newGuard(guard.PerObject(), nil) }

// NoGuard returns the Guard for services that are already safe for concurrent
// use. The Host reads none of their fields, and their validators cover no state.
func NoGuard() *Guard { return newGuard(guard.None, nil) }

var errNoLock = errors.New("only the Guard that tree.OwnLock returns has Update and View")

// Update is Host.Update for the Guard that [OwnLock] returns.
func (g *Guard) Update(ctx context.Context, fn func(ctx context.Context) error, paths ...wip.Path) error {
	if g.lock == nil {
		return errNoLock
	}
	return g.lock.Update(ctx, fn, paths)
}

// View is Host.View for the Guard that [OwnLock] returns.
func (g *Guard) View(ctx context.Context, fn func(ctx context.Context) error) error {
	if g.lock == nil {
		return errNoLock
	}
	return g.lock.View(ctx, fn)
}
