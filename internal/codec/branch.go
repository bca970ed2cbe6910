package codec

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/keyname"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// A Branch is a field that holds one child, or a map or slice of them. Its
// methods take the value that has the field.
type Branch struct {
	Where    string       // Type.Field
	Name     string       // of the child, or of the plain parent of a collection
	Many     bool         // it is a map, slice or array
	Inline   bool         // the items are children of the holder itself
	Unlisted bool         // the children are not indexable
	Elem     reflect.Type // of a child, as declared
	Copies   string       // if a child is a copy, whose changes would be lost: how to mend that

	place
	holder, typ mem.Type
	keyType     reflect.Type
	key         func(item reflect.Value) reflect.Value // in a slice; nil means the index
}

// A Child is a value found in a Branch.
type Child struct {
	Name    string
	Value   any  // a pointer, if the field holds a struct
	Pointer bool // the field holds that pointer, so it is an identity
}

// exposes reports whether Expose makes an untagged field a child: it holds
// structs that have methods, or that lead to some.
func (c *Catalog) exposes(m *member) bool { return c.leadsToMethods(m.Type, nil) }

func (c *Catalog) leadsToMethods(t reflect.Type, outer []reflect.Type) bool {
	if isCollection(t) && !isText(t) && !isJSON(t) && c.of(t).Conversion == nil {
		t = t.Elem()
	}
	if t = Pointee(t); !c.isRecord(t) || slices.Contains(outer, t) {
		return false
	}
	return len(operations(reflect.PointerTo(t))) > 0 || slices.ContainsFunc(c.members(t), func(m member) bool {
		return m.isChild() || c.isData(&m) && c.leadsToMethods(m.Type, append(outer, t))
	})
}

func isCollection(t reflect.Type) bool {
	return t.Kind() == reflect.Map || t.Kind() == reflect.Slice || t.Kind() == reflect.Array
}

func (c *Catalog) branch(holder reflect.Type, m *member) (*Branch, error) {
	b := &Branch{
		Where: shortName(m.owner) + "." + m.Name, Name: m.name, Many: isCollection(m.Type), Inline: m.role() == "children",
		Elem: m.Type, place: m.place, holder: mem.TypeOf(holder), typ: mem.TypeOf(m.Type),
	}
	if b.Many {
		b.Elem, b.keyType = m.Type.Elem(), reflect.TypeFor[int]()
	}
	if m.Type.Kind() == reflect.Map {
		b.keyType = m.Type.Key()
	}
	var key string
	for _, option := range strings.Split(m.Tag.Get("wip"), ",")[1:] {
		switch name, value, _ := strings.Cut(strings.TrimSpace(option), "="); name {
		case "name":
			b.Name = value
		case "key":
			key = value
		case "unlisted":
			b.Unlisted = true
		default:
			return nil, fmt.Errorf("%s: unknown option %q in its wip tag; use name=…, key=… or unlisted", b.Where, option)
		}
	}
	kind := m.Type.Kind()
	inPlace := kind == reflect.Slice || kind != reflect.Map && (holder.Kind() == reflect.Pointer || len(m.hops) > 0)
	switch {
	case b.Elem.Kind() != reflect.Struct || inPlace:
	case kind == reflect.Map:
		b.Copies = fmt.Sprintf("make %s a map[%s]*%s", b.Where, shortName(b.keyType), shortName(b.Elem))
	default:
		b.Copies = "publish a pointer to the " + shortName(holder)
	}
	switch {
	case Pointee(b.Elem).Kind() != reflect.Struct && b.Elem.Kind() != reflect.Interface:
		return nil, fmt.Errorf("%s: a child cannot be a %s; use a struct, a pointer to one or an interface", b.Where, shortName(b.Elem))
	case b.Inline && !b.Many:
		return nil, fmt.Errorf("%s: `wip:\"children\"` needs a map or a slice; use `wip:\"child\"` for one value", b.Where)
	case !b.Inline && !wip.ValidName(b.Name):
		return nil, fmt.Errorf("%s: %q cannot name an Object; choose another with `wip:\"child,name=…\"`", b.Where, b.Name)
	case kind == reflect.Map && !keyname.Fits(m.Type.Key()):
		return nil, fmt.Errorf("%s: a %s cannot name a child; use a string, an integer or a text marshaler as the key, or leave the field out with `wip:\"-\"`", b.Where, shortName(m.Type.Key()))
	case b.Many && kind != reflect.Map:
		return b, c.findKey(b, key, m.isChild())
	}
	return b, nil
}

// findKey picks the field that names a slice's items: the one that the tag
// names, the one tagged as the key, or ID. Only Expose falls back on the index.
func (c *Catalog) findKey(b *Branch, named string, needed bool) error {
	var members []member
	if s := Pointee(b.Elem); s.Kind() == reflect.Struct {
		members = c.members(s)
	}
	i := slices.IndexFunc(members, func(m member) bool { return m.Name == named || named == "" && m.role() == "key" })
	if i < 0 && named == "" {
		i = slices.IndexFunc(members, func(m member) bool { return m.Name == "ID" })
	}
	switch {
	case i < 0 && !needed:
		return nil
	case i < 0:
		return fmt.Errorf("%s: no field of %s names these children; add key=Field to the wip tag, or tag that field `wip:\"key\"`", b.Where, shortName(b.Elem))
	case !keyname.Fits(members[i].Type):
		return fmt.Errorf("%s: its key %s is a %s; use a string, an integer or a text marshaler", b.Where, members[i].Name, shortName(members[i].Type))
	}
	at, typ := members[i].place, mem.TypeOf(members[i].Type)
	b.key = func(item reflect.Value) reflect.Value {
		if item.Kind() != reflect.Pointer {
			item = item.Addr()
		}
		if p, ok := at.find(mem.Target(item.Interface())); ok {
			return typ.Value(p)
		}
		return reflect.Zero(typ.Type)
	}
	b.keyType = typ.Type
	return nil
}
