package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/mem"
)

// A member is a field of a struct or of one that it embeds.
type member struct {
	reflect.StructField
	place
	owner   reflect.Type // the struct that declares it
	name    string       // on the wire
	tagged  bool         // the name comes from a tag
	depth   int
	options []string // of its json tag

	revealed bool // it is a named result that may be a credential

	embedders []reflect.Type // from the outermost struct down to owner
}

// A place leads from a struct to one of its members.
type place struct {
	pointers []embeddedPointer // on the way
	offset   uintptr
}

// An embeddedPointer lies at offset, and points to a target.
type embeddedPointer struct {
	offset uintptr
	target mem.Type
}

// find returns the member's address, or false if an embedded pointer is nil.
func (pl *place) find(p mem.Ptr) (mem.Ptr, bool) {
	for i := range pl.pointers {
		p = p.Add(pl.pointers[i].offset).Deref()
		if p.Nil() {
			return p, false
		}
	}
	return p.Add(pl.offset), true
}

// reach returns the member's address, and allocates embedded structs on the way.
func (pl *place) reach(p mem.Ptr) mem.Ptr {
	for i := range pl.pointers {
		pointer := mem.At[mem.Ptr](p.Add(pl.pointers[i].offset))
		if pointer.Nil() {
			*pointer = pl.pointers[i].target.New()
		}
		p = *pointer
	}
	return p.Add(pl.offset)
}

// into returns the place of the struct that f embeds, where pl is that of f's owner.
func (pl *place) into(f reflect.StructField) place {
	offset := pl.offset + f.Offset
	if f.Type.Kind() == reflect.Pointer {
		return place{pointers: append(slices.Clip(pl.pointers), embeddedPointer{offset, mem.TypeOf(f.Type.Elem())})}
	}
	return place{pl.pointers, offset}
}

// IsExported is as encoding/json has it: a tag exports an embedded struct.
func (m *member) IsExported() bool {
	return m.StructField.IsExported() || m.Anonymous && m.tagged && Pointee(m.Type).Kind() == reflect.Struct
}

// wipTag returns what can be read of the member's wip tag. Its mistakes are
// reported when the field is compiled.
func (m *member) wipTag() Tag {
	tag, _ := ParseTag(m.Tag)
	return tag
}

// isChild reports whether the member is tagged as a child or as children.
func (m *member) isChild() bool { return m.wipTag().IsChild() }

// isData reports whether the member belongs in its struct's record.
func (c *Catalog) isData(m *member) bool {
	leftOut := m.Tag.Get("json") == "-" || m.wipTag().Role == RoleOmitted || c.of(m.owner).Fields[m.Name].Omit
	// An atomic or a sync.Map counts as data, so that it is reported and not dropped in silence.
	onlyLocks := isLock(m.Type) && (!holdsData(m.Type) || m.Anonymous)
	return m.IsExported() && !m.isChild() && !leftOut && !onlyLocks
}

// holdsData reports whether t, a lock, has a value that a caller would miss.
func holdsData(t reflect.Type) bool {
	return Pointee(t).PkgPath() == "sync/atomic" || Pointee(t).Name() == "Map"
}

// isLock reports whether t is, or points to, a type of sync or sync/atomic.
func isLock(t reflect.Type) bool {
	path := Pointee(t).PkgPath()
	return path == "sync" || path == "sync/atomic"
}

// memberOf reads the json tag of owner's field. The member has no place yet.
func memberOf(owner reflect.Type, f reflect.StructField) member {
	tag := strings.Split(f.Tag.Get("json"), ",")
	m := member{StructField: f, owner: owner, name: tag[0], tagged: tag[0] != "", options: tag[1:]}
	if !m.tagged || f.Tag.Get("json") == "-" {
		m.name = SnakeCase(f.Name)
	}
	return m
}

