package tree

import (
	"context"
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/keyname"
	"github.com/wipgo/wipgo/registry"
)

// A Row says what a record of a store is as an Object. A text that is empty is
// left to the Object's own WIP method, or to the default.
type Row[K comparable] struct {
	// Key names the Object. It is a string, an integer or a text marshaler.
	Key K
	// Identity is as [Identifier] gives it. A key will do if it is never used again.
	Identity string
	// Version is as [Versioner] gives it.
	Version string
	// Description is as [Describer] gives it.
	Description string
}

// Rows is the rule that each P in the mount has a store's records as its children.
//
// List returns the indexable records in order; if it is nil, none is listed. Find
// returns the record with a key. It is asked only about names that spell a key,
// and nil or the refusal [wip.NotFound] means that there is none. Object returns
// the value that has a record's operations, and the record's [Row].
func Rows[P, R, V any, K comparable](
	list func(ctx context.Context, parent P) ([]R, error),
	find func(ctx context.Context, parent P, key K) (R, error),
	object func(record R) (V, Row[K]),
) Option {
	return siteOption(func(s *site) {
		s.rows = append(s.rows, &rows[P, R, V, K]{list, find, object, s})
	})
}

// A rowSource is a rule of Rows, whatever its types. Its children are *loadedRow.
type rowSource interface {
	types() (parent, child reflect.Type)
	check() error
	of(parent any) rowParent
}

type rowParent interface {
	Finder
	Lister
}

type rows[P, R, V any, K comparable] struct {
	list   func(context.Context, P) ([]R, error)
	find   func(context.Context, P, K) (R, error)
	object func(R) (V, Row[K])
	site   *site
}

func (r *rows[P, R, V, K]) types() (parent, child reflect.Type) {
	return reflect.TypeFor[P](), reflect.TypeFor[V]()
}

func (r *rows[P, R, V, K]) check() error {
	switch parent, key := reflect.TypeFor[P](), reflect.TypeFor[K](); {
	case r.find == nil || r.object == nil:
		return fmt.Errorf("tree.Rows of %s: find or object is nil; only list may be", parent)
	case parent.Kind() == reflect.Interface:
		return fmt.Errorf("tree.Rows of %s: the parent is a Go interface; take its concrete type", parent)
	case !keyname.Fits(key):
		return fmt.Errorf("tree.Rows of %s: a %s cannot name a child; use a string, an integer or a text marshaler as the key", parent, key)
	}
	return nil
}

func (r *rows[P, R, V, K]) of(parent any) rowParent {
	if pointer, ok := parent.(*P); ok {
		return rowsOf[P, R, V, K]{r, *pointer}
	}
	return rowsOf[P, R, V, K]{r, parent.(P)} // rowsFor has checked the type
}

// rowsOf is the children of one parent.
type rowsOf[P, R, V any, K comparable] struct {
	*rows[P, R, V, K]
	parent P
}

func (r rowsOf[P, R, V, K]) WIPChild(ctx context.Context, name string) (any, error) {
	key, ok := keyname.Parse(name, reflect.TypeFor[K]())
	if !ok {
		return nil, nil
	}
	record, err := r.find(ctx, r.parent, key.Interface().(K))
	if err != nil {
		return nil, err
	}
	child, err := r.child(record)
	if child.Name != name { // a store that ignores case must not give one Object many paths
		return nil, err
	}
	return child.Value, err
}

func (r rowsOf[P, R, V, K]) WIPChildren(ctx context.Context) ([]Child, error) {
	if r.list == nil {
		return nil, nil
	}
	records, err := r.list(ctx, r.parent)
	children := make([]Child, len(records))
	for i := 0; i < len(records) && err == nil; i++ {
		children[i], err = r.child(records[i])
	}
	return children, err
}

// child returns the zero Child for a record that is no Object.
func (r *rows[P, R, V, K]) child(record R) (Child, error) {
	if isNil(record) {
		return Child{}, nil
	}
	value, row := r.object(record)
	switch {
	case isNil(value):
		return Child{}, nil
	case row.Version != "" && r.site.guard == unguarded:
		return Child{}, fmt.Errorf("tree.Rows of %s: under tree.NoGuard no validator would cover the Version; use tree.LockPerObject, or give none", reflect.TypeFor[P]())
	}
	return Child{keyname.Of(reflect.ValueOf(row.Key)), &loadedRow{value, row.Identity, row.Version, row.Description}}, nil
}

// A loadedRow is a child from Rows on its way to a Node, and then answers for its value.
type loadedRow struct {
	value                          any
	identity, version, description string
}

func (r *loadedRow) WIPIdentity(context.Context) (string, error)    { return r.identity, nil }
func (r *loadedRow) WIPVersion(context.Context) (string, error)     { return r.version, nil }
func (r *loadedRow) WIPDescription(context.Context) (string, error) { return r.description, nil }

// rowsFor returns the rule that gives values of type t their children, or nil.
func (s *site) rowsFor(t reflect.Type) (found rowSource, err error) {
	for _, r := range s.rows {
		switch parent, _ := r.types(); {
		case codec.Pointee(parent) != codec.Pointee(t):
		case found != nil || t.Implements(reflect.TypeFor[Finder]()):
			return nil, fmt.Errorf("%s gets children from tree.Rows, and from WIPChild or another tree.Rows too; keep one", t)
		case t != parent && t != reflect.PointerTo(parent):
			return nil, fmt.Errorf("tree.Rows of %s: the parent is a %s; take that type", parent, t)
		default:
			found = r
		}
	}
	return found, nil
}

// visitRows checks the type of the children that r, which may be nil, gives.
func (c *siteCheck) visitRows(r rowSource) {
	if r == nil {
		return
	}
	if _, child := r.types(); child.Kind() == reflect.Interface {
		c.dynamic = true
	} else {
		c.visit(registry.User{Type: child})
	}
}

// checkRows finds the rules that are faulty or apply to nothing.
func (c *siteCheck) checkRows() {
	for _, r := range c.site.rows {
		if err := r.check(); err != nil {
			c.errs = append(c.errs, err)
		} else if parent, _ := r.types(); !c.met[codec.Pointee(parent)] && !c.dynamic {
			c.fail("tree.Rows of %s applies to nothing; its functions must take the mounted value's type, or a child's, as the parent", parent)
		}
	}
}

func (n *Node) finder() (Finder, bool) {
	if n.shape != nil && n.shape.rows != nil {
		return n.shape.rows.of(n.value), true
	}
	value, ok := n.value.(Finder)
	return value, ok
}

func (n *Node) identifier() (Identifier, bool) {
	if n.row != nil && n.row.identity != "" {
		return n.row, true
	}
	value, ok := n.value.(Identifier)
	return value, ok
}

func (n *Node) versioner() (Versioner, bool) {
	if n.row != nil && n.row.version != "" {
		return n.row, true
	}
	value, ok := n.value.(Versioner)
	return value, ok
}

func (n *Node) describer() (Describer, bool) {
	if n.row != nil && n.row.description != "" {
		return n.row, true
	}
	value, ok := n.value.(Describer)
	return value, ok
}
