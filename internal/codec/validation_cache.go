package codec

import (
	"reflect"
	"slices"
	"sync/atomic"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/rules"
)

// A sizeCache remembers the small sizes that a Validator has accepted, for rules whose
// verdict depends on nothing else. A value of any other size is judged each time.
type sizeCache struct {
	size     func(p mem.Ptr) int64
	accepted [4]atomic.Uint64 // a bit for each size from 0
}

// sizeCacheFor returns nil if one of the rules looks at more than a size, or held has none.
func (v *validation) sizeCacheFor(held *plan, list []string) *sizeCache {
	needsValue := func(rule string) bool { return !rules.IsDirective(rule) && !v.validator.BySize(rule) }
	if v.validator.BySize == nil || slices.ContainsFunc(list, needsValue) {
		return nil
	}
	typ := &held.typ
	switch zero := reflect.Zero(typ.Type); {
	case typ.NumMethod() > 0 || reflect.PointerTo(typ.Type).NumMethod() > 0: // it may stand for another value
		return nil
	case typ.Kind() == reflect.String:
		return &sizeCache{size: func(p mem.Ptr) int64 {
			text := *mem.At[string](p)
			return int64(utf8.RuneCountInString(text[:min(len(text), 256*utf8.UTFMax)]))
		}}
	case typ.Kind() == reflect.Int:
		return &sizeCache{size: func(p mem.Ptr) int64 { return int64(*mem.At[int](p)) }}
	case zero.CanInt():
		return &sizeCache{size: func(p mem.Ptr) int64 { return typ.Value(p).Int() }}
	case zero.CanUint():
		return &sizeCache{size: func(p mem.Ptr) int64 { return int64(typ.Value(p).Uint()) }}
	case typ.Kind() == reflect.Slice:
		return &sizeCache{size: func(p mem.Ptr) int64 {
			_, n := p.Items()
			return int64(n) - 1 // nil and empty differ, so neither is remembered
		}}
	}
	return nil
}

// slot returns the word and the bit that keep the verdict on the value at p. The
// word is nil if none does.
func (c *sizeCache) slot(p mem.Ptr) (*atomic.Uint64, uint64) {
	if c != nil {
		if size := uint64(c.size(p)); size/64 < uint64(len(c.accepted)) {
			return &c.accepted[size/64], 1 << (size % 64)
		}
	}
	return nil, 0
}
