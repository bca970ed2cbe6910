// Package keyname turns the key of a map, a slice's item or a store's record
// into the name of an Object, and back. Each key has one name.
package keyname

import (
	"encoding"
	"reflect"
	"strconv"
)

// Fits reports whether values of t can be keys: strings, integers and text marshalers.
func Fits(t reflect.Type) bool {
	key := reflect.Zero(t)
	return key.Kind() == reflect.String || key.CanInt() || key.CanUint() ||
		t.Comparable() && t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) &&
			reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// Of returns the key's name.
func Of(key reflect.Value) string {
	switch {
	case key.Kind() == reflect.String:
		return key.String()
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	}
	text, _ := key.Interface().(encoding.TextMarshaler).MarshalText() // a key that fails has the invalid name ""
	return string(text)
}

// Parse is the inverse of [Of]. A name that does not parse, overflows or is
// another spelling, such as "007", does not come back the same, and is no key.
func Parse(name string, t reflect.Type) (reflect.Value, bool) {
	key := reflect.New(t).Elem()
	switch {
	case key.Kind() == reflect.String:
		key.SetString(name)
	case key.CanInt():
		n, _ := strconv.ParseInt(name, 10, 64)
		key.SetInt(n)
	case key.CanUint():
		n, _ := strconv.ParseUint(name, 10, 64)
		key.SetUint(n)
	case key.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(name)) != nil:
		return key, false
	}
	return key, Of(key) == name
}
