package codec

import (
	"encoding/binary"
	"hash/maphash"
	"reflect"
	"sync"

	"github.com/wipgo/wipgo/internal/mem"
)

// A stateFunc feeds the plain data at p to h.
type stateFunc func(h *hasher, p mem.Ptr)

// A hasher gathers small pieces and hashes them in runs.
type hasher struct {
	run  []byte
	open map[uintptr]bool // the values of recursive types that it is inside
}

const maxRun = 4096

var (
	stateSeed = maphash.MakeSeed()
	hashers   = sync.Pool{New: func() any { return new(hasher) }}
)

func newHasher() *hasher { return hashers.Get().(*hasher) }

func (h *hasher) number(n uint64) { h.run = binary.LittleEndian.AppendUint64(h.run, n) }

func (h *hasher) bytes(b []byte) {
	if len(b) > maxRun {
		h.number(maphash.Bytes(stateSeed, b))
	} else {
		h.run = append(h.run, b...)
	}
}

// text feeds a string's length and its bytes. A short one goes in as two words
// that may overlap, which the length makes unambiguous.
func (h *hasher) text(s string) {
	le, n := binary.LittleEndian, len(s)
	switch {
	case n > maxRun:
		h.run = le.AppendUint64(append(h.run, 0xff), maphash.String(stateSeed, s))
	case n > 16:
		h.run = append(le.AppendUint16(append(h.run, 0xfe), uint16(n)), s...)
	case n >= 8:
		h.run = le.AppendUint64(le.AppendUint64(append(h.run, byte(n)), le.Uint64([]byte(s[:8]))), le.Uint64([]byte(s[n-8:])))
	case n >= 4:
		h.run = le.AppendUint32(le.AppendUint32(append(h.run, byte(n)), le.Uint32([]byte(s[:4]))), le.Uint32([]byte(s[n-4:])))
	case n > 0:
		h.run = append(h.run, byte(n), s[0], s[n/2], s[n-1])
	default:
		h.run = append(h.run, 0)
	}
}

// fold replaces all that was fed after the first n bytes with its hash.
func (h *hasher) fold(n int) uint64 {
	sum := maphash.Bytes(stateSeed, h.run[n:])
	h.run = h.run[:n]
	return sum
}

func (h *hasher) finish() uint64 {
	sum := h.fold(0)
	hashers.Put(h)
	return sum
}

type fieldID struct {
	owner reflect.Type
	name  string
}

// A stateCompiler finds the plain data in a type: all that is not a child, an
// interface, a pointer to a record, or part of a struct that guards itself.
type stateCompiler struct {
	children map[fieldID]bool
	done     map[reflect.Type]*stateFunc // nil while the type is being compiled
}

// guardsItself reports whether t is or has a lock, an atomic or a channel.
// Code that the Host knows nothing of may then change it at any time.
func guardsItself(t reflect.Type, outer map[reflect.Type]bool) bool {
	if isLock(t) || t.Kind() == reflect.Chan {
		return true
	}
	if t.Kind() != reflect.Struct || outer[t] {
		return false
	}
	if outer == nil {
		outer = map[reflect.Type]bool{}
	}
	outer[t] = true
	for f := range t.Fields() {
		if isLock(f.Type) || f.Type.Kind() == reflect.Chan || f.Anonymous && guardsItself(Pointee(f.Type), outer) {
			return true
		}
	}
	return false
}

func (c *stateCompiler) compile(t reflect.Type) stateFunc {
	switch f, seen := c.done[t]; {
	case seen && f != nil:
		return *f
	case seen:
		return c.recursive(t)
	}
	c.done[t] = nil
	f := c.build(t)
	c.done[t] = &f
	return f
}

// recursive serves a type inside itself, whose values may form a cycle.
func (c *stateCompiler) recursive(t reflect.Type) stateFunc {
	return func(h *hasher, p mem.Ptr) {
		at := p.Address()
		if t.Kind() == reflect.Map {
			at = p.Deref().Address()
		}
		if f := *c.done[t]; f != nil && !h.open[at] {
			if h.open == nil {
				h.open = map[uintptr]bool{}
			}
			h.open[at] = true
			f(h, p)
			delete(h.open, at)
		}
	}
}

