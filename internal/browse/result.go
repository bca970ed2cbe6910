package browse

import (
	"bytes"
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A Result is a call and what it returned.
type Result struct {
	Object    *client.Object // nil if it could not be observed
	Interface *client.Interface
	Operation *wip.Operation
	Value     jsontext.Value // valid; nil unless the call ran
	// Replaced says that the path no longer leads to the Object that the user saw,
	// or after a write, that it may not.
	Replaced bool

	// Case is "ok", unless Value is another case of a union that has an "ok".
	Case string
	// Payload is Value without such a union around it. It is nil for another case.
	Payload jsontext.Value
	// Fields are those of the Payload, if that is a record.
	Fields []Member

	payloadType *wip.Type
	inUnion     bool
	observed    wip.Object
	arguments   []byte
}

func (r *Result) send(ctx context.Context) error {
	opts := []client.CallOption{client.Via(r.Interface.Reference), client.Lenient()}
	if r.Operation.ReadOnly() {
		opts = append(opts, client.ReadOnly()) // also if the Client has to fetch the Interface again
	}
	if err := r.Object.Call(ctx, r.Operation.Name, r.arguments, &r.Value, opts...); err != nil {
		return err
	}
	r.unwrap()
	return nil
}

// okType returns the type of what an operation returns when all is well, and
// whether that is the payload of a union's case "ok".
func okType(schema *wip.Schema, op *wip.Operation) (t *wip.Type, inUnion bool) {
	t = schema.Resolve(&op.Returns.Type)
	ok := slices.IndexFunc(t.Cases, func(c wip.Case) bool { return c.Name == "ok" })
	switch {
	case t.Kind != wip.KindUnion || ok < 0:
		return t, false
	case t.Cases[ok].Payload == nil:
		return &wip.Type{Kind: wip.KindUnit}, true
	}
	return schema.Resolve(t.Cases[ok].Payload), true
}

// unwrap sets the fields that follow from Value.
func (r *Result) unwrap() {
	r.Case, r.Payload = "ok", r.Value
	r.payloadType, r.inUnion = okType(r.Interface.Schema, r.Operation)
	var outcome client.Union
	if r.inUnion && outcome.UnmarshalJSON(r.Value) == nil {
		r.Case, r.Payload = outcome.Case, outcome.Value
	}
	if r.Case != "ok" {
		r.Payload = nil
	}
	if r.payloadType.Kind == wip.KindRecord {
		r.Fields = Members(r.Payload)
	}
}

// field returns the declaration of one of the Payload's fields, or nil if the
// Descriptor lacks it: a newer replica may have answered.
func (r *Result) field(name string) *wip.Field {
	i := slices.IndexFunc(r.payloadType.Fields, func(f wip.Field) bool { return f.Name == name })
	if i < 0 {
		return nil
	}
	return &r.payloadType.Fields[i]
}

// fieldType returns the type of that field, or nil.
func (r *Result) fieldType(name string) *wip.Type {
	field := r.field(name)
	if field == nil {
		return nil
	}
	return r.Interface.Schema.Resolve(&field.Type)
}

// A Member is a member of a JSON object.
type Member struct {
	Name  string
	Value jsontext.Value
}

// Members returns those of a valid JSON object, in order. They point into it.
func Members(object jsontext.Value) []Member {
	var members []Member
	parts := Parts(object)
	for i := 0; i+1 < len(parts); i += 2 {
		name, _ := jsontext.AppendUnquote(nil, parts[i]) // it is valid
		members = append(members, Member{string(name), parts[i+1]})
	}
	return members
}

// Parts returns the items of a valid JSON list, or the names and values of an
// object in turn. They point into it.
func Parts(value jsontext.Value) []jsontext.Value {
	var parts []jsontext.Value
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value))
	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != ']' && decoder.PeekKind() != '}' {
		var part jsontext.Value
		part, err = decoder.ReadValue()
		if err == nil {
			end := int(decoder.InputOffset())
			parts = append(parts, value[end-len(part):end:end])
		}
	}
	return parts
}

// Object returns the JSON object that has these members.
func Object(members []Member) jsontext.Value {
	text := []byte{'{'}
	for i, member := range members {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(jsonio.AppendLabel(text, member.Name), ':'), member.Value...)
	}
	return append(text, '}')
}

// List returns the JSON list that has these items.
func List(items []jsontext.Value) jsontext.Value {
	text := []byte{'['}
	for i, item := range items {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, item...)
	}
	return append(text, ']')
}

func valueOf(members []Member, name string) jsontext.Value {
	for _, member := range members {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}

// Without returns members less the one of that name.
func Without(members []Member, name string) []Member {
	return slices.DeleteFunc(slices.Clone(members), func(m Member) bool { return m.Name == name })
}
