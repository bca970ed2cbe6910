package codec

import (
	"context"
	"encoding"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

var durationType = reflect.TypeFor[time.Duration]()

// textForms has the forms of well-known text types, by import path and name.
var textForms = map[string]string{
	"time.Time":                   "an RFC 3339 time, such as 2026-01-31T09:30:00Z",
	"github.com/google/uuid.UUID": "a UUID, such as 0b5e3c1a-7f64-4d29-9c80-52a1e6d4f7b3",
	"net.IP":                      addressForm,
	"net/netip.Addr":              addressForm,
	"net/netip.AddrPort":          "an IP address and port, such as 192.0.2.1:80",
	"net/netip.Prefix":            "an IP prefix, such as 192.0.2.0/24",
	"math/big.Int":                integerForm,
}

const (
	addressForm = "an IP address, such as 192.0.2.1 or 2001:db8::1"
	integerForm = `an integer as text, such as "42"`
)

// textPlan serves a type that travels as a string of the given form.
func textPlan(form string, format func(b []byte, p mem.Ptr) ([]byte, error), parse func(text []byte, p mem.Ptr) error) *plan {
	return &plan{
		kind: wip.KindString,
		form: form,
		encode: func(_ context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			start := len(b)
			b, err := format(b, p)
			if err != nil {
				return nil, jsonio.Faultf("%v", err)
			}
			return jsonio.QuoteTail(b, start)
		},
		decode: func(d *decoder, p mem.Ptr) error {
			text, err := d.Text(form)
			if err != nil {
				return err
			}
			if err := parse(text, p); err != nil {
				return rejected(err, form, text)
			}
			return nil
		},
	}
}

// rejected words an unmarshaler's error for the caller. Only a refusal's own
// text is meant for strangers.
func rejected(err error, form string, input []byte) error {
	if refusal, ok := errors.AsType[*wip.Refusal](err); ok {
		return jsonio.Faultf("%s", refusal.Message)
	}
	return jsonio.Faultf("want %s, got %s", form, jsonio.Show(input))
}

func (c *compiler) text(t reflect.Type, where string) *plan {
	if c.dir == outward && !has[encoding.TextMarshaler](t) {
		return c.mistake(t, where, "%s has UnmarshalText but no MarshalText; add it, or register a conversion", shortName(t))
	}
	if c.dir == inward && !has[encoding.TextUnmarshaler](t) {
		return c.mistake(t, where, "%s has MarshalText but no UnmarshalText; add it, or register a conversion", shortName(t))
	}
	source := t
	if hasEmbedded(t) && t.NumField() == 1 && !declaresText(t) {
		source = Pointee(t.Field(0).Type)
	}
	form, known := textForms[source.PkgPath()+"."+source.Name()]
	if !known {
		form = "the text form of " + shortName(t)
	}
	typ := mem.TypeOf(t)
	appends := has[encoding.TextAppender](t) && !hasEmbedded(t) // a promoted AppendText would bypass the type's own MarshalText
	parse := func(text []byte, p mem.Ptr) error {
		return typ.Pointer(p).(encoding.TextUnmarshaler).UnmarshalText(text)
	}
	if t.PkgPath() == "math/big" {
		parse = func(text []byte, p mem.Ptr) error { return parseBig(text, typ.Pointer(p).(encoding.TextUnmarshaler)) }
	}
	return textPlan(form,
		func(b []byte, p mem.Ptr) ([]byte, error) {
			if appends {
				return typ.Pointer(p).(encoding.TextAppender).AppendText(b)
			}
			text, err := typ.Pointer(p).(encoding.TextMarshaler).MarshalText()
			return append(b, text...), err
		}, parse)
}

// maxBigText bounds a number of math/big, whose parsing takes quadratic time.
const maxBigText = 10_000

func parseBig(text []byte, into encoding.TextUnmarshaler) error {
	if len(text) > maxBigText {
		return wip.InvalidArguments("a number may have at most %d characters", maxBigText)
	}
	n, ok := into.(*big.Int)
	if !ok {
		return into.UnmarshalText(text)
	}
	if _, ok := n.SetString(string(text), 10); !ok { // to UnmarshalText, "010" is 8
		return strconv.ErrSyntax
	}
	return nil
}

func durationPlan() *plan {
	return textPlan("a duration, such as 1h30m or 250ms",
		func(b []byte, p mem.Ptr) ([]byte, error) {
			d := *mem.At[time.Duration](p)
			b = append(b, d.String()...)
			// String gives 1h30m0s and 2h0m0s.
			for _, unit := range [...]time.Duration{time.Minute, time.Hour} {
				if d != 0 && d%unit == 0 {
					b = b[:len(b)-2]
				}
			}
			return b, nil
		},
		func(text []byte, p mem.Ptr) (err error) {
			*mem.At[time.Duration](p), err = time.ParseDuration(string(text))
			return err
		})
}

// quoted returns the plan for a field with `json:",string"`, which changes only
// booleans and numbers.
func (c *compiler) quoted(inner *plan) *plan {
	if inner.inner != nil {
		p := inner.rebuild(c.quoted(inner.inner))
		p.typ = inner.typ
		c.hider.guard(p)
		return p
	}
	form := map[wip.Kind]string{
		wip.KindBoolean: `"true" or "false"`,
		wip.KindInteger: integerForm,
		wip.KindNumber:  `a number as text, such as "1.5"`,
	}[inner.kind]
	if form == "" {
		return inner
	}
	plain := numeralPlan()
	if inner.typ.Kind() != reflect.String {
		plain = scalarPlan(inner.typ.Type)
	}
	p := textPlan(form,
		func(b []byte, p mem.Ptr) ([]byte, error) {
			switch v := inner.typ.Value(p); {
			case v.CanInt():
				return strconv.AppendInt(b, v.Int(), 10), nil
			case v.CanUint():
				return strconv.AppendUint(b, v.Uint(), 10), nil
			}
			return plain.encode(context.Background(), b, p)
		},
		func(text []byte, p mem.Ptr) error {
			if raw := jsontext.Value(text); inner.typ.Kind() == reflect.String && (raw.Kind() != '0' || !raw.IsValid()) {
				return strconv.ErrSyntax // a json.Number
			}
			return parseScalar(string(text), inner.typ.Value(p))
		})
	p.typ = inner.typ
	c.hider.guard(p)
	return p
}

// parseScalar sets v, a boolean, number or string, from its text.
func parseScalar(text string, v reflect.Value) error {
	switch {
	case v.CanInt():
		n, err := strconv.ParseInt(text, 10, v.Type().Bits())
		v.SetInt(n)
		return err
	case v.CanUint():
		n, err := strconv.ParseUint(text, 10, v.Type().Bits())
		v.SetUint(n)
		return err
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, v.Type().Bits())
		if v.SetFloat(f); math.IsNaN(f) || math.IsInf(f, 0) {
			return strconv.ErrRange
		}
		return err
	case v.Kind() == reflect.String:
		v.SetString(text)
	case text == "true" || text == "false":
		v.SetBool(text == "true")
	default:
		return fmt.Errorf("%q is no boolean", text)
	}
	return nil
}
