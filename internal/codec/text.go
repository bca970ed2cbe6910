package codec

import (
	"bytes"
	"context"
	"encoding"
	"errors"
	"math/big"
	"net/url"
	"reflect"
	"strconv"
	"time"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

var (
	durationType = reflect.TypeFor[time.Duration]()
	timeType     = reflect.TypeFor[time.Time]()
	urlType      = reflect.TypeFor[url.URL]()
)

// textForms has the forms of well-known text types, by import path and name.
// Their text methods are used whatever JSON methods they have, and keep no input.
var textForms = map[string]string{
	"time.Time":                   timeForm,
	"github.com/google/uuid.UUID": uuidForm,
	"net.IP":                      addressForm,
	"net/netip.Addr":              addressForm,
	"net/netip.AddrPort":          "an IP address and port, such as 192.0.2.1:80",
	"net/netip.Prefix":            "an IP prefix, such as 192.0.2.0/24",
	"math/big.Int":                integerForm,
}

const (
	timeForm    = "an RFC 3339 time, such as 2026-01-31T09:30:00Z"
	uuidForm    = "a UUID, such as 0b5e3c1a-7f64-4d29-9c80-52a1e6d4f7b3"
	numberForm  = `a number as text, such as "1.5"`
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

// text compiles a type that travels as a string.
func (c *compiler) text(t reflect.Type, where string) *plan {
	if t == urlType {
		return urlPlan()
	}
	form, isKnown := textFormOf(t)
	throughJSON := !isKnown && hasJSONMethods(t) && !overridesPromotedJSON(t)
	if c.dir == outward && !has[encoding.TextMarshaler](t) {
		return c.mistake(t, where, "%s has UnmarshalText but no MarshalText; add it, or register a conversion", shortName(t))
	}
	if c.dir == inward && !has[encoding.TextUnmarshaler](t) && (!throughJSON || !readsJSON(t)) {
		return c.mistake(t, where, "%s has MarshalText but no UnmarshalText; add it, or register a conversion", shortName(t))
	}
	typ := mem.TypeOf(t)
	p := textPlan(form, textFormatter(typ), textParser(typ, isKnown))
	if throughJSON {
		return quotingJSONPlan(typ, p)
	}
	return p
}

// textFormOf says what the text of a t looks like, and whether t is a well-known
// type or merely embeds one.
func textFormOf(t reflect.Type) (form string, isKnown bool) {
	source := t
	if hasEmbedded(t) && t.NumField() == 1 && !declaresText(t) && !declaresJSON(t) {
		source = Pointee(t.Field(0).Type)
	}
	form, isKnown = textForms[source.PkgPath()+"."+source.Name()]
	if isKnown {
		return form, true
	}
	if isDecimal(t) {
		return numberForm, false
	}
	return "the text form of " + shortName(t), false
}

func textFormatter(typ mem.Type) func(b []byte, p mem.Ptr) ([]byte, error) {
	// A promoted AppendText would bypass the type's own MarshalText.
	if has[encoding.TextAppender](typ.Type) && !hasEmbedded(typ.Type) {
		return func(b []byte, p mem.Ptr) ([]byte, error) {
			return typ.Pointer(p).(encoding.TextAppender).AppendText(b)
		}
	}
	return func(b []byte, p mem.Ptr) ([]byte, error) {
		text, err := typ.Pointer(p).(encoding.TextMarshaler).MarshalText()
		return append(b, text...), err
	}
}

func textParser(typ mem.Type, isKnown bool) func(text []byte, p mem.Ptr) error {
	limited := isDecimal(typ.Type)
	return func(text []byte, p mem.Ptr) error {
		if limited {
			if err := checkDecimalSize(text); err != nil {
				return err
			}
		}
		target := typ.Pointer(p).(encoding.TextUnmarshaler)
		if n, ok := target.(*big.Int); ok {
			if _, ok := n.SetString(string(text), 10); !ok { // to UnmarshalText, "010" is 8
				return strconv.ErrSyntax
			}
			return nil
		}
		if !isKnown {
			text = bytes.Clone(text) // it may keep the slice, whose memory serves the next request
		}
		return target.UnmarshalText(text)
	}
}

func urlPlan() *plan {
	return textPlan("a URL, such as https://example.com/a?b=c",
		func(b []byte, p mem.Ptr) ([]byte, error) { return mem.At[url.URL](p).AppendBinary(b) },
		func(text []byte, p mem.Ptr) error { return mem.At[url.URL](p).UnmarshalBinary(text) })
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
