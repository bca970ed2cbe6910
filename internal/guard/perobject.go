package guard

import (
	"context"
	"sync"
)

// PerObject returns a Guard that has a read-write lock for each Key.
func PerObject() Guard { return &perObject{locks: table[*rwLock]{create: newRWLock}} }

type perObject struct {
	noUpdates
	locks table[*rwLock]
}

func (p *perObject) Run(ctx context.Context, h *Hold, body Body) error {
	lock := p.locks.use(h.Key)
	defer p.locks.done(h.Key)
	return lock.run(ctx, h, 0, body)
}

func (p *perObject) Promises() Promises { return Promises{Protects: true, PerObject: true} }
func (p *perObject) Domain() any        { return p }

// A table has a value for each Key that is in use, and forgets the others.
type table[T any] struct {
	create func() T

	mu      sync.Mutex
	entries map[Key]*tableEntry[T]
}

type tableEntry[T any] struct {
	value T
	users int
}

// use returns the key's value, which stays the same until done is called.
func (t *table[T]) use(key Key) T {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.entries[key]
	if entry == nil {
		if t.entries == nil {
			t.entries = map[Key]*tableEntry[T]{}
		}
		entry = &tableEntry[T]{value: t.create()}
		t.entries[key] = entry
	}
	entry.users++
	return entry.value
}

func (t *table[T]) done(key Key) {
	t.mu.Lock()
	defer t.mu.Unlock()
	entry := t.entries[key]
	entry.users--
	if entry.users == 0 {
		delete(t.entries, key)
	}
}
