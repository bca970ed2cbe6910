package interfaces

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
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
	bindings *bindings // nil unless it was reflected from a Go type

	mu    sync.Mutex
	views map[string]*View // by the operations that they lack
}

// An Operation is one operation of a Definition.
type Operation struct {
	Name     string
	ReadOnly bool
	Method   *codec.Method // nil unless it is a Go method
	Invoker
}

// An Invoker decodes and runs an operation. A reflected method is one, and so is
// the forwarding to another Host.
type Invoker interface {
	// Decode checks raw arguments and returns them as Invoke wants them.
	Decode(ctx context.Context, arguments []byte, nesting int) (any, error)
	// Invoke runs the operation on target and appends its result to b.
	Invoke(ctx context.Context, target, args any, b []byte) ([]byte, codec.ResultKind, error)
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

// Define returns the Definition of a Descriptor, whose operations are run by the
// Invokers that invoker returns.
func Define(scope, name string, d *wip.Descriptor, invoker func(operation int) Invoker) *Definition {
	def := &Definition{Scope: scope, Name: name, whole: viewOf(d), index: make(map[string]int, len(d.Operations))}
	for i, op := range d.Operations {
		def.Operations = append(def.Operations, Operation{Name: op.Name, ReadOnly: op.ReadOnly(), Invoker: invoker(i)})
		def.index[op.Name] = i
	}
	return def
}

// Index returns the place of the named operation in Operations.
func (d *Definition) Index(operation string) (int, bool) {
	const few = 8 // up to so many, a scan is faster than a hash
	if len(d.Operations) > few {
		i, declared := d.index[operation]
		return i, declared
	}
	for i := range d.Operations {
		if d.Operations[i].Name == operation {
			return i, true
		}
	}
	return 0, false
}

// View returns the Descriptor without the operations whose byte in hidden is
// not zero, and without the types that only those use. Nil hides nothing.
func (d *Definition) View(hidden []byte) *View {
	// Policies could hide another set of operations from every caller.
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
