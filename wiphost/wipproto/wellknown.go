package wipproto

import (
	"bytes"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/fieldmaskpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

const (
	timeForm     = "an RFC 3339 time, such as 2026-01-31T09:30:00Z"
	durationForm = "a number of seconds with an s, such as 90s or 0.25s"
	maskForm     = "names of fields with commas between them, such as displayName,address.city"
)

// isWellKnown reports whether a message has a form of its own in protobuf's JSON.
func isWellKnown(message protoreflect.MessageDescriptor) bool {
	names := []protoreflect.Name{"Timestamp", "Duration", "FieldMask", "Any", "Struct", "ListValue", "Value"}
	return isWrapper(message) || message.FullName().Parent() == "google.protobuf" && slices.Contains(names, message.Name())
}

// wellKnownType compiles such a message.
func wellKnownType(m protoreflect.Message, b *codec.Builder) codec.ForeignType {
	switch m.Descriptor().Name() {
	case "Timestamp":
		return codec.ForeignType{Kind: wip.KindString, Form: timeForm, Encode: encodeTimestamp, Decode: decodeTimestamp}
	case "Duration":
		return codec.ForeignType{Kind: wip.KindString, Form: durationForm, Encode: encodeDuration, Decode: decodeDuration}
	case "FieldMask":
		return codec.ForeignType{Kind: wip.KindString, Form: maskForm, Encode: encodeJSON, Decode: decodeMask}
	}
	if !isWrapper(m.Descriptor()) {
		return jsonType(m, b)
	}
	field := m.Descriptor().Fields().Get(0)
	item := scalarValue(field.Kind())
	held := singularMember(field, item)
	return codec.ForeignType{
		Kind: item.kind, Form: item.form,
		Encode: func(ctx context.Context, b []byte, pointer any) ([]byte, error) {
			return held.encode(ctx, b, instanceOf(pointer))
		},
		Decode: func(d codec.ForeignDecoder, pointer any) error { return held.decode(d, instanceOf(pointer)) },
	}
}

// isWrapper reports whether a message is google.protobuf.StringValue or one of its kin.
func isWrapper(message protoreflect.MessageDescriptor) bool {
	return message.ParentFile().Path() == "google/protobuf/wrappers.proto"
}

// isEmpty reports whether a message, which may be nil, is google.protobuf.Empty.
func isEmpty(message protoreflect.MessageDescriptor) bool {
	return message != nil && message.FullName() == "google.protobuf.Empty"
}

func encodeTimestamp(_ context.Context, b []byte, pointer any) ([]byte, error) {
	stamp := pointer.(*timestamppb.Timestamp)
	if err := stamp.CheckValid(); err != nil {
		return b, jsonio.Faultf("%v", err)
	}
	b = time.Unix(stamp.Seconds, 0).UTC().AppendFormat(append(b, '"'), time.RFC3339)
	return append(appendFraction(b[:len(b)-len("Z")], stamp.Nanos), `Z"`...), nil
}

func encodeDuration(_ context.Context, b []byte, pointer any) ([]byte, error) {
	duration := pointer.(*durationpb.Duration)
	if err := duration.CheckValid(); err != nil {
		return b, jsonio.Faultf("%v", err)
	}
	b = append(b, '"')
	seconds, nanos := duration.Seconds, duration.Nanos
	if seconds < 0 || nanos < 0 {
		b, seconds, nanos = append(b, '-'), -seconds, -nanos
	}
	return append(appendFraction(jsonio.AppendInteger(b, seconds), nanos), `s"`...), nil
}

// appendFraction appends a fraction of a second with 0, 3, 6 or 9 digits, as protobuf's JSON has it.
func appendFraction(b []byte, nanos int32) []byte {
	if nanos == 0 {
		return b
	}
	point := len(b)
	b = strconv.AppendInt(b, 1e9+int64(nanos), 10) // the leading 1 keeps the zeros after it
	b[point] = '.'
	for bytes.HasSuffix(b, []byte("000")) {
		b = b[:len(b)-3]
	}
	return b
}

func decodeTimestamp(d codec.ForeignDecoder, pointer any) error {
	text, err := d.Text(timeForm)
	if err != nil {
		return err
	}
	var t time.Time
	err = t.UnmarshalText(text)
	stamp := pointer.(*timestamppb.Timestamp)
	stamp.Seconds, stamp.Nanos = t.Unix(), int32(t.Nanosecond())
	if err != nil || !stamp.IsValid() {
		return jsonio.Faultf("want %s, got %s", timeForm, jsonio.Show(text))
	}
	return nil
}

func decodeDuration(d codec.ForeignDecoder, pointer any) error {
	text, err := d.Text(durationForm)
	if err != nil {
		return err
	}
	if protojson.Unmarshal(jsonio.AppendLabel(nil, string(text)), pointer.(*durationpb.Duration)) != nil {
		return jsonio.Faultf("want %s, got %s", durationForm, jsonio.Show(text))
	}
	return nil
}

// decodeMask reads the camelCase of protobuf's JSON, and also the schema's own
// names, which are those that a caller sees in the Descriptor.
func decodeMask(d codec.ForeignDecoder, pointer any) error {
	text, err := d.Text(maskForm)
	if err != nil || len(text) == 0 {
		return err
	}
	mask := pointer.(*fieldmaskpb.FieldMask)
	for path := range strings.SplitSeq(string(text), ",") {
		var name strings.Builder
		for _, c := range path {
			if 'A' <= c && c <= 'Z' {
				name.WriteByte('_')
				c += 'a' - 'A'
			}
			name.WriteRune(c)
		}
		if !protoreflect.FullName(name.String()).IsValid() {
			return jsonio.Faultf("want %s, got %s", maskForm, jsonio.Show(text))
		}
		mask.Paths = append(mask.Paths, name.String())
	}
	return nil
}
