package codec

import (
	"context"
	"encoding/json"
	"reflect"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// scalarPlan returns the plan of a boolean, number, string or byte slice, or nil.
func scalarPlan(t reflect.Type) *plan {
	switch t.Kind() {
	case reflect.Bool:
		return boolPlan()
	case reflect.Int:
		return integerPlan[int]()
	case reflect.Int8:
		return integerPlan[int8]()
	case reflect.Int16:
		return integerPlan[int16]()
	case reflect.Int32:
		return integerPlan[int32]()
	case reflect.Int64:
		return integerPlan[int64]()
	case reflect.Uint:
		return integerPlan[uint]()
	case reflect.Uint8:
		return integerPlan[uint8]()
	case reflect.Uint16:
		return integerPlan[uint16]()
	case reflect.Uint32:
		return integerPlan[uint32]()
	case reflect.Uint64:
		return integerPlan[uint64]()
	case reflect.Float32:
		return numberPlan[float32](32)
	case reflect.Float64:
		return numberPlan[float64](64)
	case reflect.String:
		return stringPlan()
	case reflect.Slice:
		if elem := t.Elem(); elem.Kind() == reflect.Uint8 && !isText(elem) && !isJSON(elem) {
			return bytesPlan()
		}
	}
	return nil
}

func boolPlan() *plan {
	return &plan{
		kind: wip.KindBoolean,
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			if *mem.At[bool](p) {
				return append(b, "true"...), nil
			}
			return append(b, "false"...), nil
		},
		decode: func(d *decoder, p mem.Ptr) (err error) {
			*mem.At[bool](p), err = d.Bool()
			return err
		},
	}
}

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64
}

func integerPlan[T integer]() *plan {
	return &plan{
		kind: wip.KindInteger,
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			n := *mem.At[T](p)
			if n > 0 && uint64(n) > jsonio.MaxInteger || n < 0 && int64(n) < -jsonio.MaxInteger {
				return b, jsonio.Faultf("%d is past the wire's ±(2^53-1); send it as text, in a field of its own with `json:\",string\"`, or through a conversion", n)
			}
			return jsonio.AppendInteger(b, int64(n)), nil
		},
		decode: func(d *decoder, p mem.Ptr) error {
			n, err := d.Integer()
			if int64(T(n)) != n || (T(n) < 0) != (n < 0) {
				return jsonio.Faultf("%d is outside the range of %T", n, T(0))
			}
			*mem.At[T](p) = T(n)
			return err
		},
	}
}

func numberPlan[T float32 | float64](bits int) *plan {
	return &plan{
		kind: wip.KindNumber,
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			return jsonio.AppendNumber(b, float64(*mem.At[T](p)), bits)
		},
		decode: func(d *decoder, p mem.Ptr) error {
			f, err := d.Number(bits)
			*mem.At[T](p) = T(f)
			return err
		},
	}
}

// numeralPlan serves json.Number, which keeps a number's digits.
func numeralPlan() *plan {
	return &plan{
		kind: wip.KindNumber,
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			return appendMarshaled(b, *mem.At[json.Number](p), 0)
		},
		decode: func(d *decoder, p mem.Ptr) error {
			digits, err := d.Numeral("a number")
			if err != nil {
				return err
			}
			*mem.At[string](p) = string(digits)
			_, err = jsonio.ParseNumber(digits, 64)
			return err
		},
	}
}

func stringPlan() *plan {
	return &plan{
		kind: wip.KindString,
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			return jsonio.AppendString(b, *mem.At[string](p))
		},
		decode: func(d *decoder, p mem.Ptr) error {
			text, err := d.Text("a string")
			*mem.At[string](p) = string(text)
			return err
		},
	}
}

func entryPlan() *plan {
	text := stringPlan()
	check := func(p mem.Ptr) error {
		if err := mem.At[wip.Path](p).Check(); err != nil {
			return jsonio.Faultf("%v", err)
		}
		return nil
	}
	return &plan{
		kind: wip.KindEntry,
		encode: func(ctx context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			if err := check(p); err != nil {
				return b, err
			}
			return text.encode(ctx, b, p)
		},
		decode: func(d *decoder, p mem.Ptr) error {
			if err := text.decode(d, p); err != nil {
				return err
			}
			return check(p)
		},
	}
}

func bytesPlan() *plan {
	return &plan{
		kind: wip.KindBytes,
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			return jsonio.AppendBytes(b, *mem.At[[]byte](p)), nil
		},
		decode: func(d *decoder, p mem.Ptr) (err error) {
			*mem.At[[]byte](p), err = d.Bytes([]byte{})
			return err
		},
	}
}
