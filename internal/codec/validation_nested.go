package codec

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// inside compiles the checks of what a value of p holds.
func (v *validation) inside(p *plan, r rules, at site) check {
	switch {
	case p.kind == wip.KindRecord:
		return v.record(p, at.where)
	case p.kind == wip.KindUnion:
		return v.union(p, at)
	case p.key != nil:
		return v.mapping(p, r, at)
	case p.standIn != nil:
		v.standIn(p, at)
		return nil
	case p.kind == wip.KindJSON || p.kind == wip.KindString:
		return v.unmarshaled(p, at)
	case p.elem == nil:
		return nil
	}
	item, span, size := v.value(p.elem, r.items, at.in("[]")), items(p.typ.Type), p.elem.typ.Size()
	if item == nil {
		return nil
	}
	return func(a *audit, list mem.Ptr, parent any) {
		first, length := span(list)
		for i := 0; i < length && !a.full(); i++ {
			n := len(a.breaches)
			if item(a, first.Add(uintptr(i)*size), parent); len(a.breaches) > n {
				a.locate(n, func(err error) error { return jsonio.InItem(err, i) })
			}
		}
	}
}

func (v *validation) mapping(p *plan, r rules, at site) check {
	key, value := v.value(p.key, r.keys, at.in("[key]")), v.value(p.elem, r.items, at.in("[]"))
	if key == nil && value == nil {
		return nil
	}
	return func(a *audit, m mem.Ptr, parent any) {
		for _, pair := range p.pairs(a.ctx, m) {
			n := len(a.breaches)
			if key != nil {
				key(a, pair.key, parent)
				a.locate(n, func(err error) error { return jsonio.InMember(err, "key") })
			}
			if value != nil {
				value(a, pair.value, parent)
			}
			if len(a.breaches) > n {
				name := fmt.Sprint(p.key.typ.Box(pair.key))
				if _, err := strconv.Atoi(name); err != nil || p.key.typ.Kind() == reflect.String {
					name = jsonio.Show(name)
				}
				if a.locate(n, func(err error) error { return jsonio.InKey(err, name) }); a.full() {
					return
				}
			}
		}
	}
}

func (v *validation) union(p *plan, at site) check {
	checks := map[*variant]check{}
	for i := range p.cases {
		if c := &p.cases[i]; c.payload != nil {
			if run := v.value(c.payload, "", at.in(".("+shortName(c.payload.typ.Type)+")")); run != nil {
				checks[c] = inPayload(run)
			}
		}
	}
	if len(checks) == 0 {
		return nil
	}
	return func(a *audit, value mem.Ptr, parent any) {
		c, payload := p.pick(value)
		if run := checks[c]; run != nil {
			run(a, payload, parent)
		}
	}
}

// inPayload places what run finds in the "value" of a union.
func inPayload(run check) check {
	return func(a *audit, payload mem.Ptr, parent any) {
		n := len(a.breaches)
		run(a, payload, parent)
		a.locate(n, func(err error) error { return jsonio.InMember(err, "value") })
	}
}
