package statetest

import (
	"reflect"
	"slices"
)

// This file states the manual's rules for what is state and what is compared. It
// shares no code with the Host.

func isLock(t reflect.Type) bool { return slices.Contains(lockTypes, t) }

func isLeaf(t reflect.Type) bool {
	return slices.Contains(scalarTypes, t) || slices.Contains(byValueTypes, t) || slices.Contains(opaqueTypes, t)
}

// isState reports false for the tags that the generator uses, "volatile" and "-".
func isState(f reflect.StructField) bool { return f.Tag == "" }

// guardsItself reports whether the struct t has a lock, or embeds one that has.
func guardsItself(t reflect.Type) bool {
	return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool {
		return f.Tag != `wip:"-"` && (isLock(f.Type) || f.Anonymous && guardsItself(f.Type))
	})
}

// isPlain reports whether an unexported field of type t is compared: it holds no
// pointer but links, no map and no interface.
func isPlain(t reflect.Type) bool {
	switch {
	case t == linkType || t == funcType || isLeaf(t):
		return true
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return isPlain(t.Elem())
	case t.Kind() != reflect.Struct || guardsItself(t):
		return false
	}
	for f := range t.Fields() {
		if isState(f) && !isPlain(f.Type) {
			return false
		}
	}
	return true
}

// A standing is what a piece of data is to the Host.
type standing string

const (
	compared   standing = "compared"
	uncompared standing = "uncompared"
	noState    standing = "no state"
)

// within returns the standing of data that would be inner by itself, and lies in s.
func (s standing) within(inner standing) standing {
	if s == compared || inner == noState {
		return inner
	}
	return s
}

// A survey has every way to change one value, by the standing of what it changes.
type survey struct {
	*generator
	changes     map[standing][]func()
	allCompared bool
	tooLarge    bool
}

// survey takes a pointer to data, and the standing of the field that holds it.
func (g *generator) survey(data any, as standing) *survey {
	s := &survey{generator: g, changes: map[standing][]func(){}, allCompared: true}
	s.walk(reflect.ValueOf(data).Elem(), as, func() {})
	if s.tooLarge { // the size limit goes for a whole field of the Object
		s.changes[uncompared], s.changes[compared] = append(s.changes[uncompared], s.changes[compared]...), nil
	}
	return s
}

// walk notes the changes of v. V may be a copy, which store then puts in its place.
func (s *survey) walk(v reflect.Value, as standing, store func()) {
	t := v.Type()
	if slices.Contains(opaqueTypes, t) || t.Kind() == reflect.Struct && !isLeaf(t) && !isLock(t) && guardsItself(t) {
		as = as.within(uncompared)
	}
	s.allCompared = s.allCompared && as != uncompared
	s.tooLarge = s.tooLarge || t == reflect.TypeFor[bulk]() && as != noState
	note := func(change func()) { s.changes[as] = append(s.changes[as], func() { change(); store() }) }
	switch {
	case t == linkType || t == funcType || isLock(t):
	case isLeaf(t):
		note(func() { advance(v) })
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			s.walk(fieldOf(v, f.Index[0]), as.within(standingOf(f)), store)
		}
	case t.Kind() == reflect.Array:
		s.walkItems(v, as, store)
	case v.IsNil():
		note(func() { s.grow(v) })
	case t.Kind() == reflect.Pointer:
		note(v.SetZero)
		s.walk(v.Elem(), as, store)
	case t.Kind() == reflect.Interface:
		note(v.SetZero)
		held := copyOf(v.Elem())
		if held.Kind() == reflect.Pointer {
			// A pointer that became nil would leave the interface in a state of its own.
			s.walk(held.Elem(), as, store)
		} else {
			s.walk(held, as, func() { v.Set(held); store() })
		}
	case t.Kind() == reflect.Slice:
		note(func() { s.grow(v) })
		if v.Len() > 0 {
			note(func() { v.SetLen(v.Len() - 1) })
		}
		s.walkItems(v, as, store)
	case t.Kind() == reflect.Map:
		note(func() { s.grow(v) })
		for _, key := range sortedKeys(v) {
			item := copyOf(v.MapIndex(key))
			note(func() { v.SetMapIndex(key, reflect.Value{}) })
			note(func() { v.SetMapIndex(unusedKey(v), item); v.SetMapIndex(key, reflect.Value{}) })
			s.walk(item, as, func() { v.SetMapIndex(key, item); store() })
		}
	}
}

func (s *survey) walkItems(v reflect.Value, as standing, store func()) {
	for i := range v.Len() {
		s.walk(v.Index(i), as, store)
	}
}

func standingOf(f reflect.StructField) standing {
	switch {
	case !isState(f):
		return noState
	case !f.IsExported() && !isPlain(f.Type):
		return uncompared
	case !f.IsExported() && hasOpaque(f.Type):
		return uncompared
	}
	return compared
}

// hasOpaque reports whether a plain type holds an atomic or the like. The Host may
// then leave an unexported field alone as a whole.
func hasOpaque(t reflect.Type) bool {
	switch {
	case isLeaf(t):
		return slices.Contains(opaqueTypes, t)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return hasOpaque(t.Elem())
	case t.Kind() == reflect.Struct:
		return slices.ContainsFunc(slices.Collect(t.Fields()), func(f reflect.StructField) bool { return isState(f) && hasOpaque(f.Type) })
	}
	return false
}

func copyOf(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}

// sortedKeys keeps a case from depending on the order of a map.
func sortedKeys(m reflect.Value) []reflect.Value {
	keys := m.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int {
		if a.CanInt() {
			return int(a.Int() - b.Int())
		}
		return a.Len() - b.Len() // they differ only in length
	})
	return keys
}
