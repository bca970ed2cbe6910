package children

import (
	"reflect"
	"strconv"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/keysort"
)

// A Child is a value found in a Field.
type Child struct {
	Name    string
	Value   any  // a pointer, if the field holds a struct
	Pointer bool // the field holds that pointer, so it is an identity

	rank uint64 // orders the children of a map that has integers as keys
}

// fieldOf returns the field of v, a struct or a pointer to one, that index leads
// to. It returns false if a pointer on the way is nil.
func fieldOf(v reflect.Value, index []int) (reflect.Value, bool) {
	if v.Kind() != reflect.Pointer {
		v = cast.Addressable(v)
	}
	for _, i := range index {
		if v = reflect.Indirect(v); !v.IsValid() {
			return v, false
		}
		v = v.Field(i)
	}
	if !v.CanInterface() { // reflect hands out an unexported field only by its address
		v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	}
	return v, true
}

// copyOf returns a pointer to a copy of v.
func copyOf(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type())
	duplicate.Elem().Set(v)
	return duplicate
}

// child returns the Child that v is, or false if v is nil.
func (f *Field) child(name string, v reflect.Value) (Child, bool) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	switch {
	case !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil():
		return Child{}, false
	case f.Elem.Kind() != reflect.Struct:
		return Child{Name: name, Value: v.Interface(), Pointer: v.Kind() == reflect.Pointer}, true
	case f.Copies != "":
		return Child{Name: name, Value: copyOf(v).Interface()}, true
	}
	return Child{Name: name, Value: v.Addr().Interface()}, true
}

// One returns the child in a Field that is not Many, unless it is nil.
func (f *Field) One(holder any) (Child, bool) {
	v, ok := fieldOf(reflect.ValueOf(holder), f.declared.Index)
	if !ok {
		return Child{}, false
	}
	return f.child(f.Name, v)
}

// Find returns a collection's item of that name.
func (f *Field) Find(holder any, name string) (Child, bool) {
	collection, ok := fieldOf(reflect.ValueOf(holder), f.declared.Index)
	key, parsed := f.naming.Parse(name)
	switch {
	case !ok || !parsed && f.naming.CanParse():
		return Child{}, false
	case collection.Kind() == reflect.Map:
		return f.child(name, f.findInMap(collection, key, name))
	case f.keyIndex != nil:
		return f.child(name, f.findInList(collection, key, name))
	case key.Int() < 0 || key.Int() >= int64(collection.Len()):
		return Child{}, false
	}
	return f.child(name, collection.Index(int(key.Int())))
}

func (f *Field) findInMap(m, key reflect.Value, name string) reflect.Value {
	if f.naming.CanParse() {
		if item := m.MapIndex(key); item.IsValid() || f.naming.Exact() {
			return item
		}
	}
	for entries := m.MapRange(); entries.Next(); {
		if f.naming.Name(entries.Key()) == name {
			return entries.Value()
		}
	}
	return reflect.Value{}
}

func (f *Field) findInList(list, key reflect.Value, name string) reflect.Value {
	isWanted := func(i int) bool {
		itemKey, ok := fieldOf(list.Index(i), f.keyIndex)
		if ok && f.naming.Exact() {
			return itemKey.Equal(key)
		}
		return ok && f.naming.Name(itemKey) == name
	}
	i := f.hints.find(list, name, isWanted, func(i int) string { return f.nameOfItem(list, i) })
	if i < 0 {
		return reflect.Value{}
	}
	return list.Index(i)
}

// nameOfItem returns "" for an item that has no key, because a pointer to it is nil.
func (f *Field) nameOfItem(list reflect.Value, i int) string {
	if f.keyIndex == nil {
		return strconv.Itoa(i)
	}
	if key, ok := fieldOf(list.Index(i), f.keyIndex); ok {
		return f.naming.Name(key)
	}
	return ""
}

// List returns a collection's items: a slice's in order, and a map's by key. If
// there are more than limit, it returns that many and reports the rest.
func (f *Field) List(holder any, limit int) (found []Child, more bool) {
	collection, ok := fieldOf(reflect.ValueOf(holder), f.declared.Index)
	if !ok {
		return nil, false
	}
	count := min(collection.Len(), limit)
	found, more = make([]Child, 0, count), collection.Len() > limit
	if collection.Kind() != reflect.Map {
		for i := range count {
			if child, ok := f.child(f.nameOfItem(collection, i), collection.Index(i)); ok {
				found = append(found, child)
			}
		}
		return found, more
	}
	key := reflect.New(collection.Type().Key()).Elem()
	for entries := collection.MapRange(); count > 0 && entries.Next(); count-- {
		key.SetIterKey(entries)
		if child, ok := f.child(f.naming.Name(key), entries.Value()); ok {
			child.rank = rankOf(key)
			found = append(found, child)
		}
	}
	if key.CanInt() || key.CanUint() {
		return keysort.ByRank(found, func(c *Child) uint64 { return c.rank }, nil), more
	}
	return keysort.ByText(found, func(c *Child) string { return c.Name }), more
}

// Unnamed returns the children in any Field, with no names and in no order. If there
// are more than limit, it returns none and reports that.
func (f *Field) Unnamed(holder any, limit int) (found []Child, more bool) {
	v, ok := fieldOf(reflect.ValueOf(holder), f.declared.Index)
	add := func(item reflect.Value) {
		if child, ok := f.child("", item); ok {
			found = append(found, child)
		}
	}
	switch {
	case !ok:
	case limit < 1 || f.Many && v.Len() > limit:
		return nil, true
	case f.Many:
		for _, item := range v.Seq2() {
			add(item)
		}
	default:
		add(v)
	}
	return found, false
}

// rankOf returns a number that sorts as an integer key does, and 0 for any other key.
func rankOf(key reflect.Value) uint64 {
	switch {
	case key.CanInt():
		return uint64(key.Int()) ^ 1<<63 // negative numbers first
	case key.CanUint():
		return key.Uint()
	}
	return 0
}
