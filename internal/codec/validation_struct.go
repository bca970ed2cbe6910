package codec

import (
	"context"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/rules"
)

// structRules hands a record, and each struct that it embeds, to the Validator's
// own rules for structs.
func (v *validation) structRules(p *plan) check {
	if v.validator.Struct == nil {
		return nil
	}
	type part struct {
		embeddedStruct
		skip map[string]bool
	}
	var parts []part
	for _, s := range append(embeddedStructs(p), embeddedStruct{typ: p.typ}) {
		skip := map[string]bool{}
		for f := range s.typ.Fields() {
			i := slices.IndexFunc(p.fields, func(g field) bool { return g.source.owner == s.typ.Type && g.source.Name == f.Name })
			// The walk itself goes into tagged fields and nested structs.
			skip[f.Name] = i < 0 || v.rulesOf(f.Tag) != "" || holdsStruct(p.fields[i].plan) && Pointee(f.Type) != timeType
		}
		parts = append(parts, part{s, skip})
	}
	return func(r *report, record mem.Ptr, _ any) {
		for i := range parts {
			at, ok := parts[i].find(record)
			if !ok {
				continue
			}
			for _, fault := range v.validator.Struct(r.ctx, parts[i].typ.Pointer(at), parts[i].skip) {
				r.faults = append(r.faults, fault.in(p))
			}
		}
	}
}

// in words the Violation as a fault of the record p.
func (b Violation) in(p *plan) error {
	broken := p
	if i := slices.IndexFunc(p.fields, func(f field) bool { return f.source.Name == b.Field }); i >= 0 {
		broken = p.fields[i].plan
	}
	fault := jsonio.Faultf("%s", describeRule(b.Rule, broken, p.fields))
	if b.Field == "" {
		return fault
	}
	return jsonio.InMember(fault, wireName(b.Field, p.fields))
}

// unmarshaled checks a type that reads itself from JSON or text, and so has no
// fields on the wire, by leaving its validate tags to the Validator.
func (v *validation) unmarshaled(p *plan, at location) check {
	t, text := p.typ.Type, "omitnil"
	if isCollection(t) {
		t, text = t.Elem(), "dive"
	}
	t = Pointee(t)
	keys := v.ruleKeysWithin(t, nil)
	if len(keys) == 0 {
		return nil
	}
	if unread := slices.IndexFunc(keys, func(key string) bool { return !v.validator.ReadsTag(key) }); unread >= 0 {
		v.mistake(at, "the %s tags inside %s cannot be applied, since it reads itself and the validator has another tag name; pass middleware.ValidateWith a validator with SetTagName(%[1]q)",
			keys[unread], shortName(t))
	}
	sample := reflect.New(t).Interface()
	v.panicked(at, "of a field", panicOf(func() { v.validator.Field(context.Background(), sample, nil, "omitnil") }))
	return func(r *report, value mem.Ptr, parent any) {
		if broken := v.validator.Field(r.ctx, p.typ.Pointer(value), parent, text); broken != "" {
			r.add("a part of it must satisfy " + broken)
		}
	}
}

// ruleKeysWithin returns the tag keys that hold rules in the struct t, at any depth.
func (v *validation) ruleKeysWithin(t reflect.Type, outer []reflect.Type) []string {
	if t.Kind() != reflect.Struct || slices.Contains(outer, t) {
		return nil
	}
	var keys []string
	for f := range t.Fields() {
		if v.rulesOf(f.Tag) != "-" && (f.IsExported() || f.Anonymous) {
			keys = slices.Concat(keys, v.ruleKeys(f.Tag), v.ruleKeysWithin(Pointee(f.Type), append(outer, t)))
		}
	}
	return keys
}

// standIn refuses rules on what a conversion decodes from, since that value is
// gone by the time the arguments are checked.
func (v *validation) standIn(p *plan, at location) {
	tagsOnly := validation{validator: Validator{Field: v.validator.Field, ReadsTag: v.validator.ReadsTag}, records: map[*plan]check{}}
	if tagsOnly.value(p.standIn, "", at) != nil {
		v.mistake(at, "the validate tags of %s cannot be applied, since it is converted to a %s; drop them, and check in the conversion",
			shortName(p.standIn.typ.Type), shortName(p.typ.Type))
	}
}

// embeddedRules refuses rules on a struct whose fields are promoted, since the
// arguments have no member for them to apply to.
func (c *compiler) embeddedRules(t reflect.Type, where string) {
	type embedding struct {
		owner reflect.Type
		field string
	}
	seen := map[embedding]bool{}
	for _, m := range c.catalog.dataMembers(t) {
		for i, inner := range m.embedders[1:] {
			for f := range m.embedders[i].Fields() {
				harmless := "required" // to the validator, a struct is always there
				if f.Type.Kind() == reflect.Pointer {
					harmless = "omitempty"
				}
				id, tag := embedding{m.embedders[i], f.Name}, rules.Lookup(f.Tag, rules.Keys)
				if embeds(f) && Pointee(f.Type) == inner && tag != "" && tag != harmless && !seen[id] {
					seen[id] = true
					c.mistake(t, where+"."+f.Name, "the rules %q cannot be applied to an embedded struct; drop them, or give it a name with a json tag", tag)
				}
			}
		}
	}
}
