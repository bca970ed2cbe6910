package codec

import (
	"reflect"
	"sync/atomic"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/mem"
)

// verdicts remembers the small sizes that a Judge has accepted, for rules whose
// verdict depends on nothing else. A value of any other size is judged each time.
type verdicts struct {
	size     func(p mem.Ptr) int64
	accepted [4]atomic.Uint64 // a bit for each size from 0
}

// newVerdicts returns nil for a type that has no size.
func newVerdicts(typ *mem.Type) *verdicts {
	switch zero := reflect.Zero(typ.Type); {
	case typ.NumMethod() > 0 || reflect.PointerTo(typ.Type).NumMethod() > 0: // it may stand for another value
		return nil
	case typ.Kind() == reflect.String:
		return &verdicts{size: func(p mem.Ptr) int64 {
			text := *mem.At[string](p)
			return int64(utf8.RuneCountInString(text[:min(len(text), 256*utf8.UTFMax)]))
		}}
	case typ.Kind() == reflect.Int:
		return &verdicts{size: func(p mem.Ptr) int64 { return int64(*mem.At[int](p)) }}
	case zero.CanInt():
		return &verdicts{size: func(p mem.Ptr) int64 { return typ.Value(p).Int() }}
	case zero.CanUint():
		return &verdicts{size: func(p mem.Ptr) int64 { return int64(typ.Value(p).Uint()) }}
	case typ.Kind() == reflect.Slice:
		return &verdicts{size: func(p mem.Ptr) int64 {
			_, n := p.Items()
			return int64(n) - 1 // nil and empty differ, so neither is remembered
		}}
	}
	return nil
}

// of returns the word and the bit that keep the verdict on the value at p. The
// word is nil if none does.
func (v *verdicts) of(p mem.Ptr) (*atomic.Uint64, uint64) {
	if v != nil {
		if size := uint64(v.size(p)); size/64 < uint64(len(v.accepted)) {
			return &v.accepted[size/64], 1 << (size % 64)
		}
	}
	return nil, 0
}
