package codec

import (
	"context"
	"reflect"

	"github.com/wipgo/wipgo/internal/mem"
)

// A Method is a Go method compiled into an operation.
type Method struct {
	Name     string // on the wire
	ReadOnly bool

	goName    string
	where     string       // Type.Method
	signature reflect.Type // without the receiver; nil for Expose's get and update
	doc       string

	takesContext bool
	passing      passing
	args         *plan // a record
	foreignCall  func(ctx context.Context, fn reflect.Value, receiver, request any) []reflect.Value
	update       func(object, args mem.Ptr) // only in Expose's update
	get          *Method                    // likewise: what shows the fields that it sets

	result       *plan // nil for unit
	results      int   // how many Go results make it up
	returnsError bool
	returns      *plan // result, or the union that has it as the case ok
	optional     bool
	failures     []failureCase

	// Filtered compiles the result again, with these.
	catalog       *Catalog
	compileResult func(c *compiler, m *Method)
	filters       []Filter
}

// These are the first cases of a result that is a union.
const okCase, noneCase = 0, 1

// passing is how the record of arguments reaches the method.
type passing int

const (
	oneByOne passing = iota
	asStruct
	asPointer
)

// String returns the method's Go name, with its type's.
func (m *Method) String() string { return m.where }

// Decode reads a call's arguments, and returns a pointer to a struct of them.
// What does not fit the Descriptor or the Go type is a *jsonio.Fault.
func (m *Method) Decode(ctx context.Context, arguments []byte, nesting int) (any, error) {
	p := m.args.typ.New()
	return m.args.typ.Pointer(p), decodeInto(ctx, m.args, p, arguments, nesting)
}

// A ResultKind says whether a result is a success or a domain failure.
type ResultKind int

const (
	// Succeeded means that the result is the method's own.
	Succeeded ResultKind = iota
	// Failed means that the result is a case for a domain failure.
	Failed
)

// A ResultError is a result that could not be written. The method has run, so
// whatever caused it is no refusal.
type ResultError struct{ Cause error }

// Error says what was wrong with the result.
func (e *ResultError) Error() string { return "result: " + e.Cause.Error() }

// Unwrap returns the cause.
func (e *ResultError) Unwrap() error { return e.Cause }

// A MethodContext is a context that wants to know when the method has returned,
// and then gives the context for writing its result.
type MethodContext interface{ Returned() context.Context }

// Invoke calls fn, the method as [Interface.Bind] found it, on receiver with
// what Decode returned, and appends the result to b.
func (m *Method) Invoke(ctx context.Context, fn reflect.Value, receiver, args any, b []byte) ([]byte, ResultKind, error) {
	if m.update != nil {
		m.update(mem.Target(receiver), mem.Target(args))
		return append(b, "null"...), Succeeded, nil
	}
	if m.signature == nil {
		b, err := m.result.encode(ctx, b, mem.Target(receiver))
		return b, Succeeded, unwritable(err)
	}
	out := m.call(ctx, fn, receiver, args)
	if during, ok := ctx.(MethodContext); ok {
		ctx = during.Returned()
	}
	if m.returnsError && !out[m.results].IsNil() {
		return m.appendFailure(ctx, b, out[m.results].Interface().(error))
	}
	var value mem.Ptr
	switch {
	case m.results == 1:
		value = m.result.typ.Unbox(out[0].Interface())
	case m.results > 1:
		value = m.result.typ.New()
		record := m.result.typ.Value(value)
		for i := range m.results {
			record.Field(i).Set(out[i])
		}
	}
	var err error
	switch {
	case m.returns == nil:
		b = append(b, "null"...)
	case m.returns == m.result:
		b, err = m.result.encode(ctx, b, value)
	case m.optional && m.result.absent(value):
		b, err = m.returns.cases[noneCase].encode(ctx, b, value)
	default:
		start := len(b)
		b, err = m.returns.cases[okCase].encode(ctx, b, value)
		if m.optional && isHidden(err) {
			b, err = m.returns.cases[noneCase].encode(ctx, b[:start], value)
		}
	}
	return b, Succeeded, unwritable(err)
}

func (m *Method) call(ctx context.Context, fn reflect.Value, receiver, args any) []reflect.Value {
	if m.foreignCall != nil {
		return m.foreignCall(ctx, fn, receiver, args)
	}
	in := append(make([]reflect.Value, 0, 6), reflect.ValueOf(receiver))
	if m.takesContext {
		// A Value of the interface type spares Call the search for its methods.
		s := scratches.Get().(*scratch)
		defer s.release()
		s.ctx = ctx
		in = append(in, reflect.ValueOf(&s.ctx).Elem())
	}
	switch pointer := reflect.ValueOf(args); m.passing {
	case asPointer:
		in = append(in, pointer)
	case asStruct:
		in = append(in, pointer.Elem())
	case oneByOne:
		for i := range m.args.fields {
			in = append(in, pointer.Elem().Field(i))
		}
	}
	return fn.Call(in)
}

func unwritable(err error) error {
	if err == nil {
		return nil
	}
	return &ResultError{Cause: err}
}
