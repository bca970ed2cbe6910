package codec

import (
	"fmt"
	"reflect"
	"strconv"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/rules"
	"github.com/wipgo/wipgo/wip"
)

// inside compiles the checks of what a value of p holds.
func (v *validation) inside(p *plan, tag rules.Tag, at location) check {
	switch {
	case p.kind == wip.KindRecord:
		return v.record(p, at.where)
	case p.kind == wip.KindUnion:
		return v.union(p, at)
	case p.key != nil:
		return v.mapping(p, tag, at)
	case p.standIn != nil:
		v.standIn(p, at)
		return nil
	case p.kind == wip.KindJSON || p.kind == wip.KindString:
		return v.unmarshaled(p, at)
	case p.elem == nil:
		return nil
	}
	item, span, size := v.value(p.elem, tag.Items, at.in("[]")), items(p.typ.Type), p.elem.typ.Size()
	if item == nil {
		return nil
	}
	return func(r *report, list mem.Ptr, parent any) {
		first, length := span(list)
		for i := 0; i < length && !r.full(); i++ {
			n := len(r.faults)
			item(r, first.Add(uintptr(i)*size), parent)
			if len(r.faults) > n {
				r.locate(n, func(err error) error { return jsonio.InItem(err, i) })
			}
		}
	}
}

func (v *validation) mapping(p *plan, tag rules.Tag, at location) check {
	key, value := v.value(p.key, tag.Keys, at.in("[key]")), v.value(p.elem, tag.Items, at.in("[]"))
	if key == nil && value == nil {
		return nil
	}
	return func(r *report, m mem.Ptr, parent any) {
		for _, pair := range p.pairs(r.ctx, m) {
			n := len(r.faults)
			if key != nil {
				key(r, pair.key, parent)
				r.locate(n, func(err error) error { return jsonio.InMember(err, "key") })
			}
			if value != nil {
				value(r, pair.value, parent)
			}
			if len(r.faults) > n {
				name := fmt.Sprint(p.key.typ.Box(pair.key))
				if _, err := strconv.Atoi(name); err != nil || p.key.typ.Kind() == reflect.String {
					name = jsonio.Show(name)
				}
				r.locate(n, func(err error) error { return jsonio.InKey(err, name) })
				if r.full() {
					return
				}
			}
		}
	}
}

func (v *validation) union(p *plan, at location) check {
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
	return func(r *report, value mem.Ptr, parent any) {
		c, payload := p.pick(value)
		if run := checks[c]; run != nil {
			run(r, payload, parent)
		}
	}
}

// inPayload places what run finds in the "value" of a union.
func inPayload(run check) check {
	return func(r *report, payload mem.Ptr, parent any) {
		n := len(r.faults)
		run(r, payload, parent)
		r.locate(n, func(err error) error { return jsonio.InMember(err, "value") })
	}
}
