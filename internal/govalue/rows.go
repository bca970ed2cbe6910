package govalue

import (
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/keyname"
	"github.com/wipgo/wipgo/internal/mountopt"
	"github.com/wipgo/wipgo/internal/sqlstore"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// A row is a record of tree.Rows as an [engine.Object]. It is the value that the
// application made of the record, with what the record's Row says of it.
type row struct {
	object
	rule   *mountopt.Rows
	record any
	says   mountopt.Row
}

// Facts implements [engine.Object].
func (r *row) Facts() engine.Facts {
	facts := r.object.Facts()
	facts.Record, facts.Versioned = r.record, facts.Versioned || r.says.Version != ""
	if r.says.Identity != "" {
		facts.Identifier = r
	}
	return facts
}

// Identity implements [engine.Identifier].
func (r *row) Identity(*engine.Node) (string, error) { return r.says.Identity, nil }

// Look implements [engine.Object].
func (r *row) Look(n *engine.Node, q engine.Question) (engine.Appearance, error) {
	says := r.says
	if q.AfterWrite { // the method may have changed the record
		_, says = r.rule.Object(r.record)
	}
	return r.look(n, q, says.Description, says.Version)
}

// A rowLoader gives the children of tree.Rows.
type rowLoader struct {
	*mountopt.Rows
	naming *keyname.Naming
}

// loaderOf returns the loader for values of type t, or nil if they have none.
func (m *mount) loaderOf(t reflect.Type) (found loader, err error) {
	if implements[tree.Finder](t) {
		found = methodLoader{}
	}
	for _, rule := range m.Options.Rows {
		switch {
		case codec.Pointee(rule.Parent) != codec.Pointee(t):
		case found != nil:
			return nil, fmt.Errorf("%s gets children from tree.Rows, and from WIPChild or another tree.Rows too; keep one", t)
		case t != rule.Parent && t != reflect.PointerTo(rule.Parent):
			return nil, fmt.Errorf("tree.Rows of %s: the parent is a %s; take that type", rule.Parent, t)
		default:
			naming, _ := keyname.For(rule.Key) // checkRows reports a key that does not fit
			found = &rowLoader{rule, naming}
		}
	}
	return found, nil
}

// checkRows finds the rules that are faulty or apply to nothing.
func (c *checker) checkRows() {
	for _, rule := range c.Options.Rows {
		switch naming, fits := keyname.For(rule.Key); {
		case rule.Parent.Kind() == reflect.Interface:
			c.fail("tree.Rows of %s: the parent is a Go interface; take its concrete type", rule.Parent)
		case !fits:
			c.fail("tree.Rows of %s: a %s cannot name a child; use a string, an integer or a text marshaler as the key", rule.Parent, rule.Key)
		case !naming.CanParse():
			c.fail("tree.Rows of %s: its key %s has MarshalText, which names the children, and no UnmarshalText to read a name; add it", rule.Parent, rule.Key)
		case !c.named[codec.Pointee(rule.Parent)] && !c.dynamic:
			c.fail("tree.Rows of %s applies to nothing; its functions must take the mounted value's type, or a child's, as the parent", rule.Parent)
		}
	}
}

func (rl *rowLoader) find(parent *object, n *engine.Node, name string) (engine.Object, error) {
	key, isKey := rl.naming.Parse(name)
	if !isKey {
		return nil, engine.ErrAbsent
	}
	record, err := rl.Find(n.Context(), parent.value, key.Interface())
	if n.IsRefusal(err, wip.CodeInvalidArguments) { // the store says that the name is no key
		return nil, engine.ErrAbsent
	}
	if err != nil {
		return nil, sqlstore.ExplainNoRows(n.Failed("the find of tree.Rows", err))
	}
	r := new(row)
	ownName, err := rl.load(r, parent, record)
	if err != nil {
		return nil, err
	}
	if ownName != name { // a store that ignores case must not give one Object many paths
		return nil, engine.ErrAbsent
	}
	return r, parent.adopt(&r.object, n, name, r.value, fromLoader)
}

func (rl *rowLoader) list(l *listing, limit int) {
	if rl.List == nil {
		return
	}
	records, more, err := rl.List(l.node.Context(), l.parent.value, limit)
	if l.node.IsRefusal(err, wip.CodePermissionDenied) { // this caller sees the parent, and none of its records
		return
	}
	if err != nil {
		l.err = l.node.Failed("the list of tree.Rows", err)
		return
	}
	rows := make([]row, len(records))
	l.expect(len(rows), more)
	for i, record := range records {
		r := &rows[i]
		name, err := rl.load(r, l.parent, record)
		if err != nil {
			l.err = err
			return
		}
		if r.value != nil {
			l.add(r, &r.object, name, r.value, fromLoader)
		}
	}
}

// load asks the application what record is as an Object, and returns its name. For
// a record that is none, r stays empty.
func (rl *rowLoader) load(r *row, parent *object, record any) (name string, err error) {
	if cast.IsNil(record) {
		return "", nil
	}
	value, says := rl.Object(record)
	if cast.IsNil(value) {
		return "", nil
	}
	if says.Version != "" && !parent.mount.promises.Protects {
		return "", fmt.Errorf("tree.Rows of %s: under tree.NoGuard no validator would cover the Version; use tree.LockPerObject, or give none", rl.Parent)
	}
	r.value, r.rule, r.record, r.says = value, rl.Rows, record, says
	return rl.naming.Name(says.Key), nil
}
