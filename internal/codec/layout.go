package codec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/mem"
)

// A Layout says which fields of a published value are children, and which are
// its state.
type Layout struct {
	Branches []*Branch
	// Unguarded reports that the value is a pointer to a struct with no lock of
	// its own, so that reading it needs the Host's.
	Unguarded bool
	// Collects reports that it has a map, a slice or a child in a field.
	Collects bool

	typ   mem.Type
	state stateFunc
	links []uintptr // the offsets of its addresses
}

// LayoutOf classifies the fields of t. With exposed, children need no tags.
func LayoutOf(t reflect.Type, catalog *Catalog, exposed bool) (*Layout, error) {
	l := &Layout{typ: mem.TypeOf(t)}
	s := Pointee(t)
	var errs []error
	children := map[fieldID]bool{}
	if s.Kind() == reflect.Struct {
		for _, m := range catalog.members(s) {
			l.Collects = l.Collects || isCollection(m.Type)
			if role := m.role(); !m.isChild() && role != "" && role != "key" && role != "-" {
				errs = append(errs, fmt.Errorf("%s.%s: %s", shortName(m.owner), m.Name, unknownRole(role)))
			}
			if slip := tagSlip(m.Tag, "wip"); slip != "" {
				errs = append(errs, fmt.Errorf("%s.%s: %s", shortName(m.owner), m.Name, slip))
			}
			if !m.isChild() && (!exposed || !catalog.isData(&m) || !catalog.exposes(&m)) {
				continue
			}
			children[fieldID{m.owner, m.Name}], l.Collects = true, true
			b, err := catalog.branch(t, &m)
			if err == nil && !b.Inline && slices.ContainsFunc(l.Branches, func(o *Branch) bool { return !o.Inline && o.Name == b.Name }) {
				err = fmt.Errorf("%s: another child is also named %q; choose another with `wip:\"child,name=…\"`", b.Where, b.Name)
			}
			if err != nil {
				errs = append(errs, err)
				continue
			}
			l.Branches = append(l.Branches, b)
		}
	}
	l.Collects = l.Collects || isCollection(s)
	l.Unguarded = (t.Kind() == reflect.Pointer || isCollection(t)) && !guardsItself(s, nil)
	l.state = (&stateCompiler{children: children, done: map[reflect.Type]*stateFunc{}}).compile(s)
	l.links = linksOf(s, 0, children)
	return l, errors.Join(errs...)
}

func unknownRole(role string) string {
	return fmt.Sprintf("unknown tag `wip:%q`; use child, children, key or -", role)
}

// HasState reports whether the type has any plain data.
func (l *Layout) HasState() bool { return l.state != nil }

// State returns a hash of value's plain data, which means something only
// within this process.
func (l *Layout) State(value any) uint64 {
	if l.state == nil {
		return 0
	}
	h := newHasher()
	l.state(h, addressOf(value, &l.typ))
	return h.finish()
}

// Links returns a hash of where value's fields point, and follows none of them.
// It tells apart two values whose plain data is equal.
func (l *Layout) Links(value any) uint64 {
	if len(l.links) == 0 {
		return 0
	}
	h, p := newHasher(), addressOf(value, &l.typ)
	for _, offset := range l.links {
		h.number(uint64(*mem.At[uintptr](p.Add(offset))))
	}
	return h.finish()
}

// linksOf returns the offsets of the words that say what a t at offset refers to.
// A child that lies inside it is left out, since work on that must not show.
func linksOf(t reflect.Type, offset uintptr, children map[fieldID]bool) (links []uintptr) {
	switch t.Kind() {
	case reflect.Pointer, reflect.Map, reflect.Slice:
		return []uintptr{offset}
	case reflect.Interface:
		return []uintptr{offset, offset + t.Size()/2}
	case reflect.Struct:
		if guardsItself(t, nil) {
			return nil
		}
		for f := range t.Fields() {
			if f.Type.Kind() != reflect.Struct || !children[fieldID{t, f.Name}] {
				links = append(links, linksOf(f.Type, offset+f.Offset, children)...)
			}
		}
	}
	return links
}
