package main

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// maxKeptNames bounds the memory of listings, at about 50 bytes a name.
const maxKeptNames = 1 << 20

// listings keeps the sorted names of large directories between pages. Reading
// and sorting them for every page would make paging quadratic.
//
// A walk uses only a listing that was read after its first page began. Such a
// listing has every file that lasts for the whole walk, however much else has
// changed since.
type listings struct {
	clock    atomic.Uint64 // ticks when a walk begins
	capacity int           // in names

	mu    sync.Mutex
	kept  []listing // the least recently used first
	total int       // of their names
}

type listing struct {
	dir    string
	readAt uint64 // the tick at which reading began
	names  []dirent
	size   int // of the directory, with the names that are not served
}

func newListings(capacity int) *listings {
	l := &listings{capacity: capacity}
	l.clock.Store(uint64(time.Now().UnixNano())) // past the cursors of earlier runs
	return l
}

// get returns the listing of dir, if it was read at the given tick or later.
func (l *listings) get(dir string, since uint64) (listing, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := l.index(dir); i >= 0 && l.kept[i].readAt >= since {
		return l.kept[i], true
	}
	return listing{}, false
}

// put keeps a listing for the next page. One that is larger than the capacity is kept alone.
func (l *listings) put(used listing) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := l.index(used.dir); i >= 0 {
		if l.kept[i].readAt > used.readAt { // the later one serves both walks
			used = l.kept[i]
		}
		l.drop(i)
	}
	for len(l.kept) > 0 && l.total+len(used.names) > l.capacity {
		l.drop(0)
	}
	l.kept = append(l.kept, used)
	l.total += len(used.names)
}

func (l *listings) index(dir string) int {
	return slices.IndexFunc(l.kept, func(k listing) bool { return k.dir == dir })
}

func (l *listings) drop(i int) {
	l.total -= len(l.kept[i].names)
	l.kept = slices.Delete(l.kept, i, i+1)
}
