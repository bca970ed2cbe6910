package govalue

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/tree"
)

// A checker goes through all the types that a mount is known to hold, and gathers
// their mistakes.
type checker struct {
	*mount
	seen map[checkedType]bool
	errs []error

	// The types of WIPChild's children are not known, but those that tree.For names
	// are among them. They surely lie below a value that guards itself if every
	// WIPChild does.
	dynamicGuarded *valueType
	dynamicPlain   bool
}

// A checkedType is a type in one kind of place.
type checkedType struct {
	interfaces.Publisher
	guardedBy *valueType // the type above it that guards itself, or nil
}

func (m *mount) check() error {
	c := &checker{mount: m, seen: map[checkedType]bool{}}
	c.checkScopes()

	root := checkedType{Publisher: interfaces.Publisher{Type: m.root.typ.typ}}
	var advice string
	if m.root.typ.loader != nil || len(m.root.typ.fields) > 0 {
		advice = "; if the Interface is for children of type T, pass it as tree.For[T](…)"
	}
	c.checkPublisher(publish(m.Options.Interfaces).handles, root.Publisher, advice)
	c.checkType(root)
	c.checkForTypes()
	c.checkRows()
	return errors.Join(c.errs...)
}

func (c *checker) fail(format string, args ...any) {
	c.errs = append(c.errs, fmt.Errorf(format, args...))
}

func (c *checker) checkScopes() {
	for _, handle := range c.Options.Named() {
		if handle.Definition() != nil && !handle.BelongsTo(c.Registry) {
			c.fail("%s was registered with another Host; register it with this one too", handle)
		}
	}
	for _, handle := range c.Options.Interfaces {
		if _, inScope := handle.At(c.Path); !inScope && handle.Err() == nil {
			c.fail("the scope of %s is neither %s nor above it; register it with such a scope", handle, c.Path)
		}
	}
	for _, rule := range c.Options.ForTypes {
		for _, handle := range rule.Interfaces {
			if !handle.Reaches(c.Path) && handle.Err() == nil {
				c.fail(`the scope of %s holds no Object of this mount; use %s, a path above it, or a pattern such as %q`, handle, c.Path, c.Path.Child("*"))
			}
		}
	}
}

// checkForTypes checks the types that tree.For names and that no field leads to.
func (c *checker) checkForTypes() {
	for _, rule := range c.Options.ForTypes {
		base := codec.Pointee(rule.Type)
		if base.Kind() == reflect.Interface || c.named[base] {
			continue
		}
		// WIPChild may give the value or a pointer, and only the pointer has every method.
		t := checkedType{Publisher: interfaces.Publisher{Type: reflect.PointerTo(base)}}
		if !c.dynamicPlain {
			t.guardedBy = c.dynamicGuarded
		}
		c.checkType(t)
		if !c.dynamic {
			c.fail("tree.For[%s] applies to nothing; tag the field that holds it `wip:\"child\"` or `wip:\"children\"`, or add WIPChild", rule.Type)
		}
	}
}

// checkPublisher binds the Interfaces to a type, and adds advice to the error of
// one that does not fit.
func (c *checker) checkPublisher(handles []*interfaces.Handle, publisher interfaces.Publisher, advice string) {
	for _, handle := range handles {
		if handle.Err() != nil {
			c.errs = append(c.errs, &interfaces.UnregisteredError{Handle: handle})
			if draft := handle.Draft(); draft != nil {
				c.errs = append(c.errs, draft.Accepts(publisher))
			}
			continue
		}
		release, err := handle.AddPublisher(publisher)
		if err != nil {
			c.fail("%w%s", err, advice)
			continue
		}
		c.releases = append(c.releases, release)
	}
}

// checkType checks a type, and then those of its children.
func (c *checker) checkType(t checkedType) {
	if c.seen[t] {
		return
	}
	vt, base := c.typeOf(t.Type), codec.Pointee(t.Type)
	if !c.named[base] {
		c.errs = append(c.errs, vt.err)
	}
	c.seen[t], c.named[base] = true, true
	c.checkPublisher(vt.interfaces.handles, t.Publisher, "")

	guardedBy := vt
	if vt.ownLock == "" {
		guardedBy = t.guardedBy
		c.errs = append(c.errs, vt.checkFieldsUnder(guardedBy))
	}
	if implements[tree.Finder](t.Type) {
		c.noteDynamic(guardedBy)
	}
	if rows, ok := vt.loader.(*rowLoader); ok {
		c.checkChild(interfaces.Publisher{Type: rows.Value}, guardedBy)
	}
	for _, field := range vt.fields {
		child := interfaces.Publisher{Type: field.Elem}
		if field.Elem.Kind() == reflect.Struct {
			child.Type, child.Copied = reflect.PointerTo(field.Elem), field.Copies
			if child.Copied == "" && !field.Many { // a struct inside a copy is a copy too
				child.Copied = t.Copied
			}
		}
		c.checkChild(child, nil) // if a value above guards itself, the field is the mistake
	}
}

func (c *checker) checkChild(child interfaces.Publisher, guardedBy *valueType) {
	if child.Type.Kind() == reflect.Interface {
		c.noteDynamic(guardedBy)
	} else {
		c.checkType(checkedType{child, guardedBy})
	}
}

func (c *checker) noteDynamic(guardedBy *valueType) {
	c.dynamic = true
	if guardedBy == nil {
		c.dynamicPlain = true
	} else {
		c.dynamicGuarded = guardedBy
	}
}
