package codec

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// likeEncodingJSON writes values as encoding/json of Go 1.27 does. That of Go 1.26
// does not know MarshalJSONTo, and would show the fields of a type that masks
// itself with it.
var likeEncodingJSON = jsonv2.JoinOptions(jsonv1.DefaultOptionsV1(), jsonv2.WithMarshalers(jsonv2.MarshalToFunc(writeNumber)))

// writeNumber is needed because Go 1.26's json.Number is a mere string to jsonv2.
func writeNumber(enc *jsontext.Encoder, n json.Number) error {
	container, written := enc.StackIndex(enc.StackDepth())
	isName := container == '{' && written%2 == 0
	if quoted, _ := jsonv2.GetOption(enc.Options(), jsonv2.StringifyNumbers); quoted || isName {
		return enc.WriteToken(jsontext.String(string(n)))
	}
	digits, err := json.Marshal(n)
	if err != nil {
		return err
	}
	return enc.WriteValue(digits)
}

// appendMarshaled appends what encoding/json makes of value, if the wire allows it.
func appendMarshaled(b []byte, value any, depth int) ([]byte, error) {
	raw, err := jsonv2.Marshal(value, likeEncodingJSON)
	if err == nil {
		err = jsonio.Inspect(raw, maxResultNesting-depth)
	}
	if err != nil {
		return b, jsonio.Faultf("%v", err)
	}
	return append(b, raw...), nil
}

// unmarshalJSON reads raw as encoding/json does. The target may keep raw.
func unmarshalJSON(raw []byte, target any) error {
	switch own := target.(type) {
	case jsonv2.UnmarshalerFrom:
		return jsonv2.Unmarshal(raw, own, jsonv1.DefaultOptionsV1())
	case json.Unmarshaler:
		return own.UnmarshalJSON(raw)
	}
	dec := json.NewDecoder(bytes.NewReader(raw))
	dec.UseNumber()
	return dec.Decode(target)
}

// marshalerPlan leaves a type with JSON methods to encoding/json.
func marshalerPlan(typ mem.Type) *plan {
	form := ""
	if sample := reflect.New(typ.Type).Elem(); sample.CanInt() || sample.CanUint() {
		fillSample(sample)
		if string(tryMarshal(sample)) == `"1"` { // as a snowflake.ID, which refuses a bare number
			form = integerForm
		}
	}
	return jsonMethodsPlan(typ, wip.KindJSON, form, isDecimal(typ.Type))
}

// jsonMethodsPlan serves a type through its JSON methods. With a kind other than
// json, a string or a number, it holds both the type and its callers to that.
func jsonMethodsPlan(typ mem.Type, kind wip.Kind, form string, decimal bool) *plan {
	want := form
	if want == "" {
		want = "JSON that fits " + shortName(typ.Type)
	}
	p := &plan{kind: kind, form: form, opaque: true, decimal: decimal}
	p.encode = func(_ context.Context, b []byte, at mem.Ptr) ([]byte, error) {
		start := len(b)
		b, err := appendMarshaled(b, typ.Pointer(at), 0)
		if err == nil && !fitsKind(b[start:], kind) {
			err = jsonio.Faultf("%s wrote %s, which is no %s; register a conversion for it", shortName(typ.Type), jsonio.Show(b[start:]), kind)
		}
		return b, err
	}
	p.decode = func(d *decoder, at mem.Ptr) error {
		raw, err := d.ownCopy(kind, want)
		if err != nil {
			return err
		}
		if decimal {
			err = checkDecimalSize(raw)
		}
		if err == nil {
			err = unmarshalJSON(raw, typ.Pointer(at))
		}
		if err != nil {
			return rejected(err, want, bytes.Trim(raw, `"`))
		}
		return nil
	}
	return p
}

func fitsKind(raw []byte, kind wip.Kind) bool {
	switch kind {
	case wip.KindString:
		return raw[0] == '"'
	case wip.KindNumber:
		_, err := jsonio.ParseNumber(raw, 64)
		return err == nil
	}
	return true
}

// ownCopy reads a value of the kind into new memory. An unmarshaler may keep the
// slice, and the input's memory serves the next request.
func (d *decoder) ownCopy(kind wip.Kind, want string) ([]byte, error) {
	switch kind {
	case wip.KindString:
		// Quoting anew drops needless escapes, which many unmarshalers do not undo.
		text, err := d.Text(want)
		return jsonio.AppendLabel(nil, string(text)), err
	case wip.KindNumber:
		digits, err := d.Numeral("a number")
		if err == nil {
			_, err = jsonio.ParseNumber(digits, 64)
		}
		return bytes.Clone(digits), err
	}
	raw, err := d.JSON()
	return bytes.Clone(raw), err
}

// quotingJSONPlan serves a type whose JSON methods seem only to quote its text.
// They are called all the same, since they may mask or check other values than
// the sample.
func quotingJSONPlan(typ mem.Type, text *plan) *plan {
	p := jsonMethodsPlan(typ, wip.KindString, text.form, isDecimal(typ.Type))
	throughJSON := p.encode
	p.encode = func(ctx context.Context, b []byte, at mem.Ptr) ([]byte, error) {
		out, err := throughJSON(ctx, b, at)
		if err != nil && typ.Value(at).IsZero() {
			return text.encode(ctx, b, at) // a zero ID that is null in JSON still has a text
		}
		return out, err
	}
	return p
}
