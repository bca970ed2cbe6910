package state

import (
	"encoding/binary"
	"hash/maphash"
	"reflect"
	"sync"
)

// fieldBudget is how many bytes of one field, with all that it leads to, are
// compared. It bounds the cost of a validator, and ends a walk round a cycle.
const fieldBudget = 16 << 10

// A walk gathers the bytes that stand for a value's data.
type walk struct {
	data []byte
	// budget is what is left for the field in hand. Whether it runs out depends only
	// on the field's size, and not on the order in which a map is walked.
	budget      int
	ignoreLinks bool
	incomplete  bool // it has met data that cannot be compared
}

// A step adds the data of v to w. V is addressable.
type step func(w *walk, v reflect.Value)

var (
	seed  = maphash.MakeSeed()
	walks = sync.Pool{New: func() any { return new(walk) }}
)

// spend reports whether the budget has room for n more bytes.
func (w *walk) spend(n int) bool {
	w.budget -= n
	return w.budget >= 0
}

func (w *walk) number(n uint64) {
	w.budget -= 8
	w.data = binary.LittleEndian.AppendUint64(w.data, n)
}

func (w *walk) flag(set bool) {
	var n uint64
	if set {
		n = 1
	}
	w.number(n)
}

// addText adds the text with its length, so that it cannot run into the next.
func addText[T string | []byte](w *walk, text T) {
	w.number(uint64(len(text)))
	if w.spend(len(text)) {
		w.data = append(w.data, text...)
	}
}

// fold takes away all that was added after the first n bytes, and returns its hash.
func (w *walk) fold(n int) uint64 {
	sum := maphash.Bytes(seed, w.data[n:])
	w.data = w.data[:n]
	return sum
}

// field adds one field of an Object within a budget of its own, so that a large
// field does not keep the small ones from being compared.
func (w *walk) field(add step, v reflect.Value) {
	start := len(w.data)
	w.budget = fieldBudget
	add(w, v)
	if w.budget < 0 {
		w.data, w.incomplete = w.data[:start], true
		w.number(fieldBudget) // it only stands for "too large"
	}
}
