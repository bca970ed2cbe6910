package codec

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// describe returns the Descriptor of an Interface that has the methods.
func describe(doc string, methods []*Method) *wip.Descriptor {
	var roots []*plan
	for _, m := range methods {
		roots = append(roots, m.args, m.returns)
	}
	d := newDescriber(roots)
	descriptor := &wip.Descriptor{Documentation: docOf(doc, ""), Types: d.declarations()}
	for _, m := range methods {
		op := wip.Operation{Name: m.Name, Documentation: docOf(m.doc, ""), Parameters: d.definition(m.args).Fields}
		op.Returns.Type.Kind = wip.KindUnit
		if m.returns != nil {
			op.Returns = wip.Returns{Type: d.typeOf(m.returns), Documentation: formDoc(m.returns)}
		}
		op.SetReadOnly(m.ReadOnly)
		descriptor.Operations = append(descriptor.Operations, op)
	}
	return descriptor
}

// A describer writes plans as the types of one Descriptor.
type describer struct {
	names map[reflect.Type]string
	plans map[reflect.Type]*plan
}

// newDescriber finds and names every declared type that the roots use.
func newDescriber(roots []*plan) *describer {
	d := &describer{plans: map[reflect.Type]*plan{}}
	seen := map[*plan]bool{}
	var visit func(p *plan)
	visit = func(p *plan) {
		if p == nil || seen[p] {
			return
		}
		seen[p] = true
		if p.declared {
			d.plans[p.typ.Type] = p
		}
		visit(p.standIn)
		visit(p.key)
		visit(p.elem)
		for _, f := range p.fields {
			visit(f.plan)
		}
		for _, v := range p.cases {
			visit(v.payload)
		}
		if p.foreign != nil {
			for _, part := range p.foreign.parts {
				visit(part)
			}
		}
	}
	for _, root := range roots {
		visit(root)
	}
	d.names = Names(slices.Collect(maps.Keys(d.plans)))
	return d
}

func (d *describer) declarations() []wip.TypeDecl {
	var decls []wip.TypeDecl
	for t, p := range d.plans {
		decls = append(decls, wip.TypeDecl{Name: d.names[t], Documentation: docOf(p.doc, ""), Definition: d.definition(p)})
	}
	slices.SortFunc(decls, func(a, b wip.TypeDecl) int { return cmp.Compare(a.Name, b.Name) })
	return decls
}

func (d *describer) typeOf(p *plan) wip.Type {
	p = p.wire()
	if p.declared {
		return wip.Type{Kind: wip.KindNamed, Name: d.names[p.typ.Type]}
	}
	return d.definition(p)
}

func (d *describer) definition(p *plan) wip.Type {
	if p.foreign != nil {
		return p.foreign.define(func(part Part) wip.Type { return d.typeOf(part.plan) })
	}
	t := wip.Type{Kind: p.kind, Fields: d.fields(p.fields)}
	if p.elem != nil {
		t.Items = new(d.typeOf(p.elem))
	}
	if p.key != nil {
		t.Items = &wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{
			{Name: "key", Required: true, Type: d.typeOf(p.key), Documentation: formDoc(p.key)},
			{Name: "value", Required: true, Type: *t.Items, Documentation: formDoc(p.elem)},
		}}
	}
	for _, v := range p.cases {
		c := wip.Case{Name: v.name, Documentation: docOf(v.doc, "")}
		if v.payload != nil {
			c.Payload = new(d.typeOf(v.payload))
			if v.doc == "" {
				c.Documentation = formDoc(v.payload)
			}
		}
		t.Cases = append(t.Cases, c)
	}
	return t
}

func (d *describer) fields(fields []field) []wip.Field {
	var out []wip.Field
	for i := range fields {
		f := &fields[i]
		out = append(out, wip.Field{
			Name: f.source.name, Required: !f.optional, Documentation: f.documentation(fields), Type: d.typeOf(f.plan),
		})
	}
	return out
}

// formOf says what values of p, or its items, look like, where the type does not.
func formOf(p *plan) string {
	p = p.wire()
	if p.form == "" && p.elem != nil && p.key == nil {
		if form := formOf(p.elem); form != "" {
			return "each is " + form
		}
	}
	return p.form
}

func formDoc(p *plan) *wip.Doc {
	if form := formOf(p); form != "" {
		return &wip.Doc{Summary: sentence(form)}
	}
	return nil
}

// docOf makes the first paragraph of text, with facts after it, the summary.
func docOf(text, facts string) *wip.Doc {
	first, rest, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n\n")
	summary := strings.Join(strings.Fields(first), " ")
	if summary != "" && facts != "" {
		if !strings.ContainsAny(summary[len(summary)-1:], ".!?") && !strings.HasSuffix(summary, "。") {
			summary += "."
		}
		summary += " "
	}
	summary += facts
	if summary == "" {
		return nil
	}
	rest = strings.TrimSpace(rest)
	return &wip.Doc{Summary: summary, Details: wip.Optional{Value: rest, Present: rest != ""}}
}
