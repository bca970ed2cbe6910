package wip

import (
	"maps"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// A Schema is a Descriptor made ready to walk JSON values. It is safe for
// concurrent use.
type Schema struct {
	definitions map[string]*Type
	named       map[string]*compiledType
	operations  map[string]compiledOperation
}

type compiledOperation struct{ arguments, result *compiledType }

// A compiledType is a Type with its names resolved. Uses of a named type share one.
type compiledType struct {
	kind       Kind
	hasEntries bool           // a value may hold a typed entry
	form       form           // of a string or json, if its documentation gives one
	hasForms   bool           // a value may hold one that has a form
	members    *jsonio.Record // fields or cases
	parts      []part         // fields, cases, or a list's one item
}

type part struct {
	name     string
	optional bool          // a field that may be left out, or a case without a payload
	typ      *compiledType // nil for a case without a payload
}

// NewSchema returns the Schema of d, which must be valid (see
// [Descriptor.Check]) and must not change afterwards.
func NewSchema(d *Descriptor) *Schema {
	s := &Schema{
		definitions: make(map[string]*Type, len(d.Types)),
		named:       make(map[string]*compiledType, len(d.Types)),
		operations:  make(map[string]compiledOperation, len(d.Operations)),
	}
	for i := range d.Types {
		s.definitions[d.Types[i].Name] = &d.Types[i].Definition
	}
	for name := range s.definitions { // from here on, compile only reads s
		s.compile(&Type{Kind: KindNamed, Name: name})
	}
	for i := range d.Operations {
		op := &d.Operations[i]
		s.operations[op.Name] = compiledOperation{
			arguments: s.compile(&Type{Kind: KindRecord, Fields: op.Parameters}),
			result:    s.compile(&op.Returns.Type),
		}
	}
	return s
}

func (s *Schema) compile(t *Type) *compiledType {
	if t == nil {
		return nil
	}
	if t.Kind == KindNamed {
		if s.named[t.Name] == nil {
			s.named[t.Name] = s.compile(s.definitions[t.Name])
		}
		return s.named[t.Name]
	}
	compiled := &compiledType{kind: t.Kind, hasEntries: t.Kind == KindEntry}
	switch t.Kind {
	case KindList:
		compiled.parts = []part{{typ: s.compile(t.Items)}}
	case KindRecord:
		for i, f := range t.Fields {
			compiled.parts = append(compiled.parts, part{f.Name, !f.Required, s.compile(&t.Fields[i].Type).documented(f.Documentation)})
		}
	case KindEnum, KindUnion:
		for _, c := range t.Cases {
			compiled.parts = append(compiled.parts, part{c.Name, c.Payload == nil, s.compile(c.Payload).documented(c.Documentation)})
		}
	default:
		return compiled
	}
	names, optional := make([]string, len(compiled.parts)), make([]bool, len(compiled.parts))
	for i, p := range compiled.parts {
		names[i], optional[i] = p.name, p.optional
		if p.typ != nil {
			compiled.hasEntries = compiled.hasEntries || p.typ.hasEntries
			compiled.hasForms = compiled.hasForms || p.typ.hasForms
		}
	}
	compiled.members = jsonio.NewRecord(names, optional)
	return compiled
}

// Resolve returns t, or the definition that it names. t must come from the
// Schema's Descriptor.
func (s *Schema) Resolve(t *Type) *Type {
	for t.Kind == KindNamed {
		t = s.definitions[t.Name]
	}
	return t
}

// Arguments walks value as the arguments of an operation.
func (s *Schema) Arguments(operation string, value []byte, walk Walk) ([]byte, error) {
	op, err := s.operation(operation)
	if err != nil {
		return nil, err
	}
	if walk.Lenient && standsForNothing(value) {
		value = []byte("{}")
	}
	return walk.run(op.arguments, value)
}

// Result walks value as the result of an operation.
func (s *Schema) Result(operation string, value []byte, walk Walk) ([]byte, error) {
	op, err := s.operation(operation)
	if err != nil {
		return nil, err
	}
	return walk.run(op.result, value)
}

// Value walks value as one of type t, which must be valid and name only types
// of the Schema's Descriptor.
func (s *Schema) Value(t *Type, value []byte, walk Walk) ([]byte, error) {
	return walk.run(s.compile(t), value)
}

func (s *Schema) operation(name string) (compiledOperation, error) {
	op, ok := s.operations[name]
	if !ok {
		declared := slices.Sorted(maps.Keys(s.operations))
		return op, jsonio.Faultf("unknown operation %s; declared: %s", jsonio.Show(name), jsonio.Choices(declared, []byte(name)))
	}
	return op, nil
}
