package children

import (
	"hash/maphash"
	"reflect"
	"sync"
)

const (
	// shortList is the length up to which a scan is as fast as a hint.
	shortList = 64
	// scansBeforeIndex is how many scans of a list cost about as much as indexing it.
	scansBeforeIndex = 16
)

// hints remembers where the items of long slices were found, so that a call on
// the last of a million costs no more than one on the first. The application may
// change a slice at any time, so a hint is checked before it is used, and a name
// that is absent still takes a scan.
type hints struct {
	mu sync.Mutex
	// lists has room for a few holders of the field. A newer one displaces an older.
	lists [16]listHints
}

type listHints struct {
	address uintptr        // of the field
	places  map[uint64]int // by the hash of a name, so that no name is kept alive
	scans   int            // since it was last indexed
}

var hintSeed = maphash.MakeSeed()

// find returns the index of the item that isWanted accepts, or -1.
func (h *hints) find(list reflect.Value, name string, isWanted func(i int) bool, nameOf func(i int) string) int {
	if list.Len() <= shortList {
		return scan(list, isWanted)
	}
	address, hash := list.Addr().Pointer(), maphash.String(hintSeed, name)
	if i, known := h.lookUp(address, hash); known && i < list.Len() && isWanted(i) {
		return i
	}
	i := scan(list, isWanted)
	if i >= 0 && h.remember(address, hash, i) {
		places := make(map[uint64]int, list.Len())
		for j := list.Len() - 1; j >= 0; j-- { // of two items with one name, the first wins
			places[maphash.String(hintSeed, nameOf(j))] = j
		}
		h.replace(address, places)
	}
	return i
}

func scan(list reflect.Value, isWanted func(i int) bool) int {
	for i := range list.Len() {
		if isWanted(i) {
			return i
		}
	}
	return -1
}

// slot needs h.mu.
func (h *hints) slot(address uintptr) *listHints {
	return &h.lists[maphash.Comparable(hintSeed, address)%uint64(len(h.lists))]
}

func (h *hints) lookUp(address uintptr, hash uint64) (int, bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	slot := h.slot(address)
	i, known := slot.places[hash]
	return i, known && slot.address == address
}

// remember notes what a scan found, and reports whether it is time to index the list.
func (h *hints) remember(address uintptr, hash uint64, i int) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	slot := h.slot(address)
	if slot.address != address {
		*slot = listHints{address: address, places: map[uint64]int{}}
	}
	slot.places[hash] = i
	slot.scans++
	return slot.scans%scansBeforeIndex == 0
}

func (h *hints) replace(address uintptr, places map[uint64]int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	*h.slot(address) = listHints{address: address, places: places}
}
