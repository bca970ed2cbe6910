package clientgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// kindPatch is an optional union of "clear" and "set", which a Host makes of a wip.Patch.
const kindPatch wip.Kind = "patch"

// A dataType is a wip.Type as a client has it. Records, enums and unions have a
// name even where the Descriptor writes them in place.
type dataType struct {
	kind   wip.Kind // KindNamed for a declaration that only renames elem
	name   string   // "" if it is written in place
	doc    string
	elem   *dataType // a list's items, a patch's value, or what is renamed
	fields []field
	cases  []variant
}

type field struct {
	wireName string
	doc      string
	required bool
	typ      *dataType
}

type variant struct {
	wireName string
	doc      string
	payload  *dataType // nil if it has none
}

// underlying returns the type that t renames, or t.
func (t *dataType) underlying() *dataType {
	for t.kind == wip.KindNamed {
		t = t.elem
	}
	return t
}

// fieldIndex returns -1 if t has no such field.
func (t *dataType) fieldIndex(wireName string) int {
	return slices.IndexFunc(t.fields, func(f field) bool { return f.wireName == wireName })
}

func needsName(kind wip.Kind) bool {
	return kind == wip.KindRecord || kind == wip.KindEnum || kind == wip.KindUnion
}

func (b *builder) nameDeclarations() {
	for i := range b.Descriptor.Types {
		decl := &b.Descriptor.Types[i]
		key := sharedKey{decl.Name, b.structure(&decl.Definition)}
		if b.sharedTypes[key] == nil {
			b.sharedTypes[key] = &dataType{name: b.claimName(decl.Name), doc: docText(decl.Documentation)}
			b.own = append(b.own, decl)
		}
		b.declared[decl.Name] = b.sharedTypes[key]
	}
}

func (b *builder) defineDeclarations() {
	for _, decl := range b.own {
		t := b.declared[decl.Name]
		b.types = append(b.types, t)
		if needsName(decl.Definition.Kind) {
			b.define(t, &decl.Definition)
		} else {
			t.kind, t.elem = wip.KindNamed, b.typeOf(&decl.Definition, t.name)
		}
	}
}

// typeOf returns the model of t. If that needs a name, the words make it.
func (b *builder) typeOf(t *wip.Type, words ...string) *dataType {
	switch {
	case t == nil:
		return nil
	case t.Kind == wip.KindNamed:
		return b.declared[t.Name]
	case t.Kind == wip.KindList:
		return &dataType{kind: wip.KindList, elem: b.typeOf(t.Items, append(words, "item")...)}
	case !needsName(t.Kind):
		return &dataType{kind: t.Kind}
	}
	if b.built[t] == nil {
		b.built[t] = &dataType{name: b.claimName(words...)}
		b.types = append(b.types, b.built[t])
		b.define(b.built[t], t)
	}
	return b.built[t]
}

// define fills in a record, an enum or a union.
func (b *builder) define(into *dataType, t *wip.Type) {
	into.kind = t.Kind
	for i := range t.Fields {
		f := &t.Fields[i]
		made := field{wireName: f.Name, doc: docText(f.Documentation), required: f.Required}
		if value := b.patchValue(f); value != nil {
			made.typ = &dataType{kind: kindPatch, elem: b.typeOf(value, into.name, f.Name)}
		} else {
			made.typ = b.typeOf(&f.Type, into.name, f.Name)
		}
		into.fields = append(into.fields, made)
	}
	for _, c := range t.Cases {
		into.cases = append(into.cases, variant{c.Name, docText(c.Documentation), b.typeOf(c.Payload, into.name, c.Name, "value")})
	}
}

// patchValue returns the type of what a patch sets, or nil if the field is no patch.
func (b *builder) patchValue(f *wip.Field) *wip.Type {
	t := b.schema.Resolve(&f.Type)
	clearCase, setCase := findCase(t, "clear"), findCase(t, "set")
	if f.Required || len(t.Cases) != 2 || clearCase == nil || clearCase.Payload != nil || setCase == nil {
		return nil
	}
	return setCase.Payload
}

// findCase returns nil unless t is a union with that case.
func findCase(t *wip.Type, name string) *wip.Case {
	i := slices.IndexFunc(t.Cases, func(c wip.Case) bool { return c.Name == name })
	if t.Kind != wip.KindUnion || i < 0 {
		return nil
	}
	return &t.Cases[i]
}

// A structure is a number that two types share if they differ only in their
// documentation. A text in its place would grow exponentially where each
// declaration uses the one before it twice.
type structure int

func (b *builder) structure(t *wip.Type) structure {
	if t == nil {
		return 0
	}
	if known, ok := b.structureOf[t]; ok {
		return known
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s %q %d", t.Kind, t.Name, b.structure(t.Items))
	if t.Kind == wip.KindNamed {
		fmt.Fprintf(&text, " %d", b.structure(b.schema.Resolve(t)))
	}
	for i, f := range t.Fields {
		fmt.Fprintf(&text, " %q %t %d", f.Name, f.Required, b.structure(&t.Fields[i].Type))
	}
	for _, c := range t.Cases {
		fmt.Fprintf(&text, " %q %d", c.Name, b.structure(c.Payload))
	}
	if b.structures[text.String()] == 0 {
		b.structures[text.String()] = structure(len(b.structures) + 1)
	}
	b.structureOf[t] = b.structures[text.String()]
	return b.structureOf[t]
}
