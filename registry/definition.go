package registry

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"reflect"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/wip"
)

// A Definition is an Interface as it is at one moment. It never changes, so a
// call that has found one finishes on it.
type Definition struct {
	Scope, Name string      // as registered
	Operations  []Operation // in the Descriptor's order
	Mutable     bool
	// Prepared is where the Host keeps what it has worked out about the Definition.
	Prepared atomic.Value

	whole    View
	index    map[string]int
	compiled *codec.Interface
	first    atomic.Pointer[binding] // most Interfaces have one Go type
	bindings sync.Map                // reflect.Type to binding

	mu    sync.Mutex
	views map[string]*View
}

// An Operation is one operation of a Definition.
type Operation struct {
	Name     string
	ReadOnly bool
	Method   *codec.Method // nil if another Host runs it
	Invoker
}

// An Invoker decodes and runs an operation. Reflection is one, and so is the
// forwarding to another Host.
type Invoker interface {
	// Decode checks raw arguments and returns them as Invoke wants them.
	Decode(ctx context.Context, arguments []byte, nesting int) (any, error)
	// Invoke runs the operation on target and appends its result to b.
	Invoke(ctx context.Context, target, args any, b []byte) ([]byte, codec.Outcome, error)
	// String names the operation in logs.
	String() string
}

// A View is the Descriptor that one caller sees.
type View struct {
	Descriptor *wip.Descriptor
	JSON       []byte
	Validator  string
}

func viewOf(d *wip.Descriptor) View {
	raw := d.AppendJSON(nil)
	sum := sha256.Sum256(raw)
	return View{Descriptor: d, JSON: raw, Validator: base64.StdEncoding.EncodeToString(sum[:15])}
}

// Define returns the Definition of a Descriptor whose operations are run by
// the Invokers that invoker returns.
func Define(d *wip.Descriptor, invoker func(operation int) Invoker) *Definition {
	def := &Definition{whole: viewOf(d), index: make(map[string]int, len(d.Operations))}
	for i, op := range d.Operations {
		def.Operations = append(def.Operations, Operation{Name: op.Name, Invoker: invoker(i)})
		def.index[op.Name] = i
	}
	return def
}

func reflected(compiled *codec.Interface) *Definition {
	methods := make([]method, len(compiled.Methods))
	def := Define(compiled.Descriptor, func(i int) Invoker { return &methods[i] })
	def.compiled = compiled
	for i, m := range compiled.Methods {
		methods[i] = method{Method: m, def: def, index: i}
		def.Operations[i].Method, def.Operations[i].ReadOnly = m, m.ReadOnly
	}
	return def
}

// Index returns the place of the named operation in Operations.
func (d *Definition) Index(operation string) (int, bool) {
	if len(d.Operations) <= 8 { // a scan is faster than a hash
		for i := range d.Operations {
			if d.Operations[i].Name == operation {
				return i, true
			}
		}
		return 0, false
	}
	i, ok := d.index[operation]
	return i, ok
}

// View returns the Descriptor without the operations whose byte in hidden is
// not zero, and without the types that only those use. Nil hides nothing.
func (d *Definition) View(hidden []byte) *View {
	const maxViews = 64
	if hidden == nil {
		return &d.whole
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	view := d.views[string(hidden)]
	if view == nil {
		if d.views == nil || len(d.views) == maxViews {
			d.views = map[string]*View{}
		}
		view = new(viewOf(d.whole.Descriptor.Select(func(i int) bool { return hidden[i] == 0 })))
		d.views[string(hidden)] = view
	}
	return view
}

type binding struct {
	typ   reflect.Type
	funcs []reflect.Value
	err   error
}

func (d *Definition) bind(t reflect.Type) *binding {
	if first := d.first.Load(); first != nil && first.typ == t {
		return first
	}
	b, ok := d.bindings.Load(t)
	if !ok {
		funcs, err := d.compiled.Bind(t)
		b, _ = d.bindings.LoadOrStore(t, &binding{t, funcs, err})
		d.first.CompareAndSwap(nil, b.(*binding))
	}
	return b.(*binding)
}

// A method is the Invoker of a reflected operation.
type method struct {
	*codec.Method
	def   *Definition
	index int
}

func (m *method) Invoke(ctx context.Context, target, args any, b []byte) ([]byte, codec.Outcome, error) {
	bound := m.def.bind(reflect.TypeOf(target))
	if bound.err != nil {
		return b, codec.Succeeded, bound.err
	}
	return m.Method.Invoke(ctx, bound.funcs[m.index], target, args, b)
}
