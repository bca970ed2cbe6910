package guard

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/wipgo/wipgo/wip"
)

// A Lock is one read-write lock for all the mounts that are given it. Other code
// can take it too.
type Lock struct {
	lock     *rwLock
	patience atomic.Int64 // the time.Duration for which Update and View wait

	// These number the Updates, and are guarded by lock.
	latest     uint64
	everywhere uint64              // the latest that named no path
	named      map[wip.Path]uint64 // the latest that named each path
}

// DefaultPatience serves a Lock until a Host has mounted a value with it.
const DefaultPatience = 30 * time.Second

// maxNamedPaths bounds what a Lock remembers. Past it, an Update counts everywhere.
const maxNamedPaths = 1 << 15

// NewLock returns a Lock that nobody holds.
func NewLock() *Lock {
	l := &Lock{lock: newRWLock()}
	l.SetTimeLimit(DefaultPatience)
	return l
}

// SetTimeLimit makes a Lock [TimeLimited].
func (l *Lock) SetTimeLimit(limit time.Duration) { l.patience.Store(int64(limit)) }

// A TimeLimited Guard is also taken outside requests, and so has to be told the
// Host's time limit.
type TimeLimited interface{ SetTimeLimit(time.Duration) }

// Run implements [Guard].
func (l *Lock) Run(ctx context.Context, h *Hold, body Body) error { return l.lock.run(ctx, h, 0, body) }

// Promises implements [Guard].
func (l *Lock) Promises() Promises { return Promises{Protects: true, Exclusive: true} }

// Domain implements [Guard].
func (l *Lock) Domain() any { return l }

// Updates implements [Guard].
func (l *Lock) Updates(path wip.Path) uint64 {
	latest := l.everywhere
	if len(l.named) == 0 {
		return latest
	}
	for ; path != wip.Root; path = path.Parent() {
		latest = max(latest, l.named[path])
	}
	return max(latest, l.named[wip.Root])
}

// View runs fn with the lock held for reading.
func (l *Lock) View(ctx context.Context, fn func(context.Context) error) error {
	return l.outsideVisit(ctx, false, fn)
}

// Update runs fn with the lock held for writing. It counts as a write at and
// below the paths, or everywhere if there are none.
func (l *Lock) Update(ctx context.Context, fn func(context.Context) error, paths []wip.Path) error {
	for _, path := range paths {
		if err := path.Check(); err != nil {
			return fmt.Errorf("a path given to Update: %w", err)
		}
	}
	return l.outsideVisit(ctx, true, func(ctx context.Context) error {
		l.countUpdate(paths) // first, so that a panic cannot lose it
		return fn(ctx)
	})
}

func (l *Lock) countUpdate(paths []wip.Path) {
	l.latest++
	if len(paths) == 0 || len(l.named)+len(paths) > maxNamedPaths {
		l.everywhere, l.named = l.latest, nil
		return
	}
	if l.named == nil {
		l.named = map[wip.Path]uint64{}
	}
	for _, path := range paths {
		l.named[path] = l.latest
	}
}

// outsideVisit waits no longer than the time limit. A method that passes a fresh
// context waits for itself, and would otherwise hang the Host for good.
func (l *Lock) outsideVisit(ctx context.Context, write bool, fn func(context.Context) error) error {
	h := &Hold{Write: write}
	return l.lock.run(ctx, h, time.Duration(l.patience.Load()), BodyFunc(func() error {
		return fn(context.WithValue(ctx, l.lock, &h.loan))
	}))
}
