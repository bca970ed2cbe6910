package wipproto

import (
	"context"
	"math"
	"reflect"
	"strconv"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A value is the codec of one value: a singular field, an item of a list, or a
// key or a value of a map.
type value struct {
	kind   wip.Kind   // of a scalar, or else
	part   codec.Part // a message or an enum
	form   string
	encode func(ctx context.Context, b []byte, v protoreflect.Value) ([]byte, error)
	decode func(d codec.ForeignDecoder) (protoreflect.Value, error)
}

// A namer gives the type by which a Descriptor refers to a message or an enum.
type namer = func(codec.Part) wip.Type

func (v *value) wipType(typeOf namer) wip.Type {
	if v.kind != "" {
		return wip.Type{Kind: v.kind}
	}
	return typeOf(v.part)
}

// valueOf compiles the values of a field of m: its items if it is a list or a map.
func valueOf(m protoreflect.Message, field protoreflect.FieldDescriptor, b *codec.Builder) value {
	item, where := field, string(field.Name())
	if field.IsMap() {
		item = field.MapValue()
	}
	switch {
	case item.Message() != nil:
		return messageValue(b.Part(structOf(newItem(m, field)), where))
	case item.Enum() != nil:
		enum, err := protoregistry.GlobalTypes.FindEnumByName(item.Enum().FullName())
		if err != nil {
			b.Mistake(where, "the enum %s has no Go type; import its generated package", item.Enum().FullName())
			return value{kind: wip.KindUnit}
		}
		return enumValue(enum, b.Part(reflect.TypeOf(enum.New(0)), where))
	}
	return scalarValue(item.Kind())
}

// newItem returns a new message of the type that a field of m holds.
func newItem(m protoreflect.Message, field protoreflect.FieldDescriptor) protoreflect.Message {
	switch empty := m.NewField(field); {
	case field.IsMap():
		return empty.Map().NewValue().Message()
	case field.IsList():
		return empty.List().NewElement().Message()
	default:
		return empty.Message()
	}
}

func messageValue(part codec.Part) value {
	return value{
		part: part, form: part.Form(),
		encode: func(ctx context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
			return part.Encode(ctx, b, v.Message().Interface())
		},
		decode: func(d codec.ForeignDecoder) (protoreflect.Value, error) {
			message, err := part.Decode(d)
			if err != nil {
				return protoreflect.Value{}, err
			}
			return protoreflect.ValueOfMessage(reflected(message)), nil
		},
	}
}

const integerForm = `an integer as text, such as "42"`

func scalarValue(kind protoreflect.Kind) value {
	switch kind {
	case protoreflect.BoolKind:
		return value{kind: wip.KindBoolean, encode: encodeBool, decode: decodeBool}
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return value{kind: wip.KindInteger, encode: encodeInt32, decode: decodeInt32}
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return value{kind: wip.KindInteger, encode: encodeUint32, decode: decodeUint32}
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return value{kind: wip.KindString, form: integerForm, encode: encodeInt64, decode: decodeInt64}
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return value{kind: wip.KindString, form: integerForm, encode: encodeUint64, decode: decodeUint64}
	case protoreflect.FloatKind:
		return value{kind: wip.KindNumber, encode: encodeFloat, decode: decodeFloat}
	case protoreflect.DoubleKind:
		return value{kind: wip.KindNumber, encode: encodeDouble, decode: decodeDouble}
	case protoreflect.BytesKind:
		return value{kind: wip.KindBytes, encode: encodeBytes, decode: decodeBytes}
	default:
		return value{kind: wip.KindString, encode: encodeString, decode: decodeString}
	}
}

func encodeBool(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return strconv.AppendBool(b, v.Bool()), nil
}

func encodeInt32(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return jsonio.AppendInteger(b, v.Int()), nil
}

func encodeUint32(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return jsonio.AppendInteger(b, int64(v.Uint())), nil
}

func encodeInt64(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return append(jsonio.AppendInteger(append(b, '"'), v.Int()), '"'), nil
}

func encodeUint64(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return append(strconv.AppendUint(append(b, '"'), v.Uint(), 10), '"'), nil
}

func encodeFloat(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return jsonio.AppendNumber(b, v.Float(), 32)
}

func encodeDouble(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return jsonio.AppendNumber(b, v.Float(), 64)
}

func encodeBytes(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return jsonio.AppendBytes(b, v.Bytes()), nil
}

func encodeString(_ context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
	return jsonio.AppendString(b, v.String())
}

func decodeBool(d codec.ForeignDecoder) (protoreflect.Value, error) {
	v, err := d.Bool()
	return protoreflect.ValueOfBool(v), err
}

func decodeInt32(d codec.ForeignDecoder) (protoreflect.Value, error) {
	n, err := d.Integer()
	if n < math.MinInt32 || n > math.MaxInt32 {
		err = jsonio.Faultf("%d is outside the range of int32", n)
	}
	return protoreflect.ValueOfInt32(int32(n)), err
}

func decodeUint32(d codec.ForeignDecoder) (protoreflect.Value, error) {
	n, err := d.Integer()
	if n < 0 || n > math.MaxUint32 {
		err = jsonio.Faultf("%d is outside the range of uint32", n)
	}
	return protoreflect.ValueOfUint32(uint32(n)), err
}

func decodeInt64(d codec.ForeignDecoder) (protoreflect.Value, error) {
	text, err := d.Text(integerForm)
	if err != nil {
		return protoreflect.Value{}, err
	}
	n, err := strconv.ParseInt(string(text), 10, 64)
	if err != nil {
		err = jsonio.Faultf("want %s, in the range of int64, got %s", integerForm, jsonio.Show(text))
	}
	return protoreflect.ValueOfInt64(n), err
}

func decodeUint64(d codec.ForeignDecoder) (protoreflect.Value, error) {
	text, err := d.Text(integerForm)
	if err != nil {
		return protoreflect.Value{}, err
	}
	n, err := strconv.ParseUint(string(text), 10, 64)
	if err != nil {
		err = jsonio.Faultf("want %s, in the range of uint64, got %s", integerForm, jsonio.Show(text))
	}
	return protoreflect.ValueOfUint64(n), err
}

func decodeFloat(d codec.ForeignDecoder) (protoreflect.Value, error) {
	f, err := d.Number(32)
	return protoreflect.ValueOfFloat32(float32(f)), err
}

func decodeDouble(d codec.ForeignDecoder) (protoreflect.Value, error) {
	f, err := d.Number(64)
	return protoreflect.ValueOfFloat64(f), err
}

func decodeBytes(d codec.ForeignDecoder) (protoreflect.Value, error) {
	data, err := d.Bytes([]byte{}) // not nil, which for some fields means that they are not set
	return protoreflect.ValueOfBytes(data), err
}

func decodeString(d codec.ForeignDecoder) (protoreflect.Value, error) {
	text, err := d.Text("a string")
	return protoreflect.ValueOfString(string(text)), err
}
