package children

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/keyname"
	"github.com/wipgo/wipgo/wip"
)

// A Field is a struct's field that holds one child, or a collection of them. Its
// methods take the value that has the field, the holder.
type Field struct {
	Where    string       // Type.Field
	Name     string       // of the child, or of the plain parent of a collection
	Many     bool         // it is a map, slice or array
	Inline   bool         // the items are children of the holder itself
	Unlisted bool         // the children are not indexable
	Elem     reflect.Type // of a child, as declared
	Copies   string       // if a child is a copy, whose changes would be lost: how to mend that

	declared codec.StructField
	naming   *keyname.Naming // of a collection's keys
	keyIndex []int           // leads to the key in a slice's item; nil if its index names it
	hints    hints
}

// Is reports whether f is that field of the struct owner.
func (f *Field) Is(owner reflect.Type, name string) bool {
	return f.declared.Owner == owner && f.declared.Name == name
}

// FieldsOf returns the fields of holder, a struct or a pointer to one, that hold
// children. With exposed, they need no tags.
func FieldsOf(holder reflect.Type, catalog *codec.Catalog, exposed bool) ([]*Field, error) {
	if codec.Pointee(holder).Kind() != reflect.Struct {
		return nil, nil
	}
	var fields []*Field
	var errs []error
	for _, declared := range catalog.StructFields(codec.Pointee(holder), exposed) {
		where := codec.ShortName(declared.Owner) + "." + declared.Name
		tag, err := codec.ParseTag(declared.Tag)
		if err == nil && (tag.IsChild() || declared.LeadsToMethods) {
			f := &Field{Where: where, declared: declared}
			if err = f.prepare(holder, tag, catalog, fields); err == nil {
				fields = append(fields, f)
			}
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", where, err))
		}
	}
	return fields, errors.Join(errs...)
}

// prepare fills in f, whose name must differ from those of the earlier fields.
func (f *Field) prepare(holder reflect.Type, tag codec.Tag, catalog *codec.Catalog, earlier []*Field) error {
	t := f.declared.Type
	isMap := t.Kind() == reflect.Map
	f.Name, f.Inline, f.Unlisted, f.Elem = f.declared.WireName, tag.Role == codec.RoleChildren, tag.Unlisted, t
	if tag.Name != "" {
		f.Name = tag.Name
	}
	f.Many = isMap || t.Kind() == reflect.Slice || t.Kind() == reflect.Array
	if f.Many {
		f.Elem = t.Elem()
	}
	f.Copies = f.copyAdvice(holder)

	sameName := func(other *Field) bool { return !other.Inline && other.Name == f.Name }
	switch {
	case codec.Pointee(f.Elem).Kind() != reflect.Struct && f.Elem.Kind() != reflect.Interface:
		return fmt.Errorf("a child cannot be a %s; use a struct, a pointer to one or an interface", codec.ShortName(f.Elem))
	case f.Inline && !f.Many:
		return errors.New("`wip:\"children\"` needs a map or a slice; use `wip:\"child\"` for one value")
	case !f.Inline && !wip.ValidName(f.Name):
		return fmt.Errorf("%q cannot name an Object; choose another with `wip:\"child,name=…\"`", f.Name)
	case !f.Inline && slices.ContainsFunc(earlier, sameName):
		return fmt.Errorf("another child is also named %q; choose another with `wip:\"child,name=…\"`", f.Name)
	case isMap:
		naming, fits := keyname.For(t.Key())
		if !fits {
			return fmt.Errorf("a %s cannot name a child; use a string, an integer or a text marshaler as the key, or leave the field out with `wip:\"-\"`", codec.ShortName(t.Key()))
		}
		f.naming = naming
	case f.Many:
		return f.findKey(tag, catalog)
	}
	return nil
}

// copyAdvice says how to mend it if f's children can only be copies, or returns "".
func (f *Field) copyAdvice(holder reflect.Type) string {
	t := f.declared.Type
	switch {
	case f.Elem.Kind() != reflect.Struct || t.Kind() == reflect.Slice:
		return ""
	case t.Kind() == reflect.Map:
		return fmt.Sprintf("make %s a map[%s]*%s", f.Where, codec.ShortName(t.Key()), codec.ShortName(f.Elem))
	}
	// The struct lies in its holder, and is in place if a pointer leads to that.
	for _, i := range f.declared.Index {
		if holder.Kind() == reflect.Pointer {
			return ""
		}
		holder = holder.Field(i).Type
	}
	return "publish a pointer to the " + codec.ShortName(f.declared.Owner)
}

// findKey picks the field that names a slice's items: the one that the tag
// names, the one tagged as the key, or ID. Only Expose falls back on the index.
func (f *Field) findKey(tag codec.Tag, catalog *codec.Catalog) error {
	var candidates []codec.StructField
	if item := codec.Pointee(f.Elem); item.Kind() == reflect.Struct {
		candidates = catalog.StructFields(item, false)
	}
	wanted := tag.KeyField
	if wanted == "" {
		wanted = "ID"
		for _, c := range slices.Backward(candidates) {
			if own, _ := codec.ParseTag(c.Tag); own.Role == codec.RoleKey {
				wanted = c.Name
			}
		}
	}
	i := slices.IndexFunc(candidates, func(c codec.StructField) bool { return c.Name == wanted })
	if i < 0 && tag.IsChild() {
		return fmt.Errorf("no field of %s names these children; add key=Field to the wip tag, or tag that field `wip:\"key\"`", codec.ShortName(f.Elem))
	}
	if i < 0 {
		f.naming, _ = keyname.For(reflect.TypeFor[int]())
		return nil
	}
	key := candidates[i]
	naming, fits := keyname.For(key.Type)
	if !fits {
		return fmt.Errorf("its key %s is a %s; use a string, an integer or a text marshaler", key.Name, codec.ShortName(key.Type))
	}
	f.naming, f.keyIndex = naming, key.Index
	return nil
}
