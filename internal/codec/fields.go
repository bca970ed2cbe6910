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
	hops   []hop // the embedded pointers on the way
	offset uintptr
}

type hop struct {
	offset uintptr
	target mem.Type
}

// find returns the member's address, or false if an embedded pointer is nil.
func (pl *place) find(p mem.Ptr) (mem.Ptr, bool) {
	for i := range pl.hops {
		if p = p.Add(pl.hops[i].offset).Deref(); p.Nil() {
			return p, false
		}
	}
	return p.Add(pl.offset), true
}

// reach returns the member's address, and allocates embedded structs on the way.
func (pl *place) reach(p mem.Ptr) mem.Ptr {
	for i := range pl.hops {
		pointer := mem.At[mem.Ptr](p.Add(pl.hops[i].offset))
		if pointer.Nil() {
			*pointer = pl.hops[i].target.New()
		}
		p = *pointer
	}
	return p.Add(pl.offset)
}

// into returns the place of the struct that f embeds, where pl is that of f's owner.
func (pl *place) into(f reflect.StructField) place {
	offset := pl.offset + f.Offset
	if f.Type.Kind() == reflect.Pointer {
		return place{hops: append(slices.Clip(pl.hops), hop{offset, mem.TypeOf(f.Type.Elem())})}
	}
	return place{pl.hops, offset}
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

// role returns the member's Role, or the text of a tag that cannot be read.
func (m *member) role() string {
	tag, err := ParseTag(m.Tag)
	if err != nil && tag.Role == "" {
		return m.Tag.Get("wip")
	}
	return string(tag.Role)
}

// isChild reports whether the member is tagged as a child or as children.
func (m *member) isChild() bool { return m.wipTag().IsChild() }

// isData reports whether the member belongs in its struct's record.
func (c *Catalog) isData(m *member) bool {
	return m.IsExported() && m.Tag.Get("json") != "-" && !m.isChild() && m.role() != "-" &&
		(!isLock(m.Type) || holdsData(m.Type) && !m.Anonymous) && !c.of(m.owner).Fields[m.Name].Omit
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

// members lists every field of t in order, with those of embedded structs in
// place of the struct, as encoding/json promotes them.
func (c *Catalog) members(t reflect.Type) []member {
	var all []member
	var walk func(owner reflect.Type, at place, outer []reflect.Type)
	walk = func(owner reflect.Type, at place, outer []reflect.Type) {
		outer = append(slices.Clip(outer), owner)
		for f := range owner.Fields() {
			m := memberOf(owner, f)
			m.place, m.depth, m.embedders = place{at.hops, at.offset + f.Offset}, len(outer), outer
			inner := Pointee(f.Type)
			switch {
			case !embeds(f) || m.tagged || m.role() != "" || inner.Kind() != reflect.Struct ||
				isLock(inner) || isText(inner) || c.isForeign(inner) || !f.Anonymous && !c.isRecord(inner) || c.of(inner).Conversion != nil || c.of(owner).Fields[f.Name].Omit:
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
