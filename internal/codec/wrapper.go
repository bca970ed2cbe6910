package codec

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// A wrapper is a struct that may or may not hold a value, such as sql.NullString,
// pgtype.Date or mo.Option. Wrappers are recognised by their shape and methods,
// so that the library imports none of them.
type wrapper struct {
	value, flag reflect.StructField // flag is the bool that says that there is a value
	// compound says that the value takes further fields, as a pgtype.Numeric's exponent.
	compound bool
}

var wrappers sync.Map // reflect.Type to *wrapper, which may be nil

// wrapperOf returns the shape of t, or nil if t is no wrapper.
func wrapperOf(t reflect.Type) *wrapper {
	if t.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := wrappers.Load(t); ok {
		return known.(*wrapper)
	}
	var w *wrapper
	if t.NumField() == 1 && t.Field(0).Anonymous {
		w = wrapperOf(t.Field(0).Type) // it lies at offset 0, so its offsets hold
	} else {
		w = cmp.Or(sqlWrapperOf(t), optionWrapperOf(t))
	}
	wrappers.Store(t, w)
	return w
}

// isWrapper reports whether t is one of the types, other than a pointer, that may hold a value.
func isWrapper(t reflect.Type) bool { return wrapperOf(t) != nil || isTristate(t) || isPatch(t) }

// sqlWrapperOf recognises a sql.Scanner with a value and then Valid.
func sqlWrapperOf(t reflect.Type) *wrapper {
	flag, ok := t.FieldByName("Valid")
	hasFlag := ok && len(flag.Index) == 1 && flag.Index[0] > 0 && flag.Type.Kind() == reflect.Bool
	if !hasFlag || !t.Field(0).IsExported() || !has[sql.Scanner](t) {
		return nil
	}
	w := &wrapper{value: t.Field(0), flag: flag, compound: t.NumField() > 2}
	// A larger struct may be a JSON column that happens to have a field named Valid.
	if w.compound && !zeroIsNULL(t) {
		return nil
	}
	return w
}

func zeroIsNULL(t reflect.Type) (isNULL bool) {
	if valuer, ok := reflect.TypeAssert[driver.Valuer](reflect.New(t)); ok {
		panicOf(func() {
			value, err := valuer.Value()
			isNULL = value == nil && err == nil
		})
	}
	return isNULL
}

// optionWrapperOf recognises a value and a bool with JSON methods and Get() (T, bool).
func optionWrapperOf(t reflect.Type) *wrapper {
	get, ok := reflect.PointerTo(t).MethodByName("Get")
	if !ok || t.NumField() != 2 || !hasJSONMethods(t) {
		return nil
	}
	for i := range 2 {
		w := &wrapper{value: t.Field(i), flag: t.Field(1 - i)}
		wanted := reflect.FuncOf([]reflect.Type{reflect.PointerTo(t)}, []reflect.Type{w.value.Type, reflect.TypeFor[bool]()}, false)
		if w.flag.Type.Kind() != reflect.Bool || get.Type != wanted {
			continue
		}
		// Only Get can tell which field of an Option[bool] is the flag, or that a flag means "absent".
		flagged, present := reflect.New(t), false
		fieldOf(flagged.Elem(), w.flag).SetBool(true)
		panicOf(func() { present = get.Func.Call([]reflect.Value{flagged})[1].Bool() })
		if present {
			return w
		}
	}
	return nil
}

// sample returns a t that holds a sample value.
func (w *wrapper) sample(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	fillSample(fieldOf(v, w.value))
	fieldOf(v, w.flag).SetBool(true)
	return v
}

// isTransparent reports whether t writes and reads just what it holds, so that its
// marshalers can be skipped. They cannot if they mask, check or reshape the value.
func (w *wrapper) isTransparent(t reflect.Type) bool {
	if !hasMarshalers(t) {
		return true
	}
	sample := w.sample(t)
	written := tryMarshal(fieldOf(sample, w.value))
	if !bytes.Equal(tryMarshal(sample), written) {
		return false
	}
	if written == nil || !readsJSON(t) && !hasTextMethods(t) {
		return true
	}
	wrapped, bare := reflect.New(t).Elem(), reflect.New(w.value.Type).Elem()
	return tryUnmarshal(written, wrapped) == tryUnmarshal(written, bare) &&
		bytes.Equal(tryMarshal(fieldOf(wrapped, w.value)), tryMarshal(bare))
}

