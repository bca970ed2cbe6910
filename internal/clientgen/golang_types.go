package clientgen

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// typeName returns t as it is written where it is used.
func (p *goPrinter) typeName(t *dataType) string {
	if t.name != "" {
		return t.name
	}
	switch t.kind {
	case wip.KindUnit:
		return "Unit"
	case wip.KindBoolean:
		return "bool"
	case wip.KindInteger:
		return "int64"
	case wip.KindNumber:
		return "float64"
	case wip.KindString:
		return "string"
	case wip.KindBytes:
		return "[]byte"
	case wip.KindEntry:
		return p.use(wipPackage, "Path")
	case wip.KindList:
		return "[]" + p.typeName(t.elem)
	case kindPatch:
		return p.use(wipPackage, "Patch") + "[" + p.typeName(t.elem) + "]"
	}
	return p.use("encoding/json", "RawMessage")
}

// isPointer reports whether a field needs a pointer to say that it is left out.
// Slices have nil for that, and a Patch has its zero value.
func isPointer(f field) bool {
	return !f.required && !slices.Contains([]wip.Kind{wip.KindList, wip.KindBytes, wip.KindJSON, kindPatch}, f.typ.underlying().kind)
}

func (p *goPrinter) declaration(t *dataType) {
	p.line("")
	switch t.kind {
	case wip.KindRecord:
		p.record(t)
	case wip.KindEnum:
		p.enum(t)
	case wip.KindUnion:
		p.union(t)
	default:
		p.comment(t.doc)
		p.line("type %s = %s", t.name, p.typeName(t.elem))
	}
}

// fieldNames returns the identifiers of a record's fields, in their order.
func (p *goPrinter) fieldNames(t *dataType) []string {
	taken := newNamespace("MarshalJSON", "UnmarshalJSON")
	names := make([]string, len(t.fields))
	for i, f := range t.fields {
		names[i] = taken.claim(p.style.upper(f.wireName))
	}
	return names
}

// fitsTag matches the names that every reader of a json tag takes as they stand.
var fitsTag = regexp.MustCompile(`^[\pL\p{Nd}_$@][\pL\p{Nd}_$@.-]*$`)

// record gives a field whose name fits no tag a stand-in, which the record's own
// JSON methods exchange for the real name.
func (p *goPrinter) record(t *dataType) {
	tags := newNamespace()
	for _, f := range t.fields {
		tags[f.wireName] = true
	}
	var toWire, fromWire strings.Builder
	p.comment(t.doc)
	p.line("type %s struct {", t.name)
	for i, name := range p.fieldNames(t) {
		f := t.fields[i]
		tag, typ := f.wireName, p.typeName(f.typ)
		if !fitsTag.MatchString(tag) {
			tag = tags.claim(name)
			fmt.Fprintf(&toWire, "%q: %q, ", tag, f.wireName)
			fmt.Fprintf(&fromWire, "%q: %q, ", f.wireName, tag)
		}
		if isPointer(f) {
			typ = "*" + typ
		}
		if !f.required {
			tag += ",omitzero"
		}
		p.comment(f.doc)
		p.line("%s %s `json:\"%s\"`", name, typ, tag)
	}
	p.line("}")
	if toWire.Len() == 0 {
		return
	}
	p.line("\n// MarshalJSON writes the names that a tag cannot hold.")
	p.line("func (r %s) MarshalJSON() ([]byte, error) {\ntype tagged %[1]s", t.name)
	p.line("return marshalRenamed(tagged(r), map[string]string{%s})\n}", &toWire)
	p.line("\n// UnmarshalJSON reads the names that a tag cannot hold.")
	p.line("func (r *%s) UnmarshalJSON(data []byte) error {\ntype tagged %[1]s", t.name)
	p.line("return unmarshalRenamed(data, (*tagged)(r), map[string]string{%s})\n}", &fromWire)
}

func (p *goPrinter) enum(t *dataType) {
	p.comment(t.doc)
	p.line("type %s string", t.name)
	if len(t.cases) == 0 {
		return
	}
	p.line("\n// The values of %s.\nconst (", t.name)
	for _, c := range t.cases {
		p.comment(c.doc)
		p.line("%s %s = %q", p.names.claim(t.name+p.style.join(c.wireName)), t.name, c.wireName)
	}
	p.line(")")
}

// union prints a struct around a sealed interface. The interface lets the
// compiler check the cases, and the struct has the methods that decoding needs.
func (p *goPrinter) union(t *dataType) {
	sealed, seal, union := p.names.claim(t.name+"Case"), "encode"+t.name, p.use(clientPackage, "Union")
	names, links := make([]string, len(t.cases)), make([]string, len(t.cases))
	for i, c := range t.cases {
		names[i] = p.names.claim(t.name + p.style.join(c.wireName))
		links[i] = "[" + names[i] + "]"
	}
	p.comment(t.doc)
	p.line("type %s struct{ Case %s }\n", t.name, sealed)
	p.comment(sealed + " is one of these: " + strings.Join(links, ", ") + ".")
	p.line("type %s interface{ %s() (%s, error) }\n", sealed, seal, union)
	for i, c := range t.cases {
		p.comment(names[i] + " is a case of [" + t.name + "]. " + c.doc)
		if c.payload == nil {
			p.line("type %s struct{}\n", names[i])
			p.line("func (%s) %s() (%s, error) { return %[3]s{Case: %q}, nil }\n", names[i], seal, union, c.wireName)
		} else {
			p.line("type %s struct{ Value %s }\n", names[i], p.typeName(c.payload))
			p.line("func (c %s) %s() (%s, error) { return client.NewUnion(%q, c.Value) }\n", names[i], seal, union, c.wireName)
		}
	}

	p.line("// MarshalJSON writes u as the wire has it.")
	p.line("func (u %s) MarshalJSON() ([]byte, error) {", t.name)
	p.line("if u.Case == nil {\nreturn nil, %s(%q)\n}", p.use("errors", "New"), "the Case of a "+t.name+" is not set")
	p.line("return marshalUnion(u.Case.%s())\n}\n", seal)

	p.line("// UnmarshalJSON reads u as the wire has it.")
	p.line("func (u *%s) UnmarshalJSON(data []byte) error {", t.name)
	p.line("var union %s\nerr := union.UnmarshalJSON(data)\nswitch {\ncase err != nil:", union)
	for i, c := range t.cases {
		p.line("case union.Case == %q:", c.wireName)
		if c.payload == nil {
			p.line("u.Case = %s{}", names[i])
		} else {
			p.line("var c %s\nerr = union.Decode(&c.Value)\nu.Case = c", names[i])
		}
	}
	p.line("default:\nerr = %s(%q, union.Case)\n}\nreturn err\n}", p.use("fmt", "Errorf"), t.name+" has no case %q")
}
