package govalue

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/wipgo/wipgo/internal/children"
	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/state"
	"github.com/wipgo/wipgo/tree"
)

// A valueType is what a mount knows of one Go type.
type valueType struct {
	typ        reflect.Type
	name       string // the same in every process
	fields     []*children.Field
	loader     loader // gives the children that are in no field; may be nil
	interfaces published
	ownLock    string // the field by which it guards itself, or ""
	comparer   func() *state.Comparer
	err        error

	// These say which of the WIP methods it has.
	describes, identifies, versions, publishes bool
}

func (t *valueType) hasUnknownChildren() bool {
	return t.loader != nil || slices.ContainsFunc(t.fields, func(f *children.Field) bool { return f.Inline })
}

func implements[I any](t reflect.Type) bool { return t.Implements(reflect.TypeFor[I]()) }

func (m *mount) typeOf(t reflect.Type) *valueType {
	if known, ok := m.types.Load(t); ok {
		return known.(*valueType)
	}
	known, _ := m.types.LoadOrStore(t, m.newValueType(t))
	return known.(*valueType)
}

func (m *mount) newValueType(t reflect.Type) *valueType {
	base := codec.Pointee(t)
	vt := &valueType{
		typ: t, name: base.PkgPath() + " " + base.String(), ownLock: state.OwnLock(t),
		describes: implements[tree.Describer](t), identifies: implements[tree.Identifier](t),
		versions: implements[tree.Versioner](t), publishes: implements[tree.Publisher](t),
	}
	// Which pointers are links is known only once set-up has met every type.
	vt.comparer = sync.OnceValue(func() *state.Comparer {
		return state.NewComparer(t, state.Rules{Skips: vt.isNoState, Link: m.link})
	})
	var fieldsErr, loaderErr error
	vt.fields, fieldsErr = children.FieldsOf(t, m.catalog, m.exposed)
	vt.loader, loaderErr = m.loaderOf(t)
	errs := []error{fieldsErr, loaderErr, checkAbilities(t), m.checkReadable(vt)}

	var named [][]*interfaces.Handle
	for _, rule := range m.Options.ForTypes {
		if codec.Pointee(rule.Type) == base || rule.Type.Kind() == reflect.Interface && t.Implements(rule.Type) {
			named = append(named, rule.Interfaces)
		}
	}
	vt.interfaces = publish(named...)
	for _, handle := range vt.interfaces.handles {
		if def := handle.Definition(); def != nil && m.serving {
			errs = append(errs, def.Accepts(interfaces.Publisher{Type: t}))
		}
	}
	vt.err = errors.Join(errs...)
	return vt
}

// isNoState reports whether a struct's field is left out of a value's state.
func (t *valueType) isNoState(owner reflect.Type, field reflect.StructField) bool {
	tag, _ := codec.ParseTag(field.Tag) // another library's struct may use the key in its own way
	return tag.Volatile || tag.Role == codec.RoleOmitted || tag.IsChild() ||
		slices.ContainsFunc(t.fields, func(f *children.Field) bool { return f.Is(owner, field.Name) })
}

// checkReadable finds what the Host would have to read of a type, and must not.
func (m *mount) checkReadable(t *valueType) error {
	if m.promises.Protects {
		return t.checkFieldsUnder(t)
	}
	var errs []error
	for _, field := range t.fields {
		errs = append(errs, fmt.Errorf("%s: under tree.NoGuard no field is read; give the children through WIPChild, or choose another Guard", field.Where))
	}
	if t.versions {
		errs = append(errs, fmt.Errorf("%s.WIPVersion: under tree.NoGuard no validator would cover it; use tree.LockPerObject, or remove it", codec.Pointee(t.typ).Name()))
	}
	return errors.Join(errs...)
}

// checkFieldsUnder refuses children in t's fields if owner guards itself. That is t,
// or the type of a value above it, and may be nil.
func (t *valueType) checkFieldsUnder(owner *valueType) error {
	if owner == nil || owner.ownLock == "" {
		return nil
	}
	who := codec.ShortName(codec.Pointee(owner.typ))
	if owner != t {
		who = "it lies below a " + who + ", which"
	}
	var errs []error
	for _, field := range t.fields {
		errs = append(errs, fmt.Errorf("%s: %s guards itself with %s, so the Host reads none of its fields; "+
			"give the children through WIPChild and WIPChildren, and take the lock there; or drop the lock, since the Host has one; "+
			"or tag it `wip:\"-\"` if it guards nothing that the Host reads", field.Where, who, owner.ownLock))
	}
	return errors.Join(errs...)
}
