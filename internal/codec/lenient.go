package codec

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
)

// SetLenient makes what is compiled with the Catalog, or one that extends it, leave
// out the methods and result fields that cannot be published.
func (c *Catalog) SetLenient() { c.lenient = true }

func (c *Catalog) isLenient() bool { return c != nil && (c.lenient || c.base.isLenient()) }

// An Omission is a method or a field that a lenient Catalog has left out.
type Omission struct {
	What   string // such as Cron.AddFunc
	Reason string
}

// attempt runs compile, and reports whether it found no mistake. A lenient
// compiler turns the mistakes into one Omission of what.
func (c *compiler) attempt(what string, compile func()) bool {
	faults, mistakes := c.faults, len(c.errs)
	compile()
	if c.faults == faults {
		return true
	}
	if c.catalog.isLenient() {
		first, _ := errors.AsType[*mistake](c.errs[mistakes])
		c.omissions = append(c.omissions, Omission{what, first.problem})
		c.faults, c.errs = faults, c.errs[:mistakes]
	}
	return false
}

// resultField compiles a field of a result for a lenient compiler. It returns
// false if the field is left out.
func (c *compiler) resultField(m *member, where string) (f field, ok bool) {
	ok = c.attempt(shortName(m.owner)+"."+m.Name, func() {
		// All fields of a cycle go. Cutting it where it is first met would make a
		// type's fields depend on which method is compiled first.
		if c.catalog.reaches(m.Type, m.embedders[0], map[reflect.Type]bool{}) {
			c.mistake(m.Type, where, "it leads back to %s; register a conversion to publish it", shortName(m.embedders[0]))
			return
		}
		f = c.field(m, where)
	})
	if !ok {
		c.gaps++
	}
	return f, ok
}

// reaches reports whether a published value of t can hold a target.
func (c *Catalog) reaches(t, target reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] {
		return false
	}
	seen[t] = true
	var parts []reflect.Type
	switch notes := c.of(t); {
	case notes.Conversion != nil:
		parts = append(parts, notes.Conversion.To)
	case t == target:
		return true
	case t.Kind() == reflect.Pointer || isCollection(t) && !hasMarshalers(t):
		parts = append(parts, t.Elem())
	case wrapperOf(t) != nil:
		parts = append(parts, wrapperOf(t).value.Type)
	case c.isRecord(t):
		for _, m := range c.dataMembers(t) {
			parts = append(parts, m.Type)
		}
	default:
		parts = notes.Cases
	}
	return slices.ContainsFunc(parts, func(part reflect.Type) bool { return c.reaches(part, target, seen) })
}

// mustBeReleased reports whether t is a handle, such as a file or a transaction.
// Publishing the method that opens it would leak one, or its lock, on every call.
func (c *compiler) mustBeReleased(t reflect.Type) bool {
	_, closes := t.MethodByName("Close")
	_, rollsBack := t.MethodByName("Rollback")
	return (closes || rollsBack) && !c.catalog.of(t).reshapes()
}

// namesOr returns names for n parameters or results. A lenient compiler makes up
// those that are missing, from prefix and the position.
func (c *compiler) namesOr(names []string, n int, prefix string) []string {
	if !c.catalog.isLenient() || len(names) != 0 && len(names) != n {
		return names
	}
	all := make([]string, n)
	copy(all, names)
	for i, name := range all {
		if name == "" || name == "_" {
			all[i] = prefix + strconv.Itoa(i+1)
		}
	}
	return all
}
