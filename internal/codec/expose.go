package codec

import (
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/keyname"
	"github.com/wipgo/wipgo/internal/state"
)

// A StructField is a field of a struct or of one that it embeds. Its Index leads
// there from the outermost struct.
type StructField struct {
	reflect.StructField
	Owner    reflect.Type // the struct that declares it
	WireName string
	// LeadsToMethods reports that the field is data that holds structs with methods,
	// or structs that lead to some. Expose makes such a field a child.
	LeadsToMethods bool
}

// StructFields lists the fields of the struct t in order, with those of embedded
// structs in place of the struct. Only if exposed does it work out LeadsToMethods.
func (c *Catalog) StructFields(t reflect.Type, exposed bool) []StructField {
	var fields []StructField
	for _, m := range c.members(t) {
		f := StructField{StructField: m.StructField, Owner: m.owner, WireName: m.name}
		f.Index, f.LeadsToMethods = m.indexPath(), exposed && c.isData(&m) && c.exposes(&m)
		fields = append(fields, f)
	}
	return fields
}

func (m *member) indexPath() []int {
	var path []int
	for i, inner := range m.embedders[1:] {
		leadsOn := func(f reflect.StructField) bool { return embeds(f) && Pointee(f.Type) == inner }
		path = append(path, slices.IndexFunc(slices.Collect(m.embedders[i].Fields()), leadsOn))
	}
	return append(path, m.Index...)
}

// ShortName returns t as its own package would write it.
func ShortName(t reflect.Type) string { return shortName(t) }

// exposes reports whether Expose makes an untagged field a child.
func (c *Catalog) exposes(m *member) bool {
	return c.leadsToMethods(m.Type, nil) && (!c.isLenient() || canBeChild(m))
}

// canBeChild rules out the children that would be a set-up error. A lenient
// Catalog takes such a field as data, which get shows or is reported to leave out.
func canBeChild(m *member) bool {
	if state.OwnLock(m.embedders[0]) != "" {
		return false
	}
	if m.Type.Kind() != reflect.Map {
		return true
	}
	_, keyFits := keyname.For(m.Type.Key())
	itemsAreCopies := m.Type.Elem().Kind() == reflect.Struct
	return keyFits && !itemsAreCopies
}

func (c *Catalog) leadsToMethods(t reflect.Type, outer []reflect.Type) bool {
	if isCollection(t) && !isText(t) && !isJSON(t) && c.of(t).Conversion == nil {
		t = t.Elem()
	}
	t = Pointee(t)
	if !c.isRecord(t) || slices.Contains(outer, t) {
		return false
	}
	return len(operations(reflect.PointerTo(t))) > 0 || slices.ContainsFunc(c.members(t), func(m member) bool {
		return m.isChild() || c.isData(&m) && c.leadsToMethods(m.Type, append(outer, t))
	})
}

func isCollection(t reflect.Type) bool {
	return t.Kind() == reflect.Map || t.Kind() == reflect.Slice || t.Kind() == reflect.Array
}

// refuseGuardedFields reports each struct in p that guards itself. Expose's get
// reads fields with no method in between that could take their lock.
func (c *compiler) refuseGuardedFields(p *plan, where string) {
	if p == nil || p.standIn != nil && p.inner == nil { // a conversion can take the lock
		return
	}
	if len(p.fields) > 0 {
		if lock := state.OwnLock(p.typ.Type); lock != "" {
			c.mistake(p.typ.Type, where, "%s guards itself with %s, so the Host reads none of its fields; "+
				"give it a method that takes the lock and leave the fields out with `json:\"-\"`, or drop the lock, since the Host has one, "+
				"or tag the lock `wip:\"-\"` if it guards nothing that is published", shortName(p.typ.Type), lock)
			return
		}
	}
	c.refuseGuardedFields(p.standIn, where)
	c.refuseGuardedFields(p.elem, where+"[]")
	for _, f := range p.fields {
		c.refuseGuardedFields(f.plan, where+"."+f.source.Name)
	}
	for _, v := range p.cases {
		c.refuseGuardedFields(v.payload, where)
	}
}
