package state

import (
	"hash/maphash"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/wipgo/wipgo/internal/cast"
)

// A plan says how values of one type are compared. The zero plan is for a type
// that is no state, such as a function.
type plan struct {
	add        step
	unreadable bool // the Host must not read such a value, so it has no step
}

var unreadable = plan{unreadable: true}

// step returns what to do with a value inside another, which may well be absent.
func (p plan) step() step {
	switch {
	case p.unreadable:
		return func(w *walk, _ reflect.Value) { w.incomplete = true }
	case p.add == nil:
		return func(*walk, reflect.Value) {}
	}
	return p.add
}

type compiler struct {
	*Comparer
	plans map[reflect.Type]*plan // of the types that are being compiled
}

func (c *Comparer) newCompiler() *compiler { return &compiler{c, map[reflect.Type]*plan{}} }

// isOrdinaryStruct reports whether t is a struct that is compared field by field.
func isOrdinaryStruct(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && !isConcurrent(t) && !isLock(t) && OwnLock(t) == "" && byValueStep(t) == nil
}

func (c *compiler) compile(t reflect.Type) plan {
	if known := c.plans[t]; known != nil {
		// The type may contain itself, and then its plan is not ready before the walk.
		return plan{add: func(w *walk, v reflect.Value) { known.step()(w, v) }}
	}
	p := new(plan)
	c.plans[t] = p
	*p = c.build(t)
	delete(c.plans, t)
	return *p
}

func (c *compiler) build(t reflect.Type) plan {
	if add := scalarStep(t); add != nil {
		return plan{add: add}
	}
	switch t.Kind() {
	case reflect.Func:
		return plan{}
	case reflect.Pointer:
		return c.pointer(t)
	case reflect.Interface:
		return plan{add: c.addDynamic}
	case reflect.Slice, reflect.Array:
		return c.list(t)
	case reflect.Map:
		return c.mapping(t)
	case reflect.Struct:
		return c.structure(t)
	}
	return unreadable
}

func scalarStep(t reflect.Type) step {
	switch zero := reflect.Zero(t); {
	case zero.CanInt():
		return func(w *walk, v reflect.Value) { w.number(uint64(v.Int())) }
	case zero.CanUint():
		return func(w *walk, v reflect.Value) { w.number(v.Uint()) }
	case zero.CanFloat():
		return func(w *walk, v reflect.Value) { w.number(math.Float64bits(v.Float())) }
	case zero.CanComplex():
		return func(w *walk, v reflect.Value) {
			w.number(math.Float64bits(real(v.Complex())))
			w.number(math.Float64bits(imag(v.Complex())))
		}
	case t.Kind() == reflect.Bool:
		return func(w *walk, v reflect.Value) { w.flag(v.Bool()) }
	case t.Kind() == reflect.String:
		return func(w *walk, v reflect.Value) { addText(w, v.String()) }
	}
	return byValueStep(t)
}

func (c *compiler) pointer(t reflect.Type) plan {
	if link := c.link(t); link != NoLink {
		return plan{add: func(w *walk, v reflect.Value) {
			w.incomplete = w.incomplete || link == MaybeToObject && !v.IsNil()
			if !w.ignoreLinks {
				w.number(uint64(v.Pointer()))
			}
		}}
	}
	// The target's plan is made when it is first needed. Planning it now would go
	// through every type that a handle to some library leads to.
	target := sync.OnceValue(func() *dynamicType { return c.dynamicType(t.Elem()) })
	return plan{add: func(w *walk, v reflect.Value) {
		w.flag(v.IsNil())
		if !v.IsNil() && w.budget >= 0 {
			target().add(w, v.Elem())
		}
	}}
}

func (c *Comparer) link(t reflect.Type) Link {
	if t.Kind() != reflect.Pointer || byValueStep(t.Elem()) != nil {
		return NoLink
	}
	return c.rules.Link(t)
}