// flat reports whether t is nothing but bytes that all count.
func flat(t reflect.Type) bool {
	return t.Kind() >= reflect.Bool && t.Kind() <= reflect.Complex128 || t.Kind() == reflect.Array && flat(t.Elem())
}

func (c *stateCompiler) build(t reflect.Type) stateFunc {
	switch size := t.Size(); {
	case !flat(t):
	case size == 1:
		return func(h *hasher, p mem.Ptr) { h.run = append(h.run, *mem.At[byte](p)) }
	case size == 8:
		return func(h *hasher, p mem.Ptr) { h.number(binary.LittleEndian.Uint64(p.Bytes(8))) }
	default:
		return func(h *hasher, p mem.Ptr) { h.bytes(p.Bytes(size)) }
	}
	switch t.Kind() {
	case reflect.String:
		return func(h *hasher, p mem.Ptr) { h.text(*mem.At[string](p)) }
	case reflect.Pointer:
		if (*Catalog)(nil).isRecord(t.Elem()) {
			return nil
		}
		return pointerState(c.compile(t.Elem()))
	case reflect.Slice, reflect.Array:
		return c.list(t)
	case reflect.Map:
		return c.mapping(t)
	case reflect.Struct:
		return c.record(t)
	}
	return nil
}

func pointerState(elem stateFunc) stateFunc {
	if elem == nil {
		return nil
	}
	return func(h *hasher, p mem.Ptr) {
		if p = p.Deref(); p.Nil() {
			h.run = append(h.run, 0)
			return
		}
		h.run = append(h.run, 1)
		elem(h, p)
	}
}

func (c *stateCompiler) list(t reflect.Type) stateFunc {
	elem, span, size, whole := c.compile(t.Elem()), items(t), t.Elem().Size(), flat(t.Elem())
	if elem == nil {
		return nil
	}
	return func(h *hasher, p mem.Ptr) {
		first, n := span(p)
		if h.number(uint64(n)); whole {
			h.bytes(first.Bytes(uintptr(n) * size))
			return
		}
		start := len(h.run)
		for i := range uintptr(n) {
			if elem(h, first.Add(i*size)); len(h.run)-start > maxRun {
				h.number(h.fold(start))
			}
		}
	}
}

func (c *stateCompiler) mapping(t reflect.Type) stateFunc {
	key, elem := c.compile(t.Key()), c.compile(t.Elem())
	if t.Elem().Size() == 0 { // a set is its keys
		elem = func(*hasher, mem.Ptr) {}
	}
	if key == nil || elem == nil {
		return nil
	}
	typ, keyType, elemType := mem.TypeOf(t), mem.TypeOf(t.Key()), mem.TypeOf(t.Elem())
	return func(h *hasher, p mem.Ptr) {
		var sum uint64 // a sum does not depend on the order
		if m := typ.Value(p); m.Len() > 0 {
			k, v := keyType.New(), elemType.New()
			keyValue, elemValue := keyType.Value(k), elemType.Value(v)
			for iter, start := m.MapRange(), len(h.run); iter.Next(); {
				keyValue.SetIterKey(iter)
				elemValue.SetIterValue(iter)
				key(h, k)
				elem(h, v)
				sum += h.fold(start)
			}
		}
		h.number(sum)
	}
}

func (c *stateCompiler) record(t reflect.Type) stateFunc {
	if guardsItself(t, nil) {
		return nil
	}
	type part struct {
		offset uintptr
		state  stateFunc
	}
	var parts []part
	for f := range t.Fields() {
		if m := (member{StructField: f}); m.isChild() || c.children[fieldID{t, f.Name}] || f.Name == "_" {
			continue
		}
		if state := c.compile(f.Type); state != nil {
			parts = append(parts, part{f.Offset, state})
		}
	}
	if len(parts) == 0 {
		return nil
	}
	return func(h *hasher, p mem.Ptr) {
		for _, part := range parts {
			part.state(h, p.Add(part.offset))
		}
	}
}
