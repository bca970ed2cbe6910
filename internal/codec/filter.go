package codec

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
)

// A Filter keeps some values of one type out of results.
type Filter struct {
	// Type is a struct, a pointer to one, another named type or a Go interface.
	// T and *T stand for each other.
	Type reflect.Type
	// Hidden gets a non-nil pointer to the value: the value's own address if it
	// has one, and otherwise that of a copy. It must not change the value.
	Hidden func(ctx context.Context, value any) (bool, error)
}

// Filtered returns a Method whose Invoke leaves hidden values out of lists, maps,
// optional fields and Optional results. A hidden value anywhere else makes it
// fail with a [ResultError]. If no result can hold such a value, it returns m.
func (m *Method) Filtered(filters []Filter) *Method {
	if len(filters) == 0 {
		return m
	}
	c := newCompiler(m.catalog)
	c.hider = &hider{filters: slices.Concat(m.filters, filters)}
	filtered := *m
	filtered.filters = c.hider.filters
	m.compileResult(c, &filtered)
	if c.hider.checks == 0 {
		return m
	}
	return &filtered
}

// MayReturn reports whether a result or a domain failure may hold a t, as a
// [Filter] means it. It is true if that cannot be ruled out, as for an any.
func (m *Method) MayReturn(t reflect.Type) bool {
	unfiltered := *m
	unfiltered.filters = nil
	return unfiltered.Filtered([]Filter{{Type: t}}) != &unfiltered
}

// errHidden is what encoding a hidden value returns, with the output so far. It
// passes up through pointers, wrappers and unions to the list, map or field that
// holds the value, which takes back what it had written for it.
var errHidden = errors.New("the value is hidden from this caller, and cannot be left out; declare the method with registry.Optional")

func isHidden(err error) bool { return err == errHidden } //nolint:errorlint // it is never wrapped

// cannotLeaveOut turns errHidden into a failure of the whole result, at a place
// that must have a value. Other errors pass unchanged.
func cannotLeaveOut(err error) error {
	if isHidden(err) {
		return jsonio.Faultf("the value is hidden from this caller, and cannot be left out here; hold it in a slice, a map or an optional field")
	}
	return err
}

// A hider adds the checks of Filters to plans.
type hider struct {
	filters []Filter
	checks  int      // how many it has added
	holders sync.Map // reflect.Type to what mayContain says of it
}

// matches reports whether f is about values of t, which is no pointer or interface.
func (f *Filter) matches(t reflect.Type) bool {
	if wanted := Pointee(f.Type); wanted.Kind() != reflect.Interface {
		return t == wanted
	}
	return reflect.PointerTo(t).Implements(Pointee(f.Type))
}

func (h *hider) matches(t reflect.Type) bool {
	return slices.ContainsFunc(h.filters, func(f Filter) bool { return f.matches(t) })
}

// check returns errHidden if v, or what it points to or holds as an interface, is hidden.
func (h *hider) check(ctx context.Context, v reflect.Value) error {
	for v.Kind() == reflect.Pointer || v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() {
		return nil
	}
	for i := range h.filters {
		if !h.filters[i].matches(v.Type()) {
			continue
		}
		hidden, err := h.filters[i].Hidden(ctx, cast.Addressable(v).Addr().Interface())
		if err != nil {
			return err
		}
		if hidden {
			return errHidden
		}
	}
	return nil
}

// before makes p run check on each value before it writes it.
func (h *hider) before(p *plan, check func(ctx context.Context, at mem.Ptr) error) {
	h.checks++
	encode := p.encode
	p.encode = func(ctx context.Context, b []byte, at mem.Ptr) ([]byte, error) {
		if err := check(ctx, at); err != nil {
			return b, err
		}
		return encode(ctx, b, at)
	}
}

// guard adds the checks for p's own value. What p holds has plans of its own,
// and so checks of its own, unless p is opaque. A nil hider adds none.
func (h *hider) guard(p *plan) {
	if h == nil {
		return
	}
	if p.opaque && h.mayContain(p.typ.Type) {
		h.guardContents(p)
	}
	checkValue := func(ctx context.Context, at mem.Ptr) error { return h.check(ctx, p.typ.Value(at)) }
	switch t := p.typ.Type; {
	case p.pick != nil:
		h.guardBareCases(p, checkValue)
	case t.Kind() == reflect.Pointer && p.inner != nil, t.Kind() == reflect.Interface && p.opaque:
		// Already checked, by the plan of the target or by guardContents.
	case Pointee(t).Kind() == reflect.Interface || h.matches(Pointee(t)):
		h.before(p, checkValue)
	}
}

// guardBareCases checks a union's cases that have no payload, and so no plan.
// Their name alone would tell that the value exists.
func (h *hider) guardBareCases(union *plan, checkValue func(context.Context, mem.Ptr) error) {
	if !slices.ContainsFunc(union.cases, func(v variant) bool { return v.payload == nil && h.matches(Pointee(v.typ)) }) {
		return
	}
	h.before(union, func(ctx context.Context, at mem.Ptr) error {
		if v, _ := union.pick(at); v == nil || v.payload != nil {
			return nil
		}
		return checkValue(ctx, at)
	})
}

// guardEmbedded hides a record if a struct that it embeds is hidden, since that
// struct's fields are the record's own.
func (h *hider) guardEmbedded(record *plan) {
	if h == nil {
		return
	}
	for _, part := range embeddedStructs(record) {
		if h.matches(part.typ.Type) {
			h.before(record, func(ctx context.Context, at mem.Ptr) error {
				if embedded, ok := part.find(at); ok {
					return h.check(ctx, part.typ.Value(embedded))
				}
				return nil
			})
		}
	}
}
