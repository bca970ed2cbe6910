package engine

import (
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/token"
)

// writeCounters counts the writes through the Host that may have changed one Object.
type writeCounters struct {
	own      writeCounter // made by its own operations
	resolved writeCounter // made by operations that resolved it, or that hold its pointer
	below    writeCounter // made to, or resolving, an Object below it
}

// A writeCounter counts a write when it ends, since one that is refused or rolled
// back does not count. Until then it is open, and a validator that another visit
// reads from the counter must never match: that visit cannot know on which side of
// the write its data lies.
type writeCounter struct {
	count   atomic.Uint64
	open    atomic.Int32
	endedAt atomic.Uint64 // by the Tree's clock, for the latest transaction that counted
}

// noteEnd moves endedAt forward, and never back, whichever of two writes gets here first.
func (c *writeCounter) noteEnd(now uint64) {
	for old := c.endedAt.Load(); old < now && !c.endedAt.CompareAndSwap(old, now); {
		old = c.endedAt.Load()
	}
}

func (c *writeCounters) each() [3]*writeCounter {
	return [...]*writeCounter{&c.own, &c.resolved, &c.below}
}

func (c *writeCounters) anyOpen() bool {
	return c.own.open.Load() > 0 || c.resolved.open.Load() > 0 || c.below.open.Load() > 0
}

// A ledger has the counters of Objects that no pointer identifies, such as rows.
// It keeps only those that were written lately. When it forgets some, every Object
// that it does not hold gets counts that none has had. So a validator may be
// refused without need, and never comes back.
type ledger struct {
	mu            sync.RWMutex
	recent, older map[token.Identity]*writeCounters
	unknown       writeCounters // stands for each Object that it does not hold
}

const (
	ledgerPage = 1 << 15
	// forgetStep is more than the writes to one Object while the ledger holds it.
	forgetStep = 1 << 40
)

// find returns the Object's counters, for reading.
func (l *ledger) find(id token.Identity) *writeCounters {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if counters := l.recent[id]; counters != nil {
		return counters
	}
	if counters := l.older[id]; counters != nil {
		return counters
	}
	return &l.unknown
}

// enter returns the Object's counters, for a write that is about to open them.
func (l *ledger) enter(id token.Identity, now uint64) *writeCounters {
	l.mu.Lock()
	defer l.mu.Unlock()
	if counters := l.recent[id]; counters != nil {
		return counters
	}
	counters := l.older[id]
	if counters == nil {
		// It starts where it stood, so that its validator stays as it is.
		counters = new(writeCounters)
		for i, counter := range counters.each() {
			counter.count.Store(l.unknown.each()[i].count.Load())
			counter.endedAt.Store(l.unknown.each()[i].endedAt.Load())
		}
	}
	if l.recent == nil || len(l.recent) >= ledgerPage {
		l.turnPage(now)
	}
	l.recent[id] = counters
	return counters
}

// turnPage forgets the older page, but for the writes that are still under way.
func (l *ledger) turnPage(now uint64) {
	next := map[token.Identity]*writeCounters{}
	for id, counters := range l.older {
		if counters.anyOpen() {
			next[id] = counters
		}
	}
	if len(l.older) > 0 {
		for _, counter := range l.unknown.each() {
			counter.endedAt.Store(now)
			counter.count.Add(forgetStep)
		}
	}
	l.recent, l.older = next, l.recent
}
