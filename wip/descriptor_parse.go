package wip

import (
	"errors"
	"fmt"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// ErrUnsupportedFormat reports a Descriptor whose format is not [Format].
var ErrUnsupportedFormat = errors.New("unsupported Descriptor format")

// descriptorNesting leaves room for every Descriptor that Check accepts: a
// record inside a record costs three levels of JSON.
const descriptorNesting = 3*maxTypeDepth + 8

// ParseDescriptor reads a Descriptor as the wire has it, and checks that it is
// valid. For well-formed JSON that names another format, the error matches
// [ErrUnsupportedFormat] whatever the other members are.
func ParseDescriptor(data []byte) (*Descriptor, error) {
	p := descriptorParser{jsonio.NewReader(data, descriptorNesting)}
	defer p.Release()
	d := new(Descriptor)
	err := p.descriptor(d)
	if err == nil {
		err = p.End()
	}
	if err == nil {
		err = d.Check()
	} else if format, ok := formatOf(data); ok && format != Format {
		err = fmt.Errorf("%w %s; only %q is understood", ErrUnsupportedFormat, jsonio.Show(format), Format)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// UnmarshalJSON reads d as [ParseDescriptor] does.
func (d *Descriptor) UnmarshalJSON(data []byte) error {
	parsed, err := ParseDescriptor(data)
	if err == nil {
		*d = *parsed
	}
	return err
}

// formatOf finds the format among members that may mean anything.
func formatOf(data []byte) (string, bool) {
	r := jsonio.NewReader(data, descriptorNesting)
	defer r.Release()
	if jsonio.Inspect(data, descriptorNesting) != nil || r.OpenObject() != nil {
		return "", false
	}
	for {
		name, ok, _ := r.Name()
		if !ok {
			return "", false
		}
		if string(name) == "format" {
			format, err := r.Text("a string")
			return string(format), err == nil
		}
		if _, err := r.Raw(); err != nil {
			return "", false
		}
	}
}

var (
	descriptorMembers = jsonio.RecordOf("format", "documentation?", "types", "operations")
	docMembers        = jsonio.RecordOf("summary", "details?")
	typeDeclMembers   = jsonio.RecordOf("name", "documentation?", "definition")
	operationMembers  = jsonio.RecordOf("name", "documentation?", "parameters", "returns")
	returnsMembers    = jsonio.RecordOf("documentation?", "type")
	fieldMembers      = jsonio.RecordOf("name", "documentation?", "required", "type")
	caseMembers       = jsonio.RecordOf("name", "documentation?", "payload?")
	typeMembers       = jsonio.RecordOf("kind", "name?", "items?", "fields?", "cases?")
)

type descriptorParser struct{ *jsonio.Reader }

// members reads a closed object, calling read with each member's name.
func (p descriptorParser) members(rec *jsonio.Record, read func(name string) error) error {
	return p.Object(rec, func(i int) error { return read(rec.Name(i)) })
}

// declaration reads an object that has a name and may have documentation,
// leaving its other members to read.
func (p descriptorParser) declaration(rec *jsonio.Record, name *string, doc **Doc, read func(name string) error) error {
	return p.members(rec, func(member string) error {
		switch member {
		case "name":
			return p.text(name)
		case "documentation":
			return p.doc(doc)
		}
		return read(member)
	})
}

func parseList[T any](p descriptorParser, into *[]T, read func(*T) error) error {
	return p.List(func() error {
		var zero T
		*into = append(*into, zero)
		return read(&(*into)[len(*into)-1])
	})
}

func (p descriptorParser) text(into *string) error {
	text, err := p.Text("a string")
	*into = string(text)
	return err
}

func (p descriptorParser) descriptor(d *Descriptor) error {
	return p.members(descriptorMembers, func(member string) error {
		switch member {
		case "documentation":
			return p.doc(&d.Documentation)
		case "types":
			return parseList(p, &d.Types, p.typeDecl)
		case "operations":
			return parseList(p, &d.Operations, p.operation)
		}
		format, err := p.Text("a string")
		if err == nil && string(format) != Format {
			return jsonio.Faultf("want %q, got %s", Format, jsonio.Show(format))
		}
		return err
	})
}

func (p descriptorParser) doc(into **Doc) error {
	doc := new(Doc)
	*into = doc
	return p.members(docMembers, func(member string) error {
		if member == "summary" {
			return p.text(&doc.Summary)
		}
		doc.Details.Present = true
		return p.text(&doc.Details.Value)
	})
}

func (p descriptorParser) typeDecl(t *TypeDecl) error {
	return p.declaration(typeDeclMembers, &t.Name, &t.Documentation, func(string) error { return p.typ(&t.Definition) })
}

func (p descriptorParser) operation(op *Operation) error {
	return p.declaration(operationMembers, &op.Name, &op.Documentation, func(member string) error {
		if member == "parameters" {
			return parseList(p, &op.Parameters, p.field)
		}
		return p.members(returnsMembers, func(member string) error {
			if member == "type" {
				return p.typ(&op.Returns.Type)
			}
			return p.doc(&op.Returns.Documentation)
		})
	})
}

func (p descriptorParser) field(f *Field) error {
	return p.declaration(fieldMembers, &f.Name, &f.Documentation, func(member string) (err error) {
		if member == "type" {
			return p.typ(&f.Type)
		}
		f.Required, err = p.Bool()
		return err
	})
}

func (p descriptorParser) alternative(c *Case) error {
	return p.declaration(caseMembers, &c.Name, &c.Documentation, func(string) error {
		c.Payload = new(Type)
		return p.typ(c.Payload)
	})
}

// detailOf gives the member that a Type of each kind has beside "kind".
var detailOf = map[Kind]string{KindNamed: "name", KindList: "items", KindRecord: "fields", KindEnum: "cases", KindUnion: "cases"}

func (p descriptorParser) typ(t *Type) error {
	given := make([]string, 0, 4)
	err := p.members(typeMembers, func(member string) error {
		if member == "kind" {
			return p.text((*string)(&t.Kind))
		}
		given = append(given, member)
		switch member {
		case "name":
			return p.text(&t.Name)
		case "items":
			t.Items = new(Type)
			return p.typ(t.Items)
		case "fields":
			return parseList(p, &t.Fields, p.field)
		}
		return parseList(p, &t.Cases, p.alternative)
	})
	if err != nil {
		return err
	}
	want := detailOf[t.Kind]
	for _, member := range given {
		if member != want {
			return jsonio.Faultf("kind %s has no member %q", jsonio.Show(t.Kind), member)
		}
	}
	if want != "" && !slices.Contains(given, want) {
		return jsonio.Faultf("missing %q", want)
	}
	return nil
}
