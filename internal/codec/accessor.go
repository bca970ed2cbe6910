package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/rules"
	"github.com/wipgo/wipgo/internal/state"
	"github.com/wipgo/wipgo/wip"
)

// accessors compiles the operations that Expose gives the struct t: get, and perhaps update.
func (c *compiler) accessors(t reflect.Type) []*Method {
	updatable := c.catalog.of(t).Updatable
	members := slices.DeleteFunc(c.catalog.dataMembers(t), func(m member) bool { return c.catalog.exposes(&m) })
	if len(members) == 0 {
		if updatable {
			c.mistake(t, "registry.Updatable", "%s has no field that get would return; for a child's fields, put the option inside registry.For", shortName(t))
		}
		return nil
	}
	var get *Method
	if !c.attempt(shortName(t)+".get", func() { get = c.getter(t, members) }) {
		return nil
	}
	if updatable {
		return []*Method{get, c.updater(t, get)}
	}
	return []*Method{get}
}

// getter compiles the operation that returns the members of the struct t.
func (c *compiler) getter(t reflect.Type, members []member) *Method {
	name := shortName(t)
	get := &Method{Name: "get", ReadOnly: true, goName: "get", where: name + ".get", doc: "Returns the fields.", catalog: c.catalog}
	get.args = c.tuple(nil, nil, name)
	if c.catalog.isLenient() && state.OwnLock(t) == "" {
		members = slices.DeleteFunc(members, c.leavesOutAsGuarded)
	}
	get.compileResult = func(c *compiler, m *Method) {
		c.dir = outward
		m.result = c.recordOf(t, members, name)
		m.returns = m.result
	}
	get.compileResult(c, get)
	c.refuseGuardedFields(get.result, get.where)
	return get
}

// leavesOutAsGuarded reports whether a lenient get must do without m, because a
// struct in it guards itself.
func (c *compiler) leavesOutAsGuarded(m member) bool {
	trial := newCompiler(c.catalog) // m's other mistakes are reported when get itself is compiled
	trial.dir = outward
	p := trial.plan(m.Type, m.Name)
	return !c.attempt(shortName(m.owner)+"."+m.Name, func() { c.refuseGuardedFields(p, m.Name) })
}

// updater compiles the operation that sets the fields of the struct t that get shows.
//
// Its arguments are a struct made here, with a cell for each field. A cell is laid
// out like a wip.Patch: the new value, whether that was sent, and whether to clear.
// So nothing is written to the Object until all is decoded and validated.
func (c *compiler) updater(t reflect.Type, get *Method) *Method {
	c.dir = inward
	m := &Method{Name: "update", goName: "update", where: shortName(t) + ".update", doc: "Sets the fields that are given.", get: get}
	var targets []field
	var cells []reflect.StructField
	for _, f := range get.result.fields {
		tag := f.source.wipTag()
		if f.source.Name == "ID" || tag.Role == RoleKey || tag.Volatile {
			continue
		}
		where := m.where + ": " + f.source.Name
		if c.attempt(where, func() { f = c.updatableField(f, where) }) {
			targets = append(targets, f)
			cells = append(cells, reflect.StructField{Name: "F" + strconv.Itoa(len(cells)), Type: cellOf(f.source.Type)})
		}
	}
	args := reflect.StructOf(cells)
	parameters := make([]field, len(targets))
	for i, target := range targets {
		parameters[i] = parameterFor(target, args, args.Field(i))
	}
	m.args = &plan{typ: mem.TypeOf(args), kind: wip.KindRecord, fields: parameters, decode: recordDecoder(parameters)}
	m.compileResult = func(*compiler, *Method) {}
	m.update = func(object, args mem.Ptr) {
		for i := range parameters {
			cell, value := args.Add(parameters[i].offset), &targets[i].plan.typ
			if !parameters[i].plan.absent(cell) { // a cleared cell holds the zero value
				value.Value(targets[i].reach(object)).Set(value.Value(cell))
			}
		}
	}
	return m
}

// CheckFilters refuses Expose's update if the filters may keep something out of
// its get. A caller who sent back the list that they were shown would delete the
// items that they were not. Refusing only that call would tell them that there are some.
func (m *Method) CheckFilters(filters []Filter) error {
	if m.get == nil {
		return nil
	}
	for _, filter := range filters {
		if m.get.MayReturn(filter.Type) {
			return fmt.Errorf("%s would overwrite values that HideObjects hides from its caller, since a field may hold a %s; "+
				"drop registry.Updatable and write the method yourself, with wip.Patch", m, shortName(filter.Type))
		}
	}
	return nil
}

func (c *compiler) updatableField(shown field, where string) field {
	m := shown.source
	if shown.plan.hasGaps {
		c.mistake(m.Type, where, "replacing it would wipe the fields in it that get leaves out; write the method yourself, with wip.Patch")
	}
	for rule := range strings.FieldsFuncSeq(rules.Lookup(m.Tag, rules.Keys), func(r rune) bool { return r == ',' || r == '|' }) {
		if others, _ := rules.OtherFields(rule); len(others) > 0 {
			c.mistake(m.Type, where, "the rule %q names a field that an update may not send; write the method yourself, with wip.Patch", rule)
		}
	}
	f := c.field(m, where)
	if lost := c.unpublishedField(f.plan); lost != "" {
		c.mistake(m.Type, where, "replacing it would wipe %s, which callers cannot send; write the method yourself, with wip.Patch", lost)
	}
	return f
}

// unpublishedField names a field, in a record at any depth of p, that is not on the wire; or it returns "".
func (c *compiler) unpublishedField(p *plan) string {
	if p == nil {
		return ""
	}
	if p.omitted != "" {
		return p.omitted
	}
	var parts []*plan
	if p.foreign != nil {
		parts = slices.Clone(p.foreign.parts)
	}
	if p.kind == wip.KindRecord && c.catalog.isRecord(p.typ.Type) {
		for _, m := range c.catalog.members(p.typ.Type) {
			if !c.catalog.isData(&m) && m.Name != "_" {
				return shortName(m.owner) + "." + m.Name
			}
		}
	}
	for _, f := range p.fields {
		parts = append(parts, f.plan)
	}
	for _, v := range p.cases {
		parts = append(parts, v.payload)
	}
	for _, part := range append(parts, p.inner, p.elem) {
		if lost := c.unpublishedField(part); lost != "" {
			return lost
		}
	}
	return ""
}

func cellOf(t reflect.Type) reflect.Type {
	flag := reflect.TypeFor[bool]()
	return reflect.StructOf([]reflect.StructField{{Name: "Value", Type: t}, {Name: "Set", Type: flag}, {Name: "Clear", Type: flag}})
}

// parameterFor returns the optional parameter that decodes target's value into a cell of args.
func parameterFor(target field, args reflect.Type, cell reflect.StructField) field {
	source := *target.source
	source.owner, source.Offset, source.embedders = args, cell.Offset, []reflect.Type{args}
	var p *plan
	required := rules.Parse(rules.Lookup(source.Tag, rules.Keys)).Has("required")
	if target.plan.nullable && !required {
		p = patchPlan(cell.Type, target.plan)
	} else {
		w := wrapper{value: cell.Type.Field(0), flag: cell.Type.Field(1)}
		p = w.plan(target.plan, 0)
		p.onlyIfSent = true
	}
	p.typ = mem.TypeOf(cell.Type)
	return field{place: place{offset: cell.Offset}, plan: p, optional: true, doc: target.doc, source: &source}
}
