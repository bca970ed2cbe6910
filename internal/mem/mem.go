// Package mem reads and writes Go values by address. It is the module's only
// use of unsafe. It reaches the unexported fields of wrappers such as mo.Option,
// and lets plans work out offsets once and then skip reflect.Value.
//
// Each part stays only while it saves 5% of some workload. Counted in instructions,
// for 100 values, plain reflection costs this much more:
//
//	plans that pass a reflect.Value   14% to write records, 4% to read them
//	no Pointer                        15% to write times, 26% to write converted values
//	no Box                            110% to write enums, 52% to validate records
//	no Unbox                          59% to write unions
//	no NewItems or At for a map       63% to write a map
//	no At                             56% to write wrappers, 64% for anys, 31% to check sizes
//
// BenchmarkValues in package codec has such workloads.
//
// Every function trusts its caller that an address holds the type named.
package mem

import (
	"reflect"
	"unsafe"
	"weak"
)

// A Ptr is the address of a Go value. It keeps that value alive.
type Ptr struct{ p unsafe.Pointer }

// words is the layout of an empty interface.
type words struct{ typ, data unsafe.Pointer }

func wordsOf(v any) words { return *(*words)(unsafe.Pointer(&v)) }

func (w words) box() any { return *(*any)(unsafe.Pointer(&w)) }

// Target returns the address that pointer, a Go pointer, holds.
func Target(pointer any) Ptr { return Ptr{wordsOf(pointer).data} }

// At returns p as a pointer to T.
func At[T any](p Ptr) *T { return (*T)(p.p) }

// Nil reports whether p points nowhere.
func (p Ptr) Nil() bool { return p.p == nil }

// Add returns the address offset bytes into the value at p.
func (p Ptr) Add(offset uintptr) Ptr { return Ptr{unsafe.Add(p.p, offset)} }

// Deref returns the target of the pointer at p.
func (p Ptr) Deref() Ptr { return *At[Ptr](p) }

// Items returns the first item and the length of the slice at p.
func (p Ptr) Items() (Ptr, int) {
	s := *At[[]struct{}](p)
	return Ptr{unsafe.Pointer(unsafe.SliceData(s))}, len(s)
}

// SetLen sets the length of the slice at p, within its capacity.
func (p Ptr) SetLen(n int) {
	s := At[[]struct{}](p)
	*s = (*s)[:n]
}

// Bytes returns the n bytes at p, which must hold no pointer.
func (p Ptr) Bytes(n uintptr) []byte { return unsafe.Slice((*byte)(p.p), n) }

// Address returns p as a number, which does not keep the value alive.
func (p Ptr) Address() uintptr { return uintptr(p.p) }

// Weak returns a weak pointer to the value at p.
func (p Ptr) Weak() weak.Pointer[byte] { return weak.Make(At[byte](p)) }

// A Type is a reflect.Type with what it takes to pass between addresses and
// interfaces without copying.
type Type struct {
	reflect.Type
	value, pointer unsafe.Pointer // the type words of T and of *T
	boxed          bool           // an interface holds a T by address
}

// TypeOf returns the Type of t.
func TypeOf(t reflect.Type) Type {
	typ := Type{Type: t, pointer: wordsOf(reflect.Zero(reflect.PointerTo(t)).Interface()).typ}
	if t.Kind() != reflect.Interface {
		zero := wordsOf(reflect.Zero(t).Interface())
		typ.value, typ.boxed = zero.typ, zero.data != nil
	}
	return typ
}

// New returns the address of a new zero T.
func (t *Type) New() Ptr { return Ptr{reflect.New(t.Type).UnsafePointer()} }

// Pointer returns p as a *T.
func (t *Type) Pointer(p Ptr) any { return words{t.pointer, p.p}.box() }

// Value returns the T at p, settable.
func (t *Type) Value(p Ptr) reflect.Value { return reflect.ValueOf(t.Pointer(p)).Elem() }

// Box returns the T at p. It may share p's memory, so it is good only while
// that stays unchanged.
func (t *Type) Box(p Ptr) any {
	if t.boxed {
		return words{t.value, p.p}.box()
	}
	return t.Value(p).Interface()
}

// Unbox returns an address from which value, a T, can be read but not changed.
func (t *Type) Unbox(value any) Ptr {
	if t.boxed {
		return Ptr{wordsOf(value).data}
	}
	return t.Copy(value)
}

// Copy returns the address of a new T that equals value.
func (t *Type) Copy(value any) Ptr {
	p := t.New()
	if value != nil {
		t.Value(p).Set(reflect.ValueOf(value))
	}
	return p
}

// NewItems returns the address of the first of n new zero values of T.
func (t *Type) NewItems(n int) Ptr {
	return Ptr{reflect.MakeSlice(reflect.SliceOf(t.Type), n, n).UnsafePointer()}
}

// String returns b as a string without a copy. Nothing may change b afterwards.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
