// Package keyname turns the key of a map, a slice's item or a store's record
// into the name of an Object, and back. Each key has one name, which is the one
// that encoding/json gives it as the key of a map, escaped where that is no name.
package keyname

import (
	"encoding"
	"reflect"
	"strconv"
	"strings"
)

// A Naming names the keys of one type.
type Naming struct {
	typ       reflect.Type
	marshals  bool
	canParse  bool
	exactKeys bool
}

// For returns the Naming of t, or false unless t is a string, an integer or a
// text marshaler.
func For(t reflect.Type) (*Naming, bool) {
	zero, pointer := reflect.Zero(t), reflect.PointerTo(t)
	n := &Naming{typ: t, marshals: t.Kind() != reflect.String && pointer.Implements(reflect.TypeFor[encoding.TextMarshaler]())}
	n.canParse = !n.marshals || pointer.Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
	n.exactKeys = n.canParse && !hasPointers(t)
	isBasic := t.Kind() == reflect.String || zero.CanInt() || zero.CanUint()
	return n, isBasic || t.Comparable() && n.marshals && n.canParse
}

// hasPointers reports whether == on values of t compares addresses.
func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Interface:
		return true
	case reflect.Array:
		return hasPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			// Equal values of netip share one pointer.
			if hasPointers(f.Type) && !strings.HasPrefix(t.PkgPath(), "net/netip") {
				return true
			}
		}
	}
	return false
}

// CanParse reports whether [Naming.Parse] works: a MarshalText has its UnmarshalText.
func (n *Naming) CanParse() bool { return n.canParse }

// Exact reports whether Parse gives a key that is == to the one that was named.
// A time.Time does not come back so: it loses its monotonic clock and its zone's address.
func (n *Naming) Exact() bool { return n.exactKeys }

// Name returns the key's name. A key that fails to marshal has the invalid name "".
func (n *Naming) Name(key reflect.Value) string {
	switch {
	case n.marshals:
		pointer := reflect.New(n.typ) // the method may need one
		pointer.Elem().Set(key)
		text, err := pointer.Interface().(encoding.TextMarshaler).MarshalText()
		if err != nil {
			return ""
		}
		return Escape(string(text))
	case key.CanInt():
		return strconv.FormatInt(key.Int(), 10)
	case key.CanUint():
		return strconv.FormatUint(key.Uint(), 10)
	}
	return Escape(key.String())
}

// Parse is the inverse of [Naming.Name]. A name that does not parse, overflows or
// is another spelling, such as "007", does not come back the same, and is no key.
func (n *Naming) Parse(name string) (reflect.Value, bool) {
	key := reflect.New(n.typ).Elem()
	text, isName := Unescape(name)
	switch {
	case !n.canParse || !isName:
		return key, false
	case n.marshals:
		if key.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(text)) != nil {
			return key, false
		}
	case key.CanInt():
		number, _ := strconv.ParseInt(name, 10, 64)
		key.SetInt(number)
	case key.CanUint():
		number, _ := strconv.ParseUint(name, 10, 64)
		key.SetUint(number)
	default:
		key.SetString(text)
	}
	return key, n.Name(key) == name
}
