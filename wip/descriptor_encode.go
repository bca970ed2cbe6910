package wip

import (
	"strconv"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// MarshalJSON returns d as the wire has it. Equal Descriptors give equal bytes.
func (d *Descriptor) MarshalJSON() ([]byte, error) { return d.AppendJSON(nil), nil }

// AppendJSON appends d as the wire has it.
func (d *Descriptor) AppendJSON(b []byte) []byte {
	b = appendDoc(append(b, `{"format":"`+Format+`"`...), d.Documentation)
	b = appendDeclarations(b, `,"types":[`, d.Types, func(b []byte, t *TypeDecl) []byte {
		return appendType(append(appendHead(b, t.Name, t.Documentation), `,"definition":`...), &t.Definition)
	})
	b = appendDeclarations(b, `,"operations":[`, d.Operations, func(b []byte, op *Operation) []byte {
		b = appendDeclarations(appendHead(b, op.Name, op.Documentation), `,"parameters":[`, op.Parameters, appendField)
		b = appendType(append(b, `,"returns":{"type":`...), &op.Returns.Type)
		return append(appendDoc(b, op.Returns.Documentation), '}')
	})
	return append(b, '}')
}

// appendDeclarations appends a list of objects, each opened by appendHead.
func appendDeclarations[T any](b []byte, opening string, items []T, one func([]byte, *T) []byte) []byte {
	b = append(b, opening...)
	for i := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(one(b, &items[i]), '}')
	}
	return append(b, ']')
}

func appendHead(b []byte, name string, doc *Doc) []byte {
	return appendDoc(jsonio.AppendLabel(append(b, `{"name":`...), name), doc)
}

func appendDoc(b []byte, doc *Doc) []byte {
	if doc == nil {
		return b
	}
	b = jsonio.AppendLabel(append(b, `,"documentation":{"summary":`...), doc.Summary)
	if doc.Details.Present {
		b = jsonio.AppendLabel(append(b, `,"details":`...), doc.Details.Value)
	}
	return append(b, '}')
}

func appendField(b []byte, f *Field) []byte {
	b = strconv.AppendBool(append(appendHead(b, f.Name, f.Documentation), `,"required":`...), f.Required)
	return appendType(append(b, `,"type":`...), &f.Type)
}

func appendCase(b []byte, c *Case) []byte {
	b = appendHead(b, c.Name, c.Documentation)
	if c.Payload != nil {
		b = appendType(append(b, `,"payload":`...), c.Payload)
	}
	return b
}

func appendType(b []byte, t *Type) []byte {
	b = jsonio.AppendLabel(append(b, `{"kind":`...), string(t.Kind))
	switch t.Kind {
	case KindNamed:
		b = jsonio.AppendLabel(append(b, `,"name":`...), t.Name)
	case KindList:
		b = appendType(append(b, `,"items":`...), t.Items)
	case KindRecord:
		b = appendDeclarations(b, `,"fields":[`, t.Fields, appendField)
	case KindEnum, KindUnion:
		b = appendDeclarations(b, `,"cases":[`, t.Cases, appendCase)
	}
	return append(b, '}')
}
