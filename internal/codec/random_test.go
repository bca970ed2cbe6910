package codec_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"math"
	"net/netip"
	"reflect"
	"time"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"github.com/wipgo/wipgo/wip"
)

// A randomType is a Go type with a way to draw the values that a round trip
// gives back unchanged.
type randomType struct {
	reflect.Type
	fill   func(t *rapid.T, v reflect.Value)
	narrow bool // Go's type has fewer values than the wire's
}

func leaf[T any](narrow bool, values *rapid.Generator[T]) randomType {
	return randomType{reflect.TypeFor[T](), func(t *rapid.T, v reflect.Value) {
		value := values.Draw(t, "value")
		v.Set(reflect.ValueOf(&value).Elem())
	}, narrow}
}

func oneOf[T any](values ...T) *rapid.Generator[T] { return rapid.SampledFrom(values) }

const maxInteger = 1<<53 - 1

var (
	keyTypes = []randomType{
		leaf(false, rapid.String()),
		leaf(false, rapid.Int64Range(-maxInteger, maxInteger)),
		leaf(false, rapid.Bool()),
		leaf(false, rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64)),
		leaf(false, oneOf[wip.Path]("/", "/a", "/é/b c")),
		leaf(false, oneOf[Color]("red", "very green")),
		leaf(false, oneOf[Level](1, 2)),
		leaf(true, rapid.Int8()),
		leaf(true, rapid.Uint8()),
		leaf(true, rapid.Int32()),
		leaf(true, rapid.Uint64Max(maxInteger)),
		leaf(true, rapid.Make[Count]()),
		leaf(true, rapid.Float32Range(-math.MaxFloat32, math.MaxFloat32)),
		leaf(true, rapid.Make[time.Duration]()),
		leaf(true, rapid.Make[uuid.UUID]()),
		leaf(true, rapid.Map(rapid.Make[[16]byte](), netip.AddrFrom16)),
		leaf(true, rapid.Map(rapid.Int64(), func(n int64) time.Time { return time.Unix(0, n).UTC() })),
	}
	leafTypes = append([]randomType{
		leaf(false, rapid.Map(rapid.String(), func(s string) Digest { return Digest(s) })),
		leaf(false, oneOf[any](nil, true, "é", json.Number("12345678901234567890"), []any{}, map[string]any{"a": []any{nil}})),
		leaf(false, oneOf(json.RawMessage(`null`), json.RawMessage(`{"b":1e400,"a":[]}`))),
		leaf(false, oneOf[json.Number]("0", "-1.50", "1e3")),
		leaf(false, oneOf[Shape](Dot{}, Circle{1.5}, Circle{})),
		leaf(false, rapid.Map(rapid.String(), func(s string) sql.NullString { return sql.NullString{String: s, Valid: true} })),
		leaf(true, oneOf(map[string]any{}, map[string]any{"": "x"})),
	}, keyTypes...)
)

// A typeMaker draws types whose fields all have names of their own.
type typeMaker struct {
	*rapid.T
	fields int
}

func (m *typeMaker) draw(depth int) randomType {
	kind := "leaf"
	if depth > 0 {
		kind = oneOf("struct", "slice", "leaf", "pointer", "map", "array").Draw(m.T, "kind")
	}
	switch kind {
	case "leaf":
		return rapid.SampledFrom(leafTypes).Draw(m.T, "leaf")
	case "struct":
		return m.record(depth, nil)
	}
	elem, size := m.draw(depth-1), rapid.IntRange(0, 5)
	fillItems := func(t *rapid.T, v reflect.Value) {
		for i := range v.Len() {
			elem.fill(t, v.Index(i))
		}
	}
	switch kind {
	case "pointer":
		return pointerTo(elem)
	case "array":
		return randomType{reflect.ArrayOf(rapid.IntRange(0, 2).Draw(m.T, "length"), elem.Type), fillItems, true}
	case "slice":
		return randomType{reflect.SliceOf(elem.Type), func(t *rapid.T, v reflect.Value) {
			n := size.Draw(t, "items")
			v.Set(reflect.MakeSlice(v.Type(), n, n))
			fillItems(t, v)
		}, elem.narrow}
	}
	key := rapid.SampledFrom(keyTypes).Draw(m.T, "key")
	if key.Type == reflect.TypeFor[string]() && elem.Type == reflect.TypeFor[any]() {
		key = keyTypes[1] // map[string]any is a leaf
	}
	return randomType{reflect.MapOf(key.Type, elem.Type), func(t *rapid.T, v reflect.Value) {
		v.Set(reflect.MakeMap(v.Type()))
		for range size.Draw(t, "pairs") {
			v.SetMapIndex(key.value(t), elem.value(t))
		}
	}, true}
}

func (r randomType) value(t *rapid.T) reflect.Value {
	v := reflect.New(r.Type).Elem()
	r.fill(t, v)
	return v
}

func pointerTo(elem randomType) randomType {
	return randomType{reflect.PointerTo(elem.Type), func(t *rapid.T, v reflect.Value) { v.Set(elem.value(t).Addr()) }, elem.narrow}
}

// record draws a struct. If first is given, it is the type of a field that is always written.
func (m *typeMaker) record(depth int, first *randomType) randomType {
	var fields []reflect.StructField
	var fills []func(*rapid.T, reflect.Value)
	narrow := false
	add := func(f reflect.StructField, typ randomType, optional bool) {
		m.fields++
		f.Name, f.Type, narrow = fmt.Sprint(f.Name, m.fields), typ.Type, narrow || typ.narrow
		fields, fills = append(fields, f), append(fills, func(t *rapid.T, v reflect.Value) {
			if v.CanSet() && (!optional || rapid.Bool().Draw(t, "present")) {
				typ.fill(t, v)
			}
			if f.Tag == `json:",omitempty"` && (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() == 0 {
				v.SetZero()
			}
		})
	}
	if first != nil {
		add(reflect.StructField{Name: "First"}, *first, false)
	}
	for range rapid.IntRange(0, 5).Draw(m.T, "fields") {
		f := reflect.StructField{Name: "F"}
		switch form := oneOf("plain", "omitempty", "omitzero", "string", "embedded", "embedded pointer", "padding").Draw(m.T, "form"); form {
		case "embedded", "embedded pointer":
			if f.Anonymous = true; depth > 1 && form == "embedded" {
				add(f, m.record(depth-1, &keyTypes[0]), false)
			} else if depth > 1 {
				add(f, pointerTo(m.record(depth-1, &keyTypes[0])), true)
			}
		case "padding":
			if len(fields) > 0 {
				add(reflect.StructField{Name: "pad", PkgPath: "padding"}, rapid.SampledFrom(leafTypes).Draw(m.T, "padding"), true)
			}
		default:
			typ := m.draw(depth - 1)
			if form == "string" && !holdsScalars(typ.Type) {
				form = "plain" // the option would be a set-up error
			}
			if form != "plain" {
				f.Tag = reflect.StructTag(`json:",` + form + `"`)
			}
			typ.narrow = typ.narrow || form == "string"
			add(f, typ, typ.Kind() == reflect.Pointer || typ.Type == reflect.TypeFor[sql.NullString]())
		}
	}
	return randomType{reflect.StructOf(fields), func(t *rapid.T, v reflect.Value) {
		for i, fill := range fills {
			fill(t, v.Field(i))
		}
	}, narrow}
}

// holdsScalars reports whether t is a number, a boolean or a string, or pointers or lists of them.
func holdsScalars(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return t != reflect.TypeFor[json.RawMessage]() && holdsScalars(t.Elem())
	}
	return t.Kind() == reflect.String || t.Kind() <= reflect.Float64
}
