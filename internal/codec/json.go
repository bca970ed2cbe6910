package codec

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// maxResultNesting is how deep a json result may be; jsontext reads no deeper
// than 10,000, envelope included.
const maxResultNesting = 9000

// isJSON reports whether t is published as json.
func isJSON(t reflect.Type) bool {
	return t.Kind() == reflect.Interface && t.NumMethod() == 0 || isJSONObject(t) || hasJSONMethods(t)
}

func isJSONObject(t reflect.Type) bool {
	return t.Kind() == reflect.Map && t.ConvertibleTo(reflect.TypeFor[map[string]any]())
}

func jsonPlan(t reflect.Type, e *anyEncoder) *plan {
	switch {
	case hasJSONMethods(t):
		return e.leaks.guard(t, marshalerPlan(mem.TypeOf(t)))
	case t.Kind() == reflect.Map:
		return &plan{
			kind: wip.KindJSON,
			form: "a JSON object",
			encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
				return e.appendObject(b, *mem.At[map[string]any](p), 0)
			},
			decode: func(d *decoder, p mem.Ptr) (err error) {
				if d.Peek() == 'n' {
					return d.Null()
				}
				*mem.At[map[string]any](p), err = d.object()
				return err
			},
		}
	}
	return &plan{
		kind:   wip.KindJSON,
		absent: func(p mem.Ptr) bool { return *mem.At[any](p) == nil },
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			return e.appendAny(b, *mem.At[any](p), 0)
		},
		decode: func(d *decoder, p mem.Ptr) (err error) {
			*mem.At[any](p), err = d.any()
			return err
		},
	}
}

// An anyEncoder writes what an any holds, whose type shows only in a result.
type anyEncoder struct {
	leaks *leakCheck // nil in a client, which withholds nothing
}

func (e *anyEncoder) appendOther(b []byte, value any, depth int) ([]byte, error) {
	if e.leaks != nil && value != nil {
		if err := e.leaks.inAny(reflect.ValueOf(value)); err != nil {
			return b, err
		}
	}
	return appendMarshaled(b, value, depth)
}

// appendAny writes the types that decoding makes, and leaves all others to
// encoding/json.
func (e *anyEncoder) appendAny(b []byte, value any, depth int) (_ []byte, err error) {
	if depth > maxResultNesting/10 {
		return e.appendOther(b, value, depth) // it can tell a cycle from a deep value
	}
	switch v := value.(type) {
	case nil:
		return append(b, "null"...), nil
	case string:
		return jsonio.AppendString(b, v)
	case float64:
		return jsonio.AppendNumber(b, v, 64)
	case bool:
		return strconv.AppendBool(b, v), nil
	case int:
		return strconv.AppendInt(b, int64(v), 10), nil
	case json.Number:
		if isNumeral([]byte(v)) {
			return append(b, v...), nil
		}
	case map[string]any:
		if v != nil {
			return e.appendObject(b, v, depth)
		}
	case []any:
		if v != nil {
			b = append(b, '[')
			for _, item := range v {
				if b, err = e.appendAny(b, item, depth+1); err != nil {
					return b, err
				}
				b = append(b, ',')
			}
			return closeWith(b, ']'), nil
		}
	}
	return e.appendOther(b, value, depth)
}

func (e *anyEncoder) appendObject(b []byte, object map[string]any, depth int) (_ []byte, err error) {
	names := make([]string, 0, 16)
	for name := range object {
		names = append(names, name)
	}
	slices.Sort(names)
	b = append(b, '{')
	for _, name := range names {
		if b, err = jsonio.AppendString(b, name); err != nil {
			return b, err
		}
		if b, err = e.appendAny(append(b, ':'), object[name], depth+1); err != nil {
			return b, err
		}
		b = append(b, ',')
	}
	return closeWith(b, '}'), nil
}

// closeWith ends an object or list in which every element is followed by a comma.
func closeWith(b []byte, closer byte) []byte {
	if last := len(b) - 1; b[last] == ',' {
		b[last] = closer
		return b
	}
	return append(b, closer)
}

// any reads a json value. Numbers become json.Number, so no digit is lost.
func (d *decoder) any() (any, error) {
	switch d.Peek() {
	case 'n':
		return nil, d.Null()
	case 't', 'f':
		return d.Bool()
	case '0':
		digits, err := d.Numeral("a number")
		return json.Number(digits), err
	case '{':
		return d.object()
	case '[':
		list := []any{}
		err := d.List(func() error {
			item, err := d.any()
			list = append(list, item)
			return err
		})
		return list, err
	}
	text, err := d.Text("a JSON value")
	return string(text), err
}

func (d *decoder) object() (map[string]any, error) {
	if err := d.OpenObject(); err != nil {
		return nil, err
	}
	object := map[string]any{}
	for {
		text, more, err := d.Name()
		if !more {
			return object, err
		}
		name, size := string(text), len(object)
		if object[name], err = d.any(); err != nil {
			return nil, err
		}
		if len(object) == size {
			return nil, jsonio.Faultf("duplicate member %s", jsonio.Show(name))
		}
	}
}