// embeds reports whether f is embedded, in Go or by `json:",embed"`.
func embeds(f reflect.StructField) bool {
	return f.Anonymous || f.IsExported() && slices.Contains(strings.Split(f.Tag.Get("json"), ",")[1:], "embed")
}

// promotes reports whether m is an embedded struct whose fields take its place.
func (c *Catalog) promotes(m *member) bool {
	inner := Pointee(m.Type)
	if !embeds(m.StructField) || inner.Kind() != reflect.Struct {
		return false
	}
	tag, err := ParseTag(m.Tag) // a bad tag keeps it a member, so that the mistake is reported
	standsAlone := m.tagged || tag.Role != "" || err != nil || c.of(m.owner).Fields[m.Name].Omit
	hasOwnForm := isLock(inner) || isText(inner) || c.isForeign(inner) || c.of(inner).Conversion != nil || !m.Anonymous && !c.isRecord(inner)
	return !standsAlone && !hasOwnForm
}

// members lists every field of t in order, with those of embedded structs in
// place of the struct, as encoding/json promotes them.
func (c *Catalog) members(t reflect.Type) []member {
	var all []member
	var walk func(owner reflect.Type, at place, outer []reflect.Type)
	walk = func(owner reflect.Type, at place, outer []reflect.Type) {
		outer = append(slices.Clip(outer), owner)
		for f := range owner.Fields() {
			m := memberOf(owner, f)
			m.place, m.depth, m.embedders = place{at.pointers, at.offset + f.Offset}, len(outer), outer
			switch inner := Pointee(f.Type); {
			case !c.promotes(&m):
				all = append(all, m)
			case !slices.Contains(outer, inner):
				walk(inner, at.into(f), outer)
			}
		}
	}
	walk(t, place{}, nil)
	return all
}

// dominant drops the members that another of the same name hides. Where
// encoding/json would drop both in silence, it returns an error.
func dominant(all []member) (kept []member, errs []error) {
	rank := func(m *member) int {
		if m.tagged {
			return 2 * m.depth
		}
		return 2*m.depth + 1
	}
	best := map[string]*member{}
	for i := range all {
		if m := &all[i]; best[m.name] == nil || rank(m) < rank(best[m.name]) {
			best[m.name] = m
		}
	}
	for i := range all {
		switch m, winner := &all[i], best[all[i].name]; {
		case m == winner:
			kept = append(kept, *m)
		case rank(m) == rank(winner) || m.owner == winner.owner:
			errs = append(errs, fmt.Errorf("%s.%s and %s.%s are both named %q; rename one with a json tag, or leave it out with `json:\"-\"`",
				shortName(winner.owner), winner.Name, shortName(m.owner), m.Name, m.name))
		}
	}
	return kept, errs
}

// dataMembers returns the members of t that make up its record.
func (c *Catalog) dataMembers(t reflect.Type) []member {
	return slices.DeleteFunc(c.members(t), func(m member) bool { return !c.isData(&m) })
}

// An embeddedStruct is a struct whose fields are promoted into a record.
type embeddedStruct struct {
	place
	typ mem.Type
}

// embeddedStructs returns the structs, at any depth, that give record a field.
func embeddedStructs(record *plan) []embeddedStruct {
	var found []embeddedStruct
	var walk func(owner reflect.Type, at place, outer []reflect.Type)
	walk = func(owner reflect.Type, at place, outer []reflect.Type) {
		outer = append(slices.Clip(outer), owner)
		for f := range owner.Fields() {
			inner := Pointee(f.Type)
			promotes := func(g field) bool { return slices.Contains(g.source.embedders, inner) }
			if embeds(f) && !slices.Contains(outer, inner) && slices.ContainsFunc(record.fields, promotes) {
				found = append(found, embeddedStruct{at.into(f), mem.TypeOf(inner)})
				walk(inner, at.into(f), outer)
			}
		}
	}
	walk(record.typ.Type, place{}, nil)
	return found
}
