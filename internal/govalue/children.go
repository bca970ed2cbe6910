package govalue

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/children"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/sqlstore"
	"github.com/wipgo/wipgo/tree"
)

// Child implements [engine.Object]. It tries a named field first, then the items of
// a collection, and then the loader.
func (o *object) Child(n *engine.Node, name string) (engine.Object, error) {
	for _, field := range o.typ.fields {
		if field.Inline || field.Name != name {
			continue
		}
		if field.Many {
			return &collection{holder: o, field: field}, nil
		}
		if child, ok := field.One(o.value); ok {
			return o.fieldChild(n, child)
		}
	}
	for _, field := range o.typ.fields {
		if !field.Inline {
			continue
		}
		if child, ok := field.Find(o.value, name); ok {
			return o.fieldChild(n, child)
		}
	}
	if o.typ.loader == nil {
		return nil, engine.ErrAbsent
	}
	return o.typ.loader.find(o, n, name)
}

// Children implements [engine.Object], in the order in which Child tries them.
func (o *object) Children(n *engine.Node, limit int) ([]engine.Child, bool, error) {
	l := listing{parent: o, node: n}
	for _, field := range o.typ.fields {
		if field.Many && !field.Inline {
			l.children = append(l.children, engine.Child{Name: field.Name, Object: &collection{holder: o, field: field}})
		} else if !field.Many && !field.Unlisted {
			if child, ok := field.One(o.value); ok {
				l.addFieldChildren([]children.Child{child}, false)
			}
		}
	}
	for _, field := range o.typ.fields {
		if field.Inline && !field.Unlisted {
			l.addFieldChildren(field.List(o.value, limit))
		}
	}
	if o.typ.loader != nil && l.err == nil {
		o.typ.loader.list(&l, limit)
	}
	return l.children, l.more, l.err
}

// adopt makes child the object of a value that was found in or by o.
func (o *object) adopt(child *object, n *engine.Node, name string, value any, from origin) error {
	t := reflect.TypeOf(value)
	if child.typ == nil || child.typ.typ != t { // a listing passes on the last child's type
		child.typ = o.mount.typeOf(t)
	}
	child.mount, child.value, child.origin = o.mount, value, from
	child.loaded, child.guardedBy = o.loaded || from == fromLoader, o.guardedBy
	if o.typ.ownLock != "" {
		child.guardedBy = o.typ
	}
	err := child.typ.err
	if err == nil && len(child.typ.fields) > 0 {
		err = child.typ.checkFieldsUnder(child.guardedBy)
	}
	if err != nil {
		return fmt.Errorf("the %T at %s: %w", value, jsonio.Show(n.Path().Child(name)), err)
	}
	return nil
}

func originOf(child children.Child) origin {
	if child.Pointer {
		return pointerInField
	}
	return inField
}

func (o *object) fieldChild(n *engine.Node, found children.Child) (engine.Object, error) {
	child := new(object)
	return child, o.adopt(child, n, found.Name, found.Value, originOf(found))
}

// A listing gathers an Object's children, up to the first error.
type listing struct {
	parent   *object
	node     *engine.Node
	children []engine.Child
	lastType *valueType
	more     bool
	err      error
}

// add makes child, which the caller has allocated with its siblings, the next child.
// As is the Object that the engine gets: child itself, or one that embeds it.
func (l *listing) add(as engine.Object, child *object, name string, value any, from origin) {
	if l.err != nil {
		return
	}
	child.typ = l.lastType
	l.err = l.parent.adopt(child, l.node, name, value, from)
	l.lastType, l.children = child.typ, append(l.children, engine.Child{Name: name, Object: as})
}

// expect makes room for count children, and notes whether there are more than those.
func (l *listing) expect(count int, more bool) {
	l.children, l.more = slices.Grow(l.children, count), l.more || more
}

func (l *listing) addFieldChildren(found []children.Child, more bool) {
	l.expect(len(found), more)
	objects := make([]object, len(found))
	for i, child := range found {
		l.add(&objects[i], &objects[i], child.Name, child.Value, originOf(child))
	}
}

// A collection is the plain parent of the items in a field tagged `wip:"child"`.
type collection struct {
	engine.PlainParent
	holder *object
	field  *children.Field
}

func (c *collection) Facts() engine.Facts { return engine.Facts{PartOfParent: true} }

func (c *collection) Child(n *engine.Node, name string) (engine.Object, error) {
	child, ok := c.field.Find(c.holder.value, name)
	if !ok {
		return nil, engine.ErrAbsent
	}
	return c.holder.fieldChild(n, child)
}

func (c *collection) Children(n *engine.Node, limit int) ([]engine.Child, bool, error) {
	l := listing{parent: c.holder, node: n}
	if !c.field.Unlisted {
		l.addFieldChildren(c.field.List(c.holder.value, limit))
	}
	return l.children, l.more, l.err
}

// A loader gives the children of a value that are in none of its fields.
type loader interface {
	find(parent *object, n *engine.Node, name string) (engine.Object, error)
	list(l *listing, limit int)
}

// methodLoader asks the value's WIPChild and WIPChildren.
type methodLoader struct{}

func (methodLoader) find(parent *object, n *engine.Node, name string) (engine.Object, error) {
	value, err := parent.value.(tree.Finder).WIPChild(n.Context(), name)
	if err != nil {
		return nil, sqlstore.ExplainNoRows(n.Failed("WIPChild", err))
	}
	if cast.IsNil(value) {
		return nil, engine.ErrAbsent
	}
	child := new(object)
	return child, parent.adopt(child, n, name, value, fromLoader)
}

func (methodLoader) list(l *listing, limit int) {
	lister, lists := l.parent.value.(tree.Lister)
	if !lists {
		return
	}
	listed, err := lister.WIPChildren(l.node.Context())
	if err != nil {
		l.err = l.node.Failed("WIPChildren", err)
		return
	}
	objects := make([]object, min(len(listed), limit))
	l.expect(len(objects), len(listed) > limit)
	for i := range objects {
		if child := listed[i]; !cast.IsNil(child.Value) {
			l.add(&objects[i], &objects[i], child.Name, child.Value, fromLoader)
		}
	}
}
