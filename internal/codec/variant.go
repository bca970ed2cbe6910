package codec

import (
	"context"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// A variant is a case of an enum or a union.
type variant struct {
	name    string
	doc     string
	payload *plan
	typ     reflect.Type // the implementation, in a union that is a Go interface
	opening string       // a union value's JSON up to its payload
}

func unionCase(name, doc string, payload *plan) variant {
	opening := jsonio.AppendLabel([]byte(`{"$case":`), name)
	if payload != nil {
		opening = append(opening, `,"value":`...)
	}
	return variant{name: name, doc: doc, payload: payload, opening: string(opening)}
}

// encode appends the union value whose payload, if the case has one, is at p.
func (v *variant) encode(ctx context.Context, b []byte, p mem.Ptr) (_ []byte, err error) {
	b = append(b, v.opening...)
	if v.payload != nil {
		if b, err = v.payload.encode(ctx, b, p); err != nil {
			return b, jsonio.InMember(err, "value")
		}
	}
	return append(b, '}'), nil
}

// caseNames checks that the cases' names differ, and returns them for reading.
func (c *compiler) caseNames(t reflect.Type, cases []variant, where string) *jsonio.Record {
	seen := map[string]bool{}
	for _, v := range cases {
		if seen[v.name] {
			c.mistake(t, where, "two cases are named %q; give each a name of its own", v.name)
		}
		seen[v.name] = true
	}
	return caseRecord(cases)
}

// caseRecord returns the cases as jsonio reads them.
func caseRecord(cases []variant) *jsonio.Record {
	names, bare := make([]string, len(cases)), make([]bool, len(cases))
	for i, v := range cases {
		names[i], bare[i] = v.name, v.payload == nil
	}
	return jsonio.NewRecord(names, bare)
}

func (c *compiler) enum(t reflect.Type, notes *Notes, where string) *plan {
	listed := slices.Clone(notes.Values)
	declared := map[any]Constant{}
	for _, constant := range notes.Constants {
		if _, alias := declared[constant.Value]; !alias {
			declared[constant.Value] = constant
		}
		if len(notes.Values) == 0 {
			listed = append(listed, constant.Value)
		}
	}
	p := &plan{kind: wip.KindEnum, declared: true, doc: notes.Doc}
	var values []reflect.Value
	labels := map[any]string{}
	for _, value := range listed {
		if labels[value] != "" {
			continue
		}
		name, err := caseName(value, declared[value].Name)
		if err != nil {
			return c.mistake(t, where, "%v", err)
		}
		labels[value] = string(jsonio.AppendLabel(nil, name))
		values = append(values, reflect.ValueOf(value))
		p.cases = append(p.cases, variant{name: name, doc: declared[value].Doc})
	}
	names := c.caseNames(t, p.cases, where)
	p.encode = func(_ context.Context, b []byte, at mem.Ptr) ([]byte, error) {
		label, ok := labels[p.typ.Box(at)]
		if !ok {
			return b, jsonio.Faultf("%#v is not among the listed values of %s", p.typ.Box(at), shortName(t))
		}
		return append(b, label...), nil
	}
	p.decode = func(d *decoder, at mem.Ptr) error {
		i, err := d.Case(names)
		if err == nil {
			p.typ.Value(at).Set(values[i])
		}
		return err
	}
	return p
}

// caseName returns the text that an enum's value already has, or else its
// constant's name without the type's.
func caseName(value any, constant string) (string, error) {
	t := reflect.TypeOf(value)
	pointer := reflect.New(t)
	pointer.Elem().Set(reflect.ValueOf(value))
	if m, ok := reflect.TypeAssert[encoding.TextMarshaler](pointer); ok {
		text, err := m.MarshalText()
		return string(text), err
	}
	if t.Kind() == reflect.String {
		return pointer.Elem().String(), nil
	}
	if s, ok := reflect.TypeAssert[fmt.Stringer](pointer); ok {
		return s.String(), nil
	}
	if constant == "" {
		return "", fmt.Errorf("the value %v of %s has no name; give the type a String method, or list it with registry.Constant", value, shortName(t))
	}
	return strings.TrimPrefix(SnakeCase(constant), SnakeCase(t.Name())+"_"), nil
}

// payloadOf compiles a case's payload. A struct with no data has none.
func (c *compiler) payloadOf(t reflect.Type, where string) *plan {
	if s := Pointee(t); c.catalog.isRecord(s) && len(c.catalog.dataMembers(s)) == 0 {
		return nil
	}
	return c.plan(t, where)
}

func (c *compiler) union(t reflect.Type, notes *Notes, where string) *plan {
	p := &plan{kind: wip.KindUnion, declared: true, doc: notes.Doc}
	index := map[reflect.Type]int{}
	for i, impl := range notes.Cases {
		payload := c.payloadOf(impl, where+".("+shortName(impl)+")")
		p.cases = append(p.cases, unionCase(SnakeCase(typeName(Pointee(impl), 0)), c.catalog.of(impl).Doc, payload))
		p.cases[i].typ, index[impl] = impl, i
	}
	names := c.caseNames(t, p.cases, where)
	p.absent = func(at mem.Ptr) bool { return p.typ.Value(at).IsNil() }
	p.pick = func(at mem.Ptr) (*variant, mem.Ptr) {
		value := p.typ.Value(at).Elem()
		if !value.IsValid() {
			return nil, at
		}
		i, ok := index[value.Type()]
		if !ok && value.Kind() == reflect.Pointer && !value.IsNil() {
			value = value.Elem() // *T implements whatever T does
			i, ok = index[value.Type()]
		}
		if !ok {
			return nil, at
		}
		if v := &p.cases[i]; v.payload != nil {
			return v, v.payload.typ.Unbox(value.Interface())
		}
		return &p.cases[i], at
	}
	p.encode = func(ctx context.Context, b []byte, at mem.Ptr) ([]byte, error) {
		v, payload := p.pick(at)
		if v == nil {
			return b, jsonio.Faultf("%T is not among the listed implementations of %s", p.typ.Box(at), shortName(t))
		}
		return v.encode(ctx, b, payload)
	}
	p.decode = func(d *decoder, at mem.Ptr) error {
		var value reflect.Value
		i, err := d.Union(names, func(i int, r *jsonio.Reader) error {
			payload := p.cases[i].payload
			into := payload.typ.New()
			value = payload.typ.Value(into)
			if err := d.spend(payload.typ.Size()); err != nil {
				return err
			}
			return d.within(r, payload, into)
		})
		if err != nil {
			return err
		}
		if impl := notes.Cases[i]; !value.IsValid() {
			value = reflect.New(Pointee(impl))
			if impl.Kind() != reflect.Pointer {
				value = value.Elem()
			}
		}
		p.typ.Value(at).Set(value)
		return nil
	}
	return p
}
