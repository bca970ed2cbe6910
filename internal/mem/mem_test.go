package mem_test

import (
	"fmt"
	"io"
	"reflect"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/mem"
)

// passes checks every way between a T's address and an interface. They rest on
// how the runtime lays out interfaces, which differs with T's shape.
func passes[T any](t *testing.T, value T) {
	t.Run(fmt.Sprintf("%T", &value), func(t *testing.T) {
		typ, p := mem.TypeOf(reflect.TypeFor[T]()), mem.Target(&value)
		assert.Same(t, &value, mem.At[T](p))
		assert.Same(t, &value, typ.Pointer(p))
		assert.Equal(t, any(value), typ.Box(p))
		assert.Equal(t, value, *mem.At[T](typ.Unbox(value)))

		duplicate, made := typ.Copy(value), typ.New()
		assert.Zero(t, *mem.At[T](made))
		typ.Value(made).Set(typ.Value(p))
		want := value
		typ.Value(p).SetZero()
		runtime.GC()
		assert.Equal(t, want, *mem.At[T](duplicate))
		assert.Equal(t, want, *mem.At[T](made))
	})
}

func TestValuesOfEveryShapePassBetweenAddressesAndInterfaces(t *testing.T) {
	type padded struct {
		_ struct{}
		P *int
	}
	passes(t, uint8(7))
	passes(t, "text")
	passes(t, []int{1})
	passes(t, struct{}{})
	passes(t, [0]*int{})
	passes(t, [2048]byte{2047: 1})
	passes(t, new(1))
	passes(t, (*int)(nil))
	passes(t, map[string]int{"a": 1})
	passes(t, struct{ P *int }{new(1)})
	passes(t, padded{P: new(1)})
	passes(t, [1]*int{new(1)})
	passes(t, [2]*int{new(1), new(2)})
	passes[any](t, 1)
	passes[any](t, nil)
	passes(t, io.EOF)
}

func TestOffsetsReachUnexportedFieldsAndItems(t *testing.T) {
	value := struct {
		flag  bool
		next  *int
		words []string
	}{true, new(7), []string{"a", "b", "c"}}
	typ, p := reflect.TypeOf(value), mem.Target(&value)
	assert.Equal(t, []byte{1}, p.Bytes(1))
	assert.Same(t, value.next, mem.At[int](p.Add(typ.Field(1).Offset).Deref()))

	words := p.Add(typ.Field(2).Offset)
	first, n := words.Items()
	assert.Equal(t, 3, n)
	assert.Equal(t, "c", *mem.At[string](first.Add(2 * reflect.TypeFor[string]().Size())))
	words.SetLen(1)
	assert.Equal(t, []string{"a"}, value.words)
	assert.Panics(t, func() { words.SetLen(4) })
}

func TestAPtrKeepsItsValueAliveAndAWeakOneDoesNot(t *testing.T) {
	typ := mem.TypeOf(reflect.TypeFor[*[64]int]())
	last := typ.NewItems(3).Add(2 * typ.Size())
	*mem.At[*[64]int](last) = &[64]int{7}
	weak := last.Deref().Weak()
	runtime.GC()
	assert.True(t, weak.Value() != nil)
	assert.Equal(t, 7, mem.At[[64]int](last.Deref())[0])

	typ.Value(last).SetZero()
	runtime.GC()
	assert.True(t, weak.Value() == nil)
	assert.True(t, last.Deref().Nil())
}
