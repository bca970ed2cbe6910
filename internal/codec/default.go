package codec

import (
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// defaulted reports whether f, when it is left out, gets anything but its zero
// value: it has a default, or is a struct whose fields have some.
func (f *field) defaulted() bool {
	return f.fallback != nil || slices.ContainsFunc(f.plan.fields, func(inner field) bool { return inner.defaulted() })
}

// fill gives f, which lies at p and was left out, its defaults.
func (f *field) fill(d *decoder, p mem.Ptr) error {
	if f.fallback != nil {
		// Decoding it anew means that no two calls share a default's memory.
		r := jsonio.NewReader(f.fallback, maxResultNesting)
		defer r.Release()
		return d.within(r, f.plan, p)
	}
	for i := range f.plan.fields {
		inner := &f.plan.fields[i]
		if at, ok := inner.find(p); ok {
			if err := inner.fill(d, at); err != nil {
				return jsonio.InMember(err, inner.source.name)
			}
		}
	}
	return nil
}

// converts reports whether decoding p can run a conversion, which needs a visit.
func (p *plan) converts() bool {
	if p == nil {
		return false
	}
	p = p.held()
	return p.standIn != nil || p.key.converts() || p.elem.converts() ||
		slices.ContainsFunc(p.fields, func(f field) bool { return f.plan.converts() }) ||
		slices.ContainsFunc(p.cases, func(v variant) bool { return v.payload.converts() })
}

// needsValue reports whether the zero value of p's type may have no form on the wire.
func (p *plan) needsValue() bool {
	return p.kind == wip.KindEntry || p.kind == wip.KindEnum || p.kind == wip.KindUnion
}