// wrapper compiles an optional wrapper.
func (c *compiler) wrapper(t reflect.Type, where string) *plan {
	w := wrapperOf(t)
	if !w.compound && w.isTransparent(t) {
		return w.plan(c.plan(w.value.Type, where), w.value.Offset)
	}
	var whole *plan
	if hasMarshalers(t) {
		whole = c.marshaled(t, where)
	} else {
		isFlag := func(m member) bool { return m.Name == w.flag.Name }
		whole = c.recordOf(t, slices.DeleteFunc(c.catalog.dataMembers(t), isFlag), where)
		whole.declared = true
	}
	if whole.kind == wip.KindJSON {
		whole = w.narrowed(t, whole)
	}
	whole.typ = mem.TypeOf(t)
	p := w.plan(whole, 0)
	p.opaque = whole.opaque
	if held := w.value.Type; whole.opaque && (held == timeType || scalarPlan(held) != nil) {
		// Rules judge the value held, whatever the marshalers make of it.
		p.inner, p.open, p.rebuild = unpublished(held), w.opener(w.value.Offset), nil
	}
	return p
}

// unpublished returns a plan for a value that rules apply to, and that is not on
// the wire by itself.
func unpublished(t reflect.Type) *plan { return &plan{typ: mem.TypeOf(t), kind: wip.KindJSON} }

// narrowed returns a plan that declares t as the string or number that its JSON
// methods write for a sample, or else untyped.
func (w *wrapper) narrowed(t reflect.Type, untyped *plan) *plan {
	written := tryMarshal(w.sample(t))
	heldKind := w.value.Type.Kind()
	formMayVary := heldKind == reflect.Interface || heldKind == reflect.Slice || heldKind == reflect.Map
	switch {
	case written == nil || formMayVary:
		return untyped
	case fitsKind(written, wip.KindNumber):
		return jsonMethodsPlan(mem.TypeOf(t), wip.KindNumber, "", true)
	case !fitsKind(written, wip.KindString):
		return untyped
	}
	text, form := string(written[1:len(written)-1]), ""
	switch {
	case text == sampleTime.Format(time.RFC3339):
		form = timeForm
	case uuid.Validate(text) == nil:
		form = uuidForm
	case heldKind != reflect.String:
		form = "text such as " + text
	}
	return jsonMethodsPlan(mem.TypeOf(t), wip.KindString, form, false)
}

func (w *wrapper) present(p mem.Ptr) *bool { return mem.At[bool](p.Add(w.flag.Offset)) }

func (w *wrapper) opener(offset uintptr) func(mem.Ptr) (mem.Ptr, bool) {
	return func(p mem.Ptr) (mem.Ptr, bool) { return p.Add(offset), *w.present(p) }
}

// plan serves the wrapper as an optional value of elem, which lies at offset.
func (w *wrapper) plan(elem *plan, offset uintptr) *plan {
	return &plan{
		standIn:  elem,
		nullable: true,
		absent:   func(p mem.Ptr) bool { return !*w.present(p) },
		inner:    elem,
		open:     w.opener(offset),
		rebuild:  func(elem *plan) *plan { return w.plan(elem, offset) },
		encode: func(ctx context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			if !*w.present(p) {
				return b, nilFault()
			}
			return elem.encode(ctx, b, p.Add(offset))
		},
		decode: func(d *decoder, p mem.Ptr) error {
			*w.present(p) = true
			return elem.decode(d, p.Add(offset))
		},
	}
}

// isTristate reports whether t is shaped like oapi-codegen's nullable.Nullable: a
// map[bool]T that is unspecified, null, or a value under the key true.
func isTristate(t reflect.Type) bool {
	return t.Kind() == reflect.Map && t.Key() == reflect.TypeFor[bool]() && hasJSONMethods(t) && has[interface {
		IsNull() bool
		IsSpecified() bool
	}](t)
}

// tristate compiles such a type as optional json, the one kind that can be null.
func (c *compiler) tristate(t reflect.Type, where string) *plan {
	typ, held := mem.TypeOf(t), unpublished(t.Elem())
	p := c.marshaled(t, where)
	p.form = "a " + shortName(t.Elem()) + " as encoding/json has it, or null"
	p.nullable, p.inner = true, held
	p.absent = func(at mem.Ptr) bool { return typ.Value(at).Len() == 0 }
	p.open = func(at mem.Ptr) (mem.Ptr, bool) {
		value := typ.Value(at).MapIndex(reflect.ValueOf(true))
		if !value.IsValid() {
			return at, false
		}
		return held.typ.Copy(value.Interface()), true
	}
	encode := p.encode
	p.encode = func(ctx context.Context, b []byte, at mem.Ptr) ([]byte, error) {
		if p.absent(at) {
			return b, nilFault() // its own method would write a zero value
		}
		return encode(ctx, b, at)
	}
	return p
}
