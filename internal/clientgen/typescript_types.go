package clientgen

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// tsTypeName returns t as it is written where it is used.
func tsTypeName(t *dataType) string {
	if t.name != "" {
		return t.name
	}
	switch t.kind {
	case wip.KindUnit:
		return "null"
	case wip.KindBoolean:
		return "boolean"
	case wip.KindInteger, wip.KindNumber:
		return "number"
	case wip.KindString:
		return "string"
	case wip.KindBytes:
		return "Uint8Array"
	case wip.KindEntry:
		return "wip.Path"
	case wip.KindList:
		return tsTypeName(t.elem) + "[]"
	case kindPatch:
		return "wip.Patch<" + tsTypeName(t.elem) + ">"
	}
	return "wip.Json"
}

var plainProperty = regexp.MustCompile(`^[A-Za-z_$][A-Za-z0-9_$]*$`)

// tsProperty keeps a field's name as the wire has it, so that values need no renaming.
func tsProperty(wireName string) string {
	if plainProperty.MatchString(wireName) {
		return wireName
	}
	return textview.Quote(wireName)
}

func (p *tsPrinter) declaration(t *dataType) {
	p.line("")
	p.comment("", t.doc)
	switch {
	case t.kind == wip.KindNamed:
		p.line("export type %s = %s;", t.name, tsTypeName(t.elem))
	case t.kind == wip.KindRecord && len(t.fields) == 0:
		p.line("export type %s = Record<string, never>;", t.name)
	case t.kind == wip.KindRecord:
		p.record(t)
	case len(t.cases) == 0:
		p.line("export type %s = never;", t.name)
	default:
		p.alternatives(t)
	}
}

func (p *tsPrinter) record(t *dataType) {
	p.line("export interface %s {", t.name)
	for _, f := range t.fields {
		mark := "?"
		if f.required {
			mark = ""
		}
		p.comment("  ", f.doc)
		p.line("  %s%s: %s;", tsProperty(f.wireName), mark, tsTypeName(f.typ))
	}
	p.line("}")
}

// alternatives prints an enum or a union.
func (p *tsPrinter) alternatives(t *dataType) {
	p.line("export type %s =", t.name)
	for i, c := range t.cases {
		text := textview.Quote(c.wireName)
		switch {
		case c.payload != nil:
			text = "{ $case: " + text + "; value: " + tsTypeName(c.payload) + " }"
		case t.kind == wip.KindUnion:
			text = "{ $case: " + text + " }"
		}
		if i == len(t.cases)-1 {
			text += ";"
		}
		p.comment("  ", c.doc)
		p.line("  | %s", text)
	}
}

// typeLiteral returns a Type as a JavaScript value, without its documentation.
func typeLiteral(t *wip.Type) string {
	rest := ""
	switch t.Kind {
	case wip.KindNamed:
		rest = ", name: " + textview.Quote(t.Name)
	case wip.KindList:
		rest = ", items: " + typeLiteral(t.Items)
	case wip.KindRecord:
		rest = ", fields: " + fieldsLiteral(t.Fields)
	case wip.KindEnum, wip.KindUnion:
		cases := make([]string, len(t.Cases))
		for i, c := range t.Cases {
			payload := ""
			if c.Payload != nil {
				payload = ", payload: " + typeLiteral(c.Payload)
			}
			cases[i] = "{ name: " + textview.Quote(c.Name) + payload + " }"
		}
		rest = ", cases: [" + strings.Join(cases, ", ") + "]"
	}
	return fmt.Sprintf("{ kind: %q%s }", t.Kind, rest)
}

func fieldsLiteral(fields []wip.Field) string {
	texts := make([]string, len(fields))
	for i, f := range fields {
		texts[i] = fmt.Sprintf("{ name: %s, required: %t, type: %s }", textview.Quote(f.Name), f.Required, typeLiteral(&fields[i].Type))
	}
	return "[" + strings.Join(texts, ", ") + "]"
}
