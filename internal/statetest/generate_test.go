package statetest

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// A generator makes random types, and values of them.
type generator struct {
	*rand.Rand
	link *peer // what every link leads to
	// readable keeps to the types that the Host can compare. Without it, few of the
	// larger ones could be.
	readable bool
}

func pick[T any](g *generator, from ...T) T { return from[g.IntN(len(from))] }

func typesOf(values ...any) (types []reflect.Type) {
	for _, value := range values {
		types = append(types, reflect.TypeOf(value).Elem())
	}
	return types
}

// A bulk is text past the size that the Host compares.
type bulk string

var bulkText = strings.Repeat("x", 1<<20)

var (
	scalarTypes  = typesOf(new(int), new(uint8), new(bool), new(string), new(float64), new(complex64))
	byValueTypes = typesOf(new(time.Time), new(netip.Addr), new(big.Int), new(big.Rat))
	// A struct that has a field of one of these types guards itself.
	lockTypes = typesOf(new(sync.Mutex), new(sync.RWMutex), new(*sync.Mutex), new(chan int))
	// These cannot be compared, and say nothing of the fields beside them.
	opaqueTypes = typesOf(new(atomic.Int64), new(sync.Map), new(bulk))

	linkType, funcType, anyType = reflect.TypeFor[*peer](), reflect.TypeFor[func()](), reflect.TypeFor[any]()
)

// typ returns a type that nests at most depth levels.
func (g *generator) typ(depth int) reflect.Type {
	if depth == 0 {
		return g.leafType()
	}
	switch g.IntN(9) {
	case 0:
		return reflect.PointerTo(g.typ(depth - 1))
	case 1:
		return reflect.SliceOf(g.typ(depth - 1))
	case 2:
		return reflect.ArrayOf(2, g.typ(depth-1))
	case 3:
		return reflect.MapOf(pick(g, reflect.TypeFor[string](), reflect.TypeFor[int]()), g.typ(depth-1))
	case 4:
		return anyType
	case 5, 6:
		return g.structType(depth)
	}
	return g.leafType()
}

func (g *generator) leafType() reflect.Type {
	switch n := g.IntN(12); {
	case n < 2:
		return pick(g, byValueTypes...)
	case n == 2:
		return pick(g, linkType, funcType)
	case n == 3 && !g.readable:
		return pick(g, opaqueTypes...)
	}
	return pick(g, scalarTypes...)
}

func (g *generator) structType(depth int) reflect.Type {
	var fields []reflect.StructField
	for i := range 1 + g.IntN(3) {
		f := reflect.StructField{Name: fmt.Sprint("F", i), Type: g.typ(depth - 1)}
		switch n := g.IntN(12); {
		case n < 3 && (!g.readable || isPlain(f.Type)):
			f = unexported(f)
		case n == 3:
			f.Tag = pick[reflect.StructTag](g, `wip:"volatile"`, `wip:"-"`)
		case n == 4 && f.Type.Kind() == reflect.Struct && f.Type.Name() == "":
			f.Anonymous = true
		}
		fields = append(fields, f)
	}
	if g.IntN(8) == 0 {
		lock := unexported(reflect.StructField{Name: "Lock", Type: pick(g, lockTypes...)})
		if g.readable || g.IntN(4) == 0 {
			lock.Tag = `wip:"-"`
		}
		fields = append(fields, lock)
	}
	return reflect.StructOf(fields)
}

func unexported(f reflect.StructField) reflect.StructField {
	f.Name, f.PkgPath = strings.ToLower(f.Name), linkType.Elem().PkgPath()
	return f
}

// data returns a pointer to a random struct.
func (g *generator) data() any { return g.value(g.structType(3)).Addr().Interface() }

// value returns an addressable value of type t.
func (g *generator) value(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	g.fill(v)
	return v
}

func (g *generator) fill(v reflect.Value) {
	switch t := v.Type(); {
	case t == linkType:
		v.Set(reflect.ValueOf(g.link))
	case t == reflect.TypeFor[bulk]():
		v.SetString(bulkText)
	case isLock(t), t == funcType:
	case isLeaf(t):
		for range g.IntN(3) {
			advance(v)
		}
	case t.Kind() == reflect.Struct:
		for i := range t.NumField() {
			g.fill(fieldOf(v, i))
		}
	case t.Kind() == reflect.Array:
		for i := range v.Len() {
			g.fill(v.Index(i))
		}
	default:
		for range pick(g, 0, 1, 2, 2) {
			g.grow(v)
		}
	}
}

// grow gives a slice or a map another item, and a pointer or an interface a value.
func (g *generator) grow(v reflect.Value) {
	switch t := v.Type(); t.Kind() {
	case reflect.Pointer:
		v.Set(g.value(t.Elem()).Addr())
	case reflect.Interface:
		held := g.value(g.structType(1))
		v.Set(pick(g, held, held.Addr(), g.value(pick(g, scalarTypes...))))
	case reflect.Slice:
		v.Set(reflect.Append(v, g.value(t.Elem())))
	case reflect.Map:
		if v.IsNil() {
			v.Set(reflect.MakeMap(t))
		}
		v.SetMapIndex(unusedKey(v), g.value(t.Elem()))
	}
}

func unusedKey(m reflect.Value) reflect.Value {
	key := reflect.New(m.Type().Key()).Elem()
	for m.MapIndex(key).IsValid() {
		advance(key)
	}
	return key
}

// fieldOf returns a field of an addressable struct, for writing even if it is unexported.
func fieldOf(v reflect.Value, i int) reflect.Value {
	return reflect.NewAt(v.Field(i).Type(), v.Field(i).Addr().UnsafePointer()).Elem()
}

// advance gives a leaf another value.
func advance(v reflect.Value) {
	switch leaf := v.Addr().Interface().(type) {
	case *int:
		*leaf++
	case *uint8:
		*leaf++
	case *bool:
		*leaf = !*leaf
	case *string:
		*leaf += "x"
	case *bulk:
		*leaf += "x"
	case *float64:
		*leaf += 0.5
	case *complex64:
		*leaf += 1i
	case *time.Time:
		*leaf = leaf.Add(time.Nanosecond)
	case *netip.Addr:
		if *leaf = leaf.Next(); !leaf.IsValid() {
			*leaf = netip.IPv6Loopback()
		}
	case *big.Int:
		leaf.Sub(leaf, big.NewInt(1))
	case *big.Rat:
		leaf.Add(leaf, big.NewRat(1, 3))
	case *atomic.Int64:
		leaf.Add(1)
	case *sync.Map:
		leaf.Store(new(int), true)
	default:
		panic(fmt.Sprint("no leaf: ", v.Type()))
	}
}
