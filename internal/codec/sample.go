package codec

import (
	"reflect"
	"time"

	"github.com/wipgo/wipgo/internal/mem"
)

// Reflection shows that a type has marshalers, but not what they do. To learn
// that, set-up calls them on a sample value.

// sampleText is long and untidy, so that a marshaler that masks, trims or checks
// its text does not leave it as it is.
const sampleText = " Sample 0123456789, a@Example.com "

var sampleTime = time.Date(2026, time.January, 31, 9, 30, 0, 0, time.UTC)

// fillSample gives v, which has an address, and its fields values that are not
// zero. Pointers, slices and maps stay nil.
func fillSample(v reflect.Value) {
	switch {
	case v.Type() == timeType:
		v.Set(reflect.ValueOf(sampleTime))
	case v.Kind() == reflect.String:
		v.SetString(sampleText)
	case v.Kind() == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	case v.CanUint():
		v.SetUint(1)
	case v.CanFloat():
		v.SetFloat(1.5)
	case v.Kind() == reflect.Array:
		for i := range v.Len() {
			fillSample(v.Index(i))
		}
	case v.Kind() == reflect.Struct:
		for f := range v.Type().Fields() {
			if !isLock(f.Type) {
				fillSample(fieldOf(v, f))
			}
		}
	}
}

// fieldOf returns the field f of v, which has an address. Unlike reflect's own
// Field, the result can be read and set even if f is unexported.
func fieldOf(v reflect.Value, f reflect.StructField) reflect.Value {
	typ := mem.TypeOf(f.Type)
	return typ.Value(mem.Target(v.Addr().Interface()).Add(f.Offset))
}

// tryMarshal returns the JSON of v, which has an address, or nil if that fails.
func tryMarshal(v reflect.Value) (raw []byte) {
	panicOf(func() { raw, _ = appendMarshaled(nil, v.Addr().Interface(), 0) })
	return raw
}

// tryUnmarshal reports whether raw can be read into v, which has an address.
func tryUnmarshal(raw []byte, v reflect.Value) (ok bool) {
	panicOf(func() { ok = unmarshalJSON(raw, v.Addr().Interface()) == nil })
	return ok
}

// panicOf returns what run panics with, or nil.
func panicOf(run func()) (cause any) {
	defer func() { cause = recover() }()
	run()
	return nil
}
