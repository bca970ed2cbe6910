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
	named       map[string]*shape
	operations  map[string]operationShapes
}

type operationShapes struct{ arguments, result *shape }

// A shape is a Type with its names resolved. Uses of a named type share one.
type shape struct {
	kind    Kind
	entries bool           // a value may hold a typed entry
	members *jsonio.Record // fields or cases
	parts   []part         // fields, cases, or a list's one item
}

type part struct {
	name     string
	optional bool   // a field that may be left out, or a case without a payload
	shape    *shape // nil for a case without a payload
}

// NewSchema returns the Schema of d, which must be valid (see
// [Descriptor.Check]) and must not change afterwards.
func NewSchema(d *Descriptor) *Schema {
	s := &Schema{
		definitions: make(map[string]*Type, len(d.Types)),
		named:       make(map[string]*shape, len(d.Types)),
		operations:  make(map[string]operationShapes, len(d.Operations)),
	}
	for i := range d.Types {
		s.definitions[d.Types[i].Name] = &d.Types[i].Definition
	}
	for name := range s.definitions { // from here on, compile only reads s
		s.compile(&Type{Kind: KindNamed, Name: name})
	}
	for i := range d.Operations {
		op := &d.Operations[i]
		s.operations[op.Name] = operationShapes{
			arguments: s.compile(&Type{Kind: KindRecord, Fields: op.Parameters}),
			result:    s.compile(&op.Returns.Type),
		}
	}
	return s
}

func (s *Schema) compile(t *Type) *shape {
	if t == nil {
		return nil
	}
	if t.Kind == KindNamed {
		if s.named[t.Name] == nil {
			s.named[t.Name] = s.compile(s.definitions[t.Name])
		}
		return s.named[t.Name]
	}
	sh := &shape{kind: t.Kind, entries: t.Kind == KindEntry}
	switch t.Kind {
	case KindList:
		sh.parts = []part{{shape: s.compile(t.Items)}}
	case KindRecord:
		for i, f := range t.Fields {
			sh.parts = append(sh.parts, part{f.Name, !f.Required, s.compile(&t.Fields[i].Type)})
		}
	case KindEnum, KindUnion:
		for _, c := range t.Cases {
			sh.parts = append(sh.parts, part{c.Name, c.Payload == nil, s.compile(c.Payload)})
		}
	default:
		return sh
	}
	names, optional := make([]string, len(sh.parts)), make([]bool, len(sh.parts))
	for i, p := range sh.parts {
		names[i], optional[i] = p.name, p.optional
		sh.entries = sh.entries || p.shape != nil && p.shape.entries
	}
	sh.members = jsonio.NewRecord(names, optional)
	return sh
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

func (s *Schema) operation(name string) (operationShapes, error) {
	op, ok := s.operations[name]
	if !ok {
		declared := slices.Sorted(maps.Keys(s.operations))
		return op, jsonio.Faultf("unknown operation %s; declared: %s", jsonio.Show(name), jsonio.Choices(declared, []byte(name)))
	}
	return op, nil
}
