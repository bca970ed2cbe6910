package wip

import (
	"fmt"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// maxTypeDepth bounds every recursion over a valid Descriptor. A named type
// counts as a level.
const maxTypeDepth = 256

// Check returns an error that says why d is not a valid Descriptor, or nil.
// Names must be unique where they are declared, every named type must be
// declared, no type may contain itself, and types nest at most 256 deep. It
// takes time in proportion to d's size, however often a named type is used.
func (d *Descriptor) Check() error {
	c := descriptorCheck{declared: make(map[string]*declaredType, len(d.Types))}
	if err := uniqueNames("type", d.Types, func(t *TypeDecl) string { return t.Name }); err != nil {
		return err
	}
	if err := uniqueNames("operation", d.Operations, func(op *Operation) string { return op.Name }); err != nil {
		return err
	}
	for i := range d.Types {
		c.declared[d.Types[i].Name] = &declaredType{definition: &d.Types[i].Definition}
	}
	for _, decl := range d.Types {
		if _, err := c.named(decl.Name, maxTypeDepth); err != nil {
			return fmt.Errorf("type %s: %w", jsonio.Show(decl.Name), err)
		}
	}
	for i := range d.Operations {
		op := &d.Operations[i]
		_, err := c.fields("parameter", op.Parameters, maxTypeDepth)
		if err == nil {
			_, err = c.depth(&op.Returns.Type, maxTypeDepth)
		}
		if err != nil {
			return fmt.Errorf("operation %s: %w", jsonio.Show(op.Name), err)
		}
	}
	return nil
}

type descriptorCheck struct {
	declared map[string]*declaredType
}

type declaredType struct {
	definition *Type
	entered    bool
	depth      int // 0 until the definition has been checked
}

var errTypeTooDeep = fmt.Errorf("types are %w: the limit is %d levels", jsonio.ErrTooDeep, maxTypeDepth)

// depth checks t and returns how many levels it has, which must fit in room.
func (c descriptorCheck) depth(t *Type, room int) (below int, err error) {
	room--
	if room < 0 {
		return 0, errTypeTooDeep
	}
	switch t.Kind {
	case KindUnit, KindBoolean, KindInteger, KindNumber, KindString, KindBytes, KindJSON, KindEntry:
	case KindNamed:
		below, err = c.named(t.Name, room)
	case KindList:
		if t.Items == nil {
			return 0, jsonio.Faultf("a list has no type for its items")
		}
		below, err = c.depth(t.Items, room)
	case KindRecord:
		below, err = c.fields("field", t.Fields, room)
	case KindEnum, KindUnion:
		below, err = c.cases(t, room)
	default:
		err = jsonio.Faultf("unknown kind %s", jsonio.Show(t.Kind))
	}
	return below + 1, err
}

func (c descriptorCheck) named(name string, room int) (int, error) {
	decl := c.declared[name]
	switch {
	case decl == nil:
		return 0, jsonio.Faultf("type %s is not declared", jsonio.Show(name))
	case decl.depth > room:
		return 0, errTypeTooDeep
	case decl.depth > 0:
		return decl.depth, nil
	case decl.entered:
		return 0, jsonio.Faultf("type %s contains itself", jsonio.Show(name))
	}
	decl.entered = true
	var err error
	decl.depth, err = c.depth(decl.definition, room)
	return decl.depth, err
}

func (c descriptorCheck) fields(what string, fields []Field, room int) (int, error) {
	deepest := 0
	for i := range fields {
		depth, err := c.depth(&fields[i].Type, room)
		if err != nil {
			return 0, jsonio.InMember(err, fields[i].Name)
		}
		deepest = max(deepest, depth)
	}
	return deepest, uniqueNames(what, fields, func(f *Field) string { return f.Name })
}

func (c descriptorCheck) cases(t *Type, room int) (int, error) {
	deepest := 0
	for _, alternative := range t.Cases {
		if alternative.Payload == nil {
			continue
		}
		if t.Kind == KindEnum {
			return 0, jsonio.Faultf("case %s of an enum has a payload", jsonio.Show(alternative.Name))
		}
		depth, err := c.depth(alternative.Payload, room)
		if err != nil {
			return 0, jsonio.InMember(err, alternative.Name)
		}
		deepest = max(deepest, depth)
	}
	return deepest, uniqueNames("case", t.Cases, func(c *Case) string { return c.Name })
}

func uniqueNames[T any](what string, items []T, nameOf func(*T) string) error {
	seen := make(map[string]bool, len(items))
	for i := range items {
		name := nameOf(&items[i])
		if seen[name] {
			return jsonio.Faultf("%s %s is declared twice", what, jsonio.Show(name))
		}
		if !utf8.ValidString(name) {
			return jsonio.Faultf("the name of %s %s is not UTF-8", what, jsonio.Show(name))
		}
		seen[name] = true
	}
	return nil
}
