package wipproto

import (
	"fmt"
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/registry"
)

// Fill turns the RPCs that are about one record into the operations of that
// record's Object, whose Go type O embeds the server. Pass it to Register:
//
//	wipproto.Fill(func(a account) int64 { return a.id }, "account_id", "from_account_id")
//
// The Interface then has only the RPCs whose request has one of these fields. The
// first that it has is no parameter: it is set to what value returns for the
// Object, before the interceptors run. Give Fill once for each part of a longer key.
func Fill[O any, V string | int32 | int64 | uint32 | uint64](value func(object O) V, fields ...string) registry.Option {
	f := fill{fields: fields, value: func(receiver any) (protoreflect.Value, error) {
		object, ok := cast.To[O](receiver)
		if !ok {
			return protoreflect.Value{}, fmt.Errorf("wipproto.Fill takes a %s, and the Object is a %T", reflect.TypeFor[O](), receiver)
		}
		return protoreflect.ValueOf(value(object)), nil
	}}
	return func(settings *codec.Settings) {
		s, supported := settings.Catalog.Foreign().(support)
		switch {
		case !supported:
			settings.Mistake("wipproto.Fill needs wipproto.Support; pass that to wiphost.New")
		case settings.Subject == nil || value == nil || len(fields) == 0:
			settings.Mistake("wipproto.Fill is an option of Register, and takes a function and the names of fields")
		default:
			f.check(settings, reflect.TypeFor[V]())
			s.fills = append(slices.Clip(s.fills), f)
			settings.Catalog.SetForeign(s)
		}
	}
}

type fill struct {
	fields []string
	value  func(receiver any) (protoreflect.Value, error)
}

// fieldIn returns the first of the fields that a request has, or nil.
func (f *fill) fieldIn(request protoreflect.MessageDescriptor) protoreflect.FieldDescriptor {
	for _, name := range f.fields {
		if field := request.Fields().ByName(protoreflect.Name(name)); field != nil {
			return field
		}
	}
	return nil
}

// check reports a field that cannot hold a value of type t, and a name that is
// never used: its typo would leave an RPC out without a word.
func (f *fill) check(settings *codec.Settings, t reflect.Type) {
	used := map[string]bool{}
	for _, service := range servicesOf(settings.Subject) {
		for method := range each(service.service.Methods()) {
			field := f.fieldIn(method.Input())
			if field == nil {
				continue
			}
			used[string(field.Name())] = true
			if field.IsList() || realOneof(field) != nil || reflect.TypeOf(field.Default().Interface()) != t {
				settings.Mistake("wipproto.Fill: %s is no plain %s; return its type, or name another field", field.FullName(), t)
			}
		}
	}
	for _, name := range f.fields {
		if !used[name] {
			settings.Mistake("wipproto.Fill: it would fill the field %q of no request of %s; use the field's name in the schema", name, settings.Subject)
		}
	}
}

// A filledField is a fill that applies to one request.
type filledField struct {
	field protoreflect.FieldDescriptor
	value func(receiver any) (protoreflect.Value, error)
}

func filledFields(fills []fill, request protoreflect.MessageDescriptor) (filled []filledField) {
	for _, f := range fills {
		if field := f.fieldIn(request); field != nil {
			filled = append(filled, filledField{field, f.value})
		}
	}
	return filled
}

func (f *filledField) set(request proto.Message, receiver any) error {
	v, err := f.value(receiver)
	if err == nil {
		request.ProtoReflect().Set(f.field, v)
	}
	return err
}
