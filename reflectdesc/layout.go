package reflectdesc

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
