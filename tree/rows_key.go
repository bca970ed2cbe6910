package tree

import (
	"encoding"
	"reflect"
	"strconv"
)

func canName(t reflect.Type) bool {
	key := reflect.Zero(t)
	return key.Kind() == reflect.String || key.CanInt() || key.CanUint() ||
		t.Implements(reflect.TypeFor[encoding.TextMarshaler]()) && reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

func nameOf(key reflect.Value) string {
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

// keyOf is the inverse of nameOf. A name that does not parse, overflows or is
// another spelling, such as "007", does not come back the same.
func keyOf(name string, t reflect.Type) (reflect.Value, bool) {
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
	return key, nameOf(key) == name
}
