package govalue

import (
	"errors"
	"reflect"
	"sync"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/guard"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/state"
	"github.com/wipgo/wipgo/wip"
)

// Source returns the source whose root is value.
func Source(value any) engine.Source { return source{value: value} }

type source struct {
	value any
	// exposedBy is set for Expose: it has that call's options, and children need no tags.
	exposedBy *codec.Catalog
	// mistakes were found before the mount was tried, and are reported with its own.
	mistakes error
}

// A mount is a Go value at its place. It does not change once it is open, but for
// the types that it meets while serving.
type mount struct {
	engine.Place
	promises guard.Promises
	catalog  *codec.Catalog
	exposed  bool

	root           *object
	rootInterfaces published

	types   sync.Map              // reflect.Type to *valueType
	named   map[reflect.Type]bool // the types that set-up found to be Objects, without their pointers
	dynamic bool                  // some children's types show only while serving
	serving bool                  // set-up is over, so a new type has not been checked yet

	releases []func()
}

func (s source) Open(at engine.Place) (*engine.Subtree, error) {
	m := &mount{Place: at, promises: at.Guard.Promises(), catalog: s.exposedBy, exposed: s.exposedBy != nil, named: map[reflect.Type]bool{}}
	if !m.exposed {
		m.catalog = at.Registry.Catalog()
	}
	m.root = &object{mount: m, typ: m.typeOf(reflect.TypeOf(s.value)), value: s.value, origin: mountedValue}
	if err := errors.Join(s.mistakes, m.check()); err != nil {
		m.close()
		return nil, err
	}
	m.rootInterfaces = publish(at.Options.Interfaces, m.root.typ.interfaces.handles)
	m.serving = true

	subtree := &engine.Subtree{
		Root:      func() engine.Object { return m.root },
		Published: at.Options.Named(),
		Open:      m.root.typ.hasUnknownChildren(),
		MayHold:   m.mayHold,
		Close:     m.close,
	}
	for _, field := range m.root.typ.fields {
		if !field.Inline {
			subtree.Reserved = append(subtree.Reserved, field.Name)
		}
	}
	return subtree, nil
}

func (m *mount) close() {
	for _, release := range m.releases {
		release()
	}
}

func (m *mount) mayHold(wanted reflect.Type) bool {
	for t := range m.named {
		if cast.Fits(reflect.PointerTo(t), wanted) {
			return true
		}
	}
	for _, rule := range m.Options.Rows {
		if rule.Record.Kind() == reflect.Interface || cast.Fits(rule.Record, wanted) {
			return true
		}
	}
	return m.dynamic
}

// link says whether a pointer of that type leads to another Object of the mount.
func (m *mount) link(pointer reflect.Type) state.Link {
	if m.named[pointer.Elem()] {
		return state.ToObject
	}
	for _, rule := range m.Options.ForTypes {
		// Plain data may implement the Go interface too.
		if rule.Type.Kind() == reflect.Interface && pointer.Implements(rule.Type) {
			return state.MaybeToObject
		}
	}
	return state.NoLink
}

// published is a list of Interfaces, each once.
type published struct {
	handles []*interfaces.Handle
	// literals has their references if all their scopes are literal. Most Objects then
	// list just these, and can share the slice.
	literals []wip.Reference
}

func publish(lists ...[]*interfaces.Handle) published {
	var p published
	seen, allLiteral := map[*interfaces.Handle]bool{}, true
	for _, list := range lists {
		for _, handle := range list {
			if !seen[handle] {
				seen[handle], allLiteral = true, allLiteral && handle.Literal()
				p.handles = append(p.handles, handle)
				p.literals = append(p.literals, wip.Reference{Scope: wip.Path(handle.Scope()), Name: handle.Name()})
			}
		}
	}
	if !allLiteral {
		p.literals = nil
	}
	return p
}

// at returns the references that an Object at path lists: those of the Interfaces
// that have not ended, and whose scope holds it.
func (p *published) at(path wip.Path) []wip.Reference {
	applies := func(handle *interfaces.Handle) bool {
		_, inScope := handle.At(path)
		return inScope && handle.Definition() != nil
	}
	all := p.literals != nil
	for i := 0; all && i < len(p.handles); i++ {
		all = applies(p.handles[i])
	}
	if all {
		return p.literals[:len(p.literals):len(p.literals)]
	}
	var refs []wip.Reference
	for _, handle := range p.handles {
		if applies(handle) {
			ref, _ := handle.At(path)
			refs = append(refs, ref)
		}
	}
	return refs
}