func (c *compiler) list(t reflect.Type) plan {
	if t.Elem().Kind() == reflect.Uint8 {
		return plan{add: func(w *walk, v reflect.Value) { addText(w, v.Bytes()) }}
	}
	addItem := c.compile(t.Elem()).step()
	return plan{add: func(w *walk, v reflect.Value) {
		w.number(uint64(v.Len()))
		// Charging for the items first turns a long list away without a look at it.
		w.spend(v.Len())
		for i := 0; i < v.Len() && w.budget >= 0; i++ {
			addItem(w, v.Index(i))
		}
	}}
}

// entryCost is what an entry of a map takes from the budget, beside its data. An
// entry takes several times as long to read as an item of a slice.
const entryCost = 64

func (c *compiler) mapping(t reflect.Type) plan {
	addKey, addValue := c.compile(t.Key()).step(), c.compile(t.Elem()).step()
	return plan{add: func(w *walk, v reflect.Value) {
		var sum uint64 // a sum does not depend on the order
		if w.spend(v.Len()*entryCost) && v.Len() > 0 {
			key, value := reflect.New(t.Key()).Elem(), reflect.New(t.Elem()).Elem()
			start := len(w.data)
			for entries := v.MapRange(); w.budget >= 0 && entries.Next(); {
				key.SetIterKey(entries)
				value.SetIterValue(entries)
				addKey(w, key)
				addValue(w, value)
				sum += w.fold(start)
			}
		}
		w.number(sum)
	}}
}

func (c *compiler) structure(t reflect.Type) plan {
	if !isOrdinaryStruct(t) {
		return unreadable
	}
	var indexes []int
	var steps []step
	for _, f := range c.stateFields(t) {
		indexes, steps = append(indexes, f.Index[0]), append(steps, c.field(f).step())
	}
	return plan{add: func(w *walk, v reflect.Value) {
		for i, add := range steps {
			add(w, v.Field(indexes[i]))
		}
	}}
}

// stateFields returns the fields of the struct t that are state.
func (c *compiler) stateFields(t reflect.Type) []reflect.StructField {
	// A protobuf message's unexported fields are caches, which change when it is sent.
	isMessage := t.NumField() > 0 && strings.HasPrefix(t.Field(0).Type.PkgPath(), "google.golang.org/protobuf/")
	return slices.DeleteFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		return f.Name == "_" || f.Type.Size() == 0 || isMessage && !f.IsExported() || c.rules.Skips(t, f)
	})
}

func (c *compiler) field(f reflect.StructField) plan {
	promotesFields := f.Anonymous && f.Type.Kind() == reflect.Struct
	if !f.IsExported() && !promotesFields && !c.isPlain(f.Type, nil) {
		return unreadable
	}
	return c.compile(f.Type)
}

// isPlain reports whether an unexported field of type t may be read: it holds no
// map, no interface, and no pointer but links, which are not followed.
func (c *compiler) isPlain(t reflect.Type, outer []reflect.Type) bool {
	if scalarStep(t) != nil || t.Kind() == reflect.Func || slices.Contains(outer, t) {
		return true
	}
	outer = append(outer, t)
	switch t.Kind() {
	case reflect.Pointer:
		return c.link(t) != NoLink
	case reflect.Slice, reflect.Array:
		return c.isPlain(t.Elem(), outer)
	case reflect.Struct:
		notPlain := func(f reflect.StructField) bool { return !c.isPlain(f.Type, outer) }
		return isOrdinaryStruct(t) && !slices.ContainsFunc(c.stateFields(t), notPlain)
	}
	return false
}

// A dynamicType is a type that was compiled during a walk.
type dynamicType struct {
	id  uint64 // tells equal data of two types apart
	add step
}

func (c *Comparer) dynamicType(t reflect.Type) *dynamicType {
	known, ok := c.dynamic.Load(t)
	if !ok {
		known, _ = c.dynamic.LoadOrStore(t, &dynamicType{maphash.Comparable(seed, t), c.newCompiler().compile(t).step()})
	}
	return known.(*dynamicType)
}

// addDynamic adds what the interface v holds.
func (c *Comparer) addDynamic(w *walk, v reflect.Value) {
	if v.IsNil() {
		w.number(0)
		return
	}
	held := c.dynamicType(v.Elem().Type())
	w.number(held.id)
	if w.spend(int(v.Elem().Type().Size())) { // for the copy
		held.add(w, cast.Addressable(v.Elem()))
	}
}
