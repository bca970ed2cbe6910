package state

import (
	"reflect"
	"sync"

	"github.com/wipgo/wipgo/internal/cast"
)

// Rules is what a mount knows that a Go type does not say.
type Rules struct {
	// Skips reports whether a struct's field is no state: a child, or one tagged so.
	Skips func(owner reflect.Type, field reflect.StructField) bool
	// Link says whether a pointer type leads to another Object.
	Link func(pointer reflect.Type) Link
}

// A Link says whether a pointer leads to another Object, whose data is its own state.
type Link int

const (
	// NoLink is a pointer to data, which is followed.
	NoLink Link = iota
	// ToObject is a pointer that counts by its address.
	ToObject
	// MaybeToObject is a pointer that may be either. It is not followed, and what it
	// leads to counts as data that cannot be compared.
	MaybeToObject
)

// A Comparer reads the values of one Go type. It is safe for concurrent use.
type Comparer struct {
	rules      Rules
	parts      []part
	incomplete bool     // for every value of the type
	dynamic    sync.Map // reflect.Type to *dynamicType, for what interfaces hold
}

// A part is a field of the Object, or all of an Object that is no struct.
type part struct {
	index []int // leads through embedded structs; nil for the whole value
	add   step
}

// A Digest stands for a value's data, within this process.
type Digest struct {
	// Sum is zero if the type has no data to compare.
	Sum uint64
	// Complete reports that the value has no data besides what Sum covers.
	Complete bool
}

// NewComparer returns the Comparer of t, or of what t points to.
func NewComparer(t reflect.Type, rules Rules) *Comparer {
	c := &Comparer{rules: rules}
	compiler := c.newCompiler()
	if t = pointee(t); isOrdinaryStruct(t) {
		c.addFields(compiler, t, nil)
	} else {
		c.addPart(nil, compiler.compile(t))
	}
	return c
}

func (c *Comparer) addFields(compiler *compiler, t reflect.Type, outer []int) {
	for _, f := range compiler.stateFields(t) {
		index := append(outer[:len(outer):len(outer)], f.Index...)
		if f.Anonymous && isOrdinaryStruct(f.Type) {
			c.addFields(compiler, f.Type, index)
		} else {
			c.addPart(index, compiler.field(f))
		}
	}
}

func (c *Comparer) addPart(index []int, p plan) {
	if p.unreadable {
		c.incomplete = true
	} else if p.add != nil {
		c.parts = append(c.parts, part{index, p.add})
	}
}

// Digest reads value. With ignoreLinks, pointers to other Objects do not count
// even by their addresses, as they are new each time that a value is loaded.
func (c *Comparer) Digest(value any, ignoreLinks bool) Digest {
	if len(c.parts) == 0 {
		return Digest{Complete: !c.incomplete}
	}
	v := cast.Addressable(reflect.Indirect(reflect.ValueOf(value)))
	w := walks.Get().(*walk)
	w.ignoreLinks, w.incomplete = ignoreLinks, c.incomplete
	for _, p := range c.parts {
		field := v
		for _, i := range p.index {
			field = field.Field(i)
		}
		w.field(p.add, field)
	}
	digest := Digest{Sum: w.fold(0), Complete: !w.incomplete}
	walks.Put(w)
	return digest
}
