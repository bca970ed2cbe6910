package textview

import (
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// Object returns the signature of an Object, ending in a newline.
func Object(o wip.Object) string {
	var p printer
	p.write("object {\n  name: ", Quote(o.Name), ";\n")
	if o.Description.Present {
		p.write("  description: ", Quote(o.Description.Value), ";\n")
	}
	refs := make([]string, len(o.Interfaces))
	for i, ref := range o.Interfaces {
		refs[i] = Quote(Reference(ref))
	}
	p.write("  interfaces: [", strings.Join(refs, ", "), "];\n}\n")
	return p.String()
}

// Interface returns the signature of an Interface, ending in a newline. The
// Descriptor must be valid.
func Interface(ref wip.Reference, d *wip.Descriptor) string {
	var p printer
	p.line(d.Documentation, "interface ", Quote(Reference(ref)), " {\n")
	p.depth++
	for i := range d.Types {
		decl := &d.Types[i]
		p.line(decl.Documentation, "type ", identifier(decl.Name), " = ")
		p.typ(&decl.Definition)
		p.write(";\n")
	}
	for i := range d.Operations {
		p.operation(&d.Operations[i])
	}
	p.write("}\n")
	return p.String()
}

// Operation returns the signature of an Interface cut down to one operation
// and the types that it uses.
func Operation(ref wip.Reference, d *wip.Descriptor, operation string) string {
	return Interface(ref, d.Select(func(i int) bool { return d.Operations[i].Name == operation }))
}

type printer struct {
	strings.Builder
	depth int
}

func (p *printer) write(pieces ...string) {
	for _, piece := range pieces {
		p.WriteString(piece)
	}
}

// line starts a line, below its documentation.
func (p *printer) line(doc *wip.Doc, pieces ...string) {
	indent := strings.Repeat("  ", p.depth)
	if doc != nil {
		p.write(indent, "/// ", Quote(doc.Summary), "\n")
	}
	p.write(indent)
	p.write(pieces...)
}

// block prints n items between brackets, each on lines of its own.
func (p *printer) block(opener, closer string, n int, item func(i int)) {
	if n == 0 {
		p.write(opener, closer)
		return
	}
	p.write(opener, "\n")
	p.depth++
	for i := range n {
		item(i)
		p.write(",\n")
	}
	p.depth--
	p.line(nil, closer)
}

func (p *printer) operation(op *wip.Operation) {
	p.line(op.Documentation, "operation ", identifier(op.Name))
	p.fields("(", ")", op.Parameters)
	if op.Returns.Documentation == nil {
		p.write(" -> ")
	} else {
		p.write("\n")
		p.line(op.Returns.Documentation, "-> ")
	}
	p.typ(&op.Returns.Type)
	p.write(";\n")
}

func (p *printer) fields(opener, closer string, fields []wip.Field) {
	p.block(opener, closer, len(fields), func(i int) {
		f := &fields[i]
		p.line(f.Documentation, identifier(f.Name))
		if !f.Required {
			p.write("?")
		}
		p.write(": ")
		p.typ(&f.Type)
	})
}

func (p *printer) typ(t *wip.Type) {
	switch t.Kind {
	case wip.KindNamed:
		p.write(identifier(t.Name))
	case wip.KindList:
		p.write("[")
		p.typ(t.Items)
		p.write("]")
	case wip.KindRecord:
		p.fields("{", "}", t.Fields)
	case wip.KindEnum, wip.KindUnion:
		p.block(string(t.Kind)+" {", "}", len(t.Cases), func(i int) {
			c := t.Cases[i]
			p.line(c.Documentation, identifier(c.Name))
			if c.Payload != nil {
				p.write("(")
				p.typ(c.Payload)
				p.write(")")
			}
		})
	default:
		p.write(string(t.Kind))
	}
}
