package wipproto

import (
	"context"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// A member of a record is a message's field, or a whole oneof.
type member struct {
	name  string
	label jsonio.Literal // the name as JSON, with its colon
	doc   *wip.Doc
	// required says that arguments must have it. An argument that is left out
	// stays unset, or for a field without presence zero, as on protobuf's wire.
	required bool
	// isSet is nil if results always have it.
	isSet   func(m protoreflect.Message) bool
	wipType func(typeOf namer) wip.Type
	encode  func(ctx context.Context, b []byte, m instance) ([]byte, error)
	decode  func(d codec.ForeignDecoder, m instance) error
}

// An instance is a message with its address, which protoreflect is slow to give for each field.
type instance struct {
	protoreflect.Message
	at mem.Ptr
}

func instanceOf(pointer any) instance {
	m := reflected(pointer)
	if !m.IsValid() { // a nil message in a list, which protobuf sends as an empty one
		m = m.New()
		pointer = m.Interface()
	}
	return instance{m, mem.Target(pointer)}
}

// recordType compiles a message that travels as its fields.
func recordType(m protoreflect.Message, b *codec.Builder) codec.ForeignType {
	t := recordOf(membersOf(m, b, nil), func() bool { return b.InArguments(structOf(m)) })
	t.Declared = true
	return t
}

// parametersType compiles a request, whose fields but for those filled in are an
// operation's parameters.
func parametersType(m protoreflect.Message, b *codec.Builder, filled []protoreflect.FieldDescriptor) codec.ForeignType {
	if isWellKnown(m.Descriptor()) && !isWrapper(m.Descriptor()) {
		// Its fields are not how it travels, so it is one parameter, named as a wrapper's is.
		whole := wellKnownType(m, b)
		return recordOf([]member{{
			name: "value", doc: codec.Documentation("", whole.Form), required: true,
			wipType: func(namer) wip.Type { return wip.Type{Kind: whole.Kind} },
			decode:  func(d codec.ForeignDecoder, m instance) error { return whole.Decode(d, m.Interface()) },
		}}, nil)
	}
	members := membersOf(m, b, filled)
	for i := range members {
		if field := m.Descriptor().Fields().ByName(protoreflect.Name(members[i].name)); field != nil && isMarkedRequired(field) {
			members[i].required = true
		}
	}
	return recordOf(members, func() bool { return true })
}

func membersOf(m protoreflect.Message, b *codec.Builder, except []protoreflect.FieldDescriptor) []member {
	var members []member
	oneofs := map[protoreflect.OneofDescriptor]bool{}
	for field := range each(m.Descriptor().Fields()) {
		switch oneof := realOneof(field); {
		case slices.Contains(except, field) || !isPublished(m, field, b):
		case oneof == nil:
			members = append(members, fieldMember(m, field, b))
		case !oneofs[oneof]:
			oneofs[oneof] = true
			members = append(members, oneofMember(m, oneof, b))
		}
	}
	for i := range members {
		members[i].label = jsonio.NewLiteral(string(jsonio.AppendLabel(nil, members[i].name)) + ":")
	}
	return members
}

// recordOf makes a record of the members. A type has one declaration for both
// directions, so what results always have is required only if no argument has that type.
func recordOf(members []member, inArguments func() bool) codec.ForeignType {
	names, optional := make([]string, len(members)), make([]bool, len(members))
	for i, f := range members {
		names[i], optional[i] = f.name, !f.required
	}
	closed := jsonio.NewRecord(names, optional)
	return codec.ForeignType{
		Kind: wip.KindRecord,
		Define: func(typeOf namer) wip.Type {
			record := wip.Type{Kind: wip.KindRecord}
			for _, f := range members {
				required := f.required || f.isSet == nil && !inArguments()
				record.Fields = append(record.Fields, wip.Field{Name: f.name, Required: required, Documentation: f.doc, Type: f.wipType(typeOf)})
			}
			return record
		},
		Encode: func(ctx context.Context, b []byte, pointer any) ([]byte, error) {
			return encodeRecord(ctx, b, members, instanceOf(pointer))
		},
		Decode: func(d codec.ForeignDecoder, pointer any) error {
			m := instanceOf(pointer)
			return d.Object(closed, func(i int) error { return members[i].decode(d, m) })
		},
	}
}

func encodeRecord(ctx context.Context, b []byte, members []member, m instance) (_ []byte, err error) {
	b = append(b, '{')
	for i := range members {
		f := &members[i]
		if f.isSet != nil && !f.isSet(m.Message) {
			continue
		}
		start := len(b)
		b, err = f.encode(ctx, f.label.Append(b), m)
		switch {
		case err == nil:
			b = append(b, ',')
		case codec.IsHidden(err) && f.isSet != nil:
			b = b[:start]
		default:
			return b, jsonio.InMember(codec.CannotLeaveOut(err), f.name)
		}
	}
	return codec.CloseWith(b, '}'), nil
}

func fieldMember(m protoreflect.Message, field protoreflect.FieldDescriptor, b *codec.Builder) member {
	var f member
	item := valueOf(m, field, b)
	form := item.form
	switch direct, ok := directMember(m, field, b); {
	case ok:
		f = direct
	case field.IsMap():
		f, form = mapMember(field, item), ""
	case field.IsList():
		f = listMember(field, item)
	default:
		f = singularMember(field, item)
	}
	if field.IsList() && form != "" {
		form = "each is " + form
	}
	f.name, f.doc = string(field.Name()), codec.Documentation(notesOf(goFieldOf(m, field), b).Doc, form)
	f.required = field.Cardinality() == protoreflect.Required
	// A service ends a listing with an empty next_page_token, and WIP with none.
	isCursor := strings.HasPrefix(f.name, wip.NextPrefix) && field.Kind() == protoreflect.StringKind
	if (field.HasPresence() || isCursor) && !f.required {
		f.isSet = func(m protoreflect.Message) bool { return m.Has(field) }
	}
	return f
}

func singularMember(field protoreflect.FieldDescriptor, item value) member {
	return member{
		wipType: item.wipType,
		encode: func(ctx context.Context, b []byte, m instance) ([]byte, error) {
			return item.encode(ctx, b, m.Get(field))
		},
		decode: func(d codec.ForeignDecoder, m instance) error {
			v, err := item.decode(d)
			if err == nil {
				m.Set(field, v)
			}
			return err
		},
	}
}

// directMember serves a scalar without presence, or a list of scalars, that is an
// exported field in Go. It is then all that its Go type says, and the codec of
// that type spares the allocations of protoreflect, which boxes every value.
func directMember(m protoreflect.Message, field protoreflect.FieldDescriptor, b *codec.Builder) (_ member, ok bool) {
	inGo, found := structOf(m).FieldByName(goFieldOf(m, field).name)
	isScalar := field.Message() == nil && field.Enum() == nil
	if !isScalar || field.HasPresence() || !found || !inGo.IsExported() {
		return member{}, false
	}
	part := b.Part(inGo.Type, string(field.Name()))
	if scalarValue(field.Kind()).form == integerForm {
		part = b.Quoted(part)
	}
	return member{
		wipType: func(typeOf namer) wip.Type { return typeOf(part) },
		encode: func(ctx context.Context, b []byte, m instance) ([]byte, error) {
			return part.EncodeAt(ctx, b, m.at.Add(inGo.Offset))
		},
		decode: func(d codec.ForeignDecoder, m instance) error {
			return part.DecodeAt(d, m.at.Add(inGo.Offset))
		},
	}, true
}

// oneofMember compiles a oneof into a union, with a case for each of its fields.
// A google.protobuf.Empty carries nothing, so its case has no payload.
func oneofMember(m protoreflect.Message, oneof protoreflect.OneofDescriptor, b *codec.Builder) member {
	type variant struct {
		member
		field   protoreflect.FieldDescriptor
		opening string // the union's JSON up to its payload
		bare    bool
	}
	var (
		variants []*variant
		names    []string
		bare     []bool
		byField  = map[protoreflect.FieldDescriptor]*variant{}
	)
	for field := range each(oneof.Fields()) {
		if isOmitted(m, field, b) {
			continue
		}
		v := &variant{member: member{name: string(field.Name())}, field: field, bare: isEmpty(field.Message())}
		v.opening = string(jsonio.AppendLabel([]byte(`{"$case":`), v.name))
		if !v.bare {
			v.member, v.opening = fieldMember(m, field, b), v.opening+`,"value":`
		}
		variants, names, bare = append(variants, v), append(names, v.name), append(bare, v.bare)
		byField[field] = v
	}
	cases := jsonio.NewRecord(names, bare)
	return member{
		name:  string(oneof.Name()),
		doc:   codec.Documentation(notesOf(goOneofOf(m, oneof), b).Doc, ""),
		isSet: func(m protoreflect.Message) bool { return byField[m.WhichOneof(oneof)] != nil },
		wipType: func(typeOf namer) wip.Type {
			union := wip.Type{Kind: wip.KindUnion}
			for _, v := range variants {
				c := wip.Case{Name: v.name, Documentation: v.doc}
				if !v.bare {
					c.Payload = new(v.wipType(typeOf))
				}
				union.Cases = append(union.Cases, c)
			}
			return union
		},
		encode: func(ctx context.Context, b []byte, m instance) (_ []byte, err error) {
			v := byField[m.WhichOneof(oneof)]
			b = append(b, v.opening...)
			if !v.bare {
				b, err = v.encode(ctx, b, m)
			}
			return append(b, '}'), jsonio.InMember(err, "value")
		},
		decode: func(d codec.ForeignDecoder, m instance) error {
			i, err := d.Union(cases, func(i int, r *jsonio.Reader) error {
				return d.Within(r, func() error { return variants[i].decode(d, m) })
			})
			if err == nil && variants[i].bare {
				m.Mutable(variants[i].field)
			}
			return err
		},
	}
}
