package interfaces

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/codec"
)

// reflected returns the Definition whose operations are Go methods.
func reflected(scope, name string, compiled *codec.Interface, mutable bool) *Definition {
	bound := &bindings{compiled: compiled}
	def := Define(scope, name, compiled.Descriptor, func(i int) Invoker { return &method{compiled.Methods[i], bound, i} })
	def.Mutable, def.bindings = mutable, bound
	for i, m := range compiled.Methods {
		def.Operations[i].Method = m
	}
	return def
}

// Accepts returns an error that says why the Go type cannot publish a registered
// Definition, or nil.
func (d *Definition) Accepts(publisher Publisher) error {
	if err := d.bindings.of(publisher.Type).err; err != nil || publisher.Copied == "" {
		return err
	}
	for _, op := range d.Operations {
		if !op.ReadOnly {
			return fmt.Errorf("%s would write to a copy: %s, or declare the method with registry.ReadOnly", op.Method, publisher.Copied)
		}
	}
	return nil
}

// Omissions returns what registry.Lenient has left out of a registered Definition.
func (d *Definition) Omissions() []codec.Omission { return d.bindings.compiled.Omissions }

// MayMeet reports whether values of type t could publish a registered Definition,
// perhaps in a mount that is yet to come, or be in one of its results.
func (d *Definition) MayMeet(t reflect.Type) bool {
	if base := codec.Pointee(t); base.Kind() != reflect.Interface && d.Accepts(Publisher{Type: reflect.PointerTo(base)}) == nil {
		return true
	}
	return slices.ContainsFunc(d.Operations, func(op Operation) bool { return op.Method.MayReturn(t) })
}

// Filtered returns the operation with the values that the filters hide left out
// of its results. Only a Go method's result has Go values to judge.
func (op Operation) Filtered(filters []codec.Filter) Operation {
	if m, isGo := op.Invoker.(*method); isGo {
		op.Invoker = &method{m.Filtered(filters), m.bindings, m.index}
	}
	return op
}

// CheckFilters returns the set-up mistake of an operation that is unsafe beside the filters.
func (op Operation) CheckFilters(filters []codec.Filter) error {
	if op.Method == nil {
		return nil
	}
	return op.Method.CheckFilters(filters)
}

// bindings finds an Interface's methods on each Go type that publishes it.
type bindings struct {
	compiled *codec.Interface
	first    atomic.Pointer[binding] // most Interfaces have one Go type, and need no map
	byType   sync.Map                // reflect.Type to *binding
}

type binding struct {
	typ   reflect.Type
	funcs []reflect.Value
	err   error
}

func (b *bindings) of(t reflect.Type) *binding {
	if first := b.first.Load(); first != nil && first.typ == t {
		return first
	}
	known, ok := b.byType.Load(t)
	if !ok {
		funcs, err := b.compiled.Bind(t)
		known, _ = b.byType.LoadOrStore(t, &binding{t, funcs, err})
		b.first.CompareAndSwap(nil, known.(*binding))
	}
	return known.(*binding)
}

// A method is the Invoker of a reflected operation.
type method struct {
	*codec.Method
	bindings *bindings
	index    int
}

func (m *method) Invoke(ctx context.Context, target, args any, b []byte) ([]byte, codec.ResultKind, error) {
	bound := m.bindings.of(reflect.TypeOf(target))
	if bound.err != nil {
		return b, codec.Succeeded, bound.err
	}
	return m.Method.Invoke(ctx, bound.funcs[m.index], target, args, b)
}

// A GoMethod is an operation's Go method, which may be nil, inside a public struct.
// [MethodOf] takes it out.
type GoMethod struct{ method *codec.Method }

// NewGoMethod wraps m.
func NewGoMethod(m *codec.Method) GoMethod { return GoMethod{m} }

func (g GoMethod) goMethod() *codec.Method { return g.method }

// MethodOf returns the Go method of a struct that embeds a GoMethod, or nil.
func MethodOf(op interface{ goMethod() *codec.Method }) *codec.Method { return op.goMethod() }
