package codec

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wipgo/wipgo/internal/keyname"
	"github.com/wipgo/wipgo/internal/mem"
)

func (b *Branch) field(holder any) (reflect.Value, bool) {
	p, ok := b.find(addressOf(holder, &b.holder))
	if !ok {
		return reflect.Value{}, false
	}
	return b.typ.Value(p), true
}

// addressOf returns the address of the struct that value, of type t, is or points to.
func addressOf(value any, t *mem.Type) mem.Ptr {
	if t.Kind() == reflect.Pointer {
		return mem.Target(value)
	}
	return t.Unbox(value)
}

func (b *Branch) child(name string, v reflect.Value) (Child, bool) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		return Child{}, false
	case b.Elem.Kind() != reflect.Struct:
		return Child{name, v.Interface(), v.Kind() == reflect.Pointer}, true
	case b.Copies != "":
		duplicate := reflect.New(b.Elem)
		duplicate.Elem().Set(v)
		return Child{Name: name, Value: duplicate.Interface()}, true
	}
	return Child{Name: name, Value: v.Addr().Interface()}, true
}

// One returns the child in a Branch that is not Many, unless it is nil.
func (b *Branch) One(holder any) (Child, bool) {
	v, ok := b.field(holder)
	if !ok {
		return Child{}, false
	}
	return b.child(b.Name, v)
}

// Len returns how many items a collection has.
func (b *Branch) Len(holder any) int {
	if v, ok := b.field(holder); ok {
		return v.Len()
	}
	return 0
}

// Lookup returns a collection's item of that name.
func (b *Branch) Lookup(holder any, name string) (Child, bool) {
	v, ok := b.field(holder)
	if !ok {
		return Child{}, false
	}
	key, ok := keyname.Parse(name, b.keyType)
	switch {
	case !ok:
	case v.Kind() == reflect.Map:
		return b.child(name, v.MapIndex(key))
	case b.key == nil:
		if i := key.Int(); i >= 0 && i < int64(v.Len()) {
			return b.child(name, v.Index(int(i)))
		}
	default:
		for i := range v.Len() {
			if item := v.Index(i); (item.Kind() != reflect.Pointer || !item.IsNil()) && b.key(item).Equal(key) {
				return b.child(name, item)
			}
		}
	}
	return Child{}, false
}

// All returns a collection's items: a slice's in order, and a map's by key.
func (b *Branch) All(holder any) []Child {
	v, ok := b.field(holder)
	if !ok {
		return nil
	}
	all := make([]Child, 0, v.Len())
	add := func(name string, item reflect.Value) {
		if child, ok := b.child(name, item); ok {
			all = append(all, child)
		}
	}
	if v.Kind() != reflect.Map {
		for i := range v.Len() {
			if item := v.Index(i); b.key == nil {
				add(strconv.Itoa(i), item)
			} else if item.Kind() != reflect.Pointer || !item.IsNil() {
				add(keyname.Of(b.key(item)), item)
			}
		}
		return all
	}
	key := reflect.New(b.keyType).Elem()
	for iter := v.MapRange(); iter.Next(); {
		key.SetIterKey(iter)
		add(keyname.Of(key), iter.Value())
	}
	if !key.CanInt() && !key.CanUint() {
		return sortByText(all, func(c *Child) string { return c.Name })
	}
	slices.SortFunc(all, func(x, y Child) int { return compareNumerals(x.Name, y.Name) })
	return all
}

func compareNumerals(x, y string) int {
	switch {
	case x[0] == '-' && y[0] == '-':
		x, y = y, x
	case x[0] == '-' || y[0] == '-':
		return strings.Compare(x, y)
	}
	return cmp.Or(len(x)-len(y), strings.Compare(x, y))
}
