package wipproto

import (
	"context"
	"reflect"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// enumType compiles a generated enum. Its cases have the names of the schema.
// Of several names for one number all are read, and the first is written.
func enumType(t reflect.Type, b *codec.Builder) codec.ForeignType {
	enum := reflect.Zero(t).Interface().(protoreflect.Enum).Descriptor()
	if enum.FullName() == "google.protobuf.NullValue" {
		return codec.ForeignType{
			Kind:   wip.KindUnit,
			Encode: func(_ context.Context, b []byte, _ any) ([]byte, error) { return append(b, "null"...), nil },
			Decode: func(d codec.ForeignDecoder, _ any) error { return d.Null() },
		}
	}
	docs := map[protoreflect.EnumNumber]string{}
	for _, constant := range b.Notes(t).Constants {
		docs[constant.Value.(protoreflect.Enum).Number()] = constant.Doc
	}
	var (
		names  []string
		cases  []wip.Case
		labels = map[protoreflect.EnumNumber]string{}
	)
	for v := range each(enum.Values()) {
		name := string(v.Name())
		names = append(names, name)
		cases = append(cases, wip.Case{Name: name, Documentation: codec.Documentation(docs[v.Number()], "")})
		if labels[v.Number()] == "" {
			labels[v.Number()] = string(jsonio.AppendLabel(nil, name))
		}
	}
	known := jsonio.RecordOf(names...)
	return codec.ForeignType{
		Kind: wip.KindEnum, Declared: true,
		Define: func(namer) wip.Type { return wip.Type{Kind: wip.KindEnum, Cases: cases} },
		Encode: func(_ context.Context, b []byte, pointer any) ([]byte, error) {
			number := pointer.(protoreflect.Enum).Number()
			label, ok := labels[number]
			if !ok {
				return b, jsonio.Faultf("%d is not among the values of %s", number, enum.FullName())
			}
			return append(b, label...), nil
		},
		Decode: func(d codec.ForeignDecoder, pointer any) error {
			i, err := d.Case(known)
			if err == nil {
				reflect.ValueOf(pointer).Elem().SetInt(int64(enum.Values().Get(i).Number()))
			}
			return err
		},
	}
}

// enumValue is the codec of an enum in a message.
func enumValue(enum protoreflect.EnumType, part codec.Part) value {
	pointerTo := func(number protoreflect.EnumNumber) any {
		v := reflect.ValueOf(enum.New(number))
		pointer := reflect.New(v.Type())
		pointer.Elem().Set(v)
		return pointer.Interface()
	}
	// The Part takes a pointer, and making one for each result would allocate.
	declared := map[protoreflect.EnumNumber]any{}
	for v := range each(enum.Descriptor().Values()) {
		declared[v.Number()] = pointerTo(v.Number())
	}
	return value{
		part: part, form: part.Form(),
		encode: func(ctx context.Context, b []byte, v protoreflect.Value) ([]byte, error) {
			pointer, ok := declared[v.Enum()]
			if !ok {
				pointer = pointerTo(v.Enum())
			}
			return part.Encode(ctx, b, pointer)
		},
		decode: func(d codec.ForeignDecoder) (protoreflect.Value, error) {
			pointer, err := part.Decode(d)
			if err != nil {
				return protoreflect.Value{}, err
			}
			return protoreflect.ValueOfEnum(pointer.(protoreflect.Enum).Number()), nil
		},
	}
}
