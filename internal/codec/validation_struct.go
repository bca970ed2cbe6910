package codec

import (
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
)

// structRules hands a record, and each struct that it embeds, to the Judge's
// own rules for structs.
func (v *validation) structRules(p *plan) check {
	if v.judge.Struct == nil {
		return nil
	}
	type part struct {
		typ  mem.Type
		at   place
		skip map[string]bool
	}
	var parts []part
	var add func(t reflect.Type, at place, outer []reflect.Type)
	add = func(t reflect.Type, at place, outer []reflect.Type) {
		outer = append(slices.Clip(outer), t)
		skip := map[string]bool{}
		for f := range t.Fields() {
			i := slices.IndexFunc(p.fields, func(g field) bool { return g.source.owner == t && g.source.Name == f.Name })
			// The walk itself goes into tagged fields and nested structs.
			skip[f.Name] = i < 0 || f.Tag.Get("validate") != "" ||
				nests(p.fields[i].plan) && Pointee(f.Type) != reflect.TypeFor[time.Time]()
			if inner := Pointee(f.Type); i < 0 && f.Anonymous && !slices.Contains(outer, inner) && promotes(inner, p.fields) {
				add(inner, at.into(f), outer)
			}
		}
		parts = append(parts, part{mem.TypeOf(t), at, skip})
	}
	add(p.typ.Type, place{}, nil)
	return func(a *audit, record mem.Ptr, _ any) {
		for i := range parts {
			at, ok := parts[i].at.find(record)
			if !ok {
				continue
			}
			for _, breach := range v.judge.Struct(a.ctx, parts[i].typ.Pointer(at), parts[i].skip) {
				a.breaches = append(a.breaches, breach.in(p))
			}
		}
	}
}

// promotes reports whether t, or a struct that it embeds, declares one of fields.
func promotes(t reflect.Type, fields []field) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(fields, func(f field) bool {
		return slices.Contains(f.source.embedders, t)
	})
}

// in words the Breach as a fault of the record p.
func (b Breach) in(p *plan) error {
	broken := p
	if i := slices.IndexFunc(p.fields, func(f field) bool { return f.source.Name == b.Field }); i >= 0 {
		broken = p.fields[i].plan
	}
	fault := jsonio.Faultf("%s", ruleWords(b.Rule, broken, p.fields))
	if b.Field == "" {
		return fault
	}
	return jsonio.InMember(fault, wireName(b.Field, p.fields))
}

// unmarshaled checks a type that reads itself from JSON or text, and so has no
// fields on the wire, by leaving its validate tags to the Judge.
func (v *validation) unmarshaled(p *plan, at site) check {
	t, rules := p.typ.Type, "omitnil"
	if isCollection(t) {
		t, rules = t.Elem(), "dive"
	}
	if t = Pointee(t); !hasRules(t, nil) {
		return nil
	}
	sample := reflect.New(t).Interface()
	v.panicked(at, "of a field", panicOf(func() { v.judge.Field(context.Background(), sample, nil, "omitnil") }))
	return func(a *audit, value mem.Ptr, parent any) {
		if broken := v.judge.Field(a.ctx, p.typ.Pointer(value), parent, rules); broken != "" {
			a.breaches = append(a.breaches, jsonio.Faultf("a part of it must satisfy %s", broken))
		}
	}
}

// hasRules reports whether t is a struct with a validate tag, at any depth.
func hasRules(t reflect.Type, outer []reflect.Type) bool {
	if t.Kind() != reflect.Struct || slices.Contains(outer, t) {
		return false
	}
	for f := range t.Fields() {
		if tag := f.Tag.Get("validate"); tag != "-" && (f.IsExported() || f.Anonymous) &&
			(tag != "" || hasRules(Pointee(f.Type), append(outer, t))) {
			return true
		}
	}
	return false
}

// standIn refuses rules on what a conversion decodes from, since that value is
// gone by the time the arguments are checked.
func (v *validation) standIn(p *plan, at site) {
	tagsOnly := validation{judge: Judge{Field: v.judge.Field}, records: map[*plan]check{}}
	if tagsOnly.value(p.standIn, "", at) != nil {
		v.mistake(at, "the validate tags of %s cannot be applied, since it is converted to a %s; drop them, and check in the conversion",
			shortName(p.standIn.typ.Type), shortName(p.typ.Type))
	}
}

// embeddedRules refuses rules on a struct whose fields are promoted, since the
// arguments have no member for them to apply to.
func (c *compiler) embeddedRules(t reflect.Type, where string) {
	seen := map[fieldID]bool{}
	for _, m := range c.catalog.dataMembers(t) {
		for i, inner := range m.embedders[1:] {
			for f := range m.embedders[i].Fields() {
				idle := "required" // to the validator, a struct is always there
				if f.Type.Kind() == reflect.Pointer {
					idle = "omitempty"
				}
				id, tag := fieldID{m.embedders[i], f.Name}, f.Tag.Get("validate")
				if f.Anonymous && Pointee(f.Type) == inner && tag != "" && tag != idle && !seen[id] {
					seen[id] = true
					c.mistake(t, where+"."+f.Name, "the rules %q cannot be applied to an embedded struct; drop them, or give it a name with a json tag", tag)
				}
			}
		}
	}
}
