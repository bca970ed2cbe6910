package codec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// An Interface is the compiled methods of a Go type.
type Interface struct {
	Descriptor *wip.Descriptor
	Methods    []*Method  // in the order of the Descriptor's operations
	Omissions  []Omission // what a lenient Catalog has left out

	typ reflect.Type
}

// Compile compiles the methods of t, an interface type or a concrete one. It
// reports every mistake, each with its place and the way out. Beside an error
// it returns the sound methods, so that their mistakes of other kinds show too.
func Compile(t reflect.Type, catalog *Catalog) (*Interface, error) {
	c := newCompiler(catalog)
	if catalog.of(t).Updatable {
		c.mistake(t, "registry.Updatable", "only Expose can give %s an update; drop the option, and write the method with wip.Patch", shortName(t))
	}
	return c.compileInterface(t, nil)
}

// CompileExposed is Compile for a pointer to a struct, with a read-only
// operation "get" that returns the exported fields that are not children, and
// "update" if the struct is Updatable.
func CompileExposed(t reflect.Type, catalog *Catalog) (*Interface, error) {
	c := newCompiler(catalog)
	return c.compileInterface(t, c.accessors(t.Elem()))
}

// compileInterface compiles t's methods, which follow the given ones.
func (c *compiler) compileInterface(t reflect.Type, methods []*Method) (*Interface, error) {
	notes := c.catalog.of(t)
	for _, method := range operations(t) {
		var m *Method
		compile := func() {
			m = c.operation(t, method, notes.Methods[method.Name])
			c.checkNameIsFree(m, methods)
		}
		if c.attempt(shortName(Pointee(t))+"."+method.Name, compile) && m != nil {
			methods = append(methods, m)
		}
	}
	c.checkRevealed(t, notes)
	iface := &Interface{Descriptor: describe(notes.Doc, methods), Methods: methods, Omissions: c.omissions, typ: t}
	return iface, errors.Join(c.errs...)
}

// operation compiles t's method, or returns nil if it is not published.
func (c *compiler) operation(t reflect.Type, method reflect.Method, notes MethodNotes) *Method {
	if notes.Omit {
		return nil
	}
	if m, claimed := c.foreignMethod(t, method, notes); claimed {
		return m
	}
	if strings.HasPrefix(method.Name, "mustEmbedUnimplemented") {
		c.mistake(t, shortName(t), "it is a gRPC server; pass wipproto.Support, with the server's interceptors, to wiphost.New")
		return nil
	}
	if !method.IsExported() {
		c.mistake(t, shortName(t)+"."+method.Name, "an unexported method cannot be called; export it, or leave it out with registry.Omit(%q)", method.Name)
		return nil
	}
	return c.method(t, method.Name, signatureOf(t, method), notes)
}

func (c *compiler) checkNameIsFree(m *Method, earlier []*Method) {
	for _, other := range earlier {
		if m != nil && other.Name == m.Name {
			c.mistake(noArguments, m.where, "%s is also the operation %q; use registry.Rename(%q, …) or registry.Omit", other.where, m.Name, m.goName)
		}
	}
}

// operations lists t's methods, less the tree's own and those of embedded locks.
func operations(t reflect.Type) []reflect.Method {
	var locks []reflect.Type
	if s := Pointee(t); s.Kind() == reflect.Struct {
		for _, f := range reflect.VisibleFields(s) {
			if f.Anonymous && isLock(f.Type) {
				locks = append(locks, f.Type)
			}
		}
	}
	return slices.DeleteFunc(slices.Collect(t.Methods()), func(m reflect.Method) bool {
		return strings.HasPrefix(m.Name, "WIP") || slices.ContainsFunc(locks, func(lock reflect.Type) bool {
			if lock.Kind() == reflect.Struct {
				lock = reflect.PointerTo(lock)
			}
			promoted, ok := lock.MethodByName(m.Name)
			return ok && signatureOf(lock, promoted) == signatureOf(t, m)
		})
	})
}

// signatureOf returns the type of t's method, without its receiver.
func signatureOf(t reflect.Type, m reflect.Method) reflect.Type {
	if t.Kind() == reflect.Interface {
		return m.Type
	}
	return reflect.Zero(t).Method(m.Index).Type()
}

// Bind finds each of the Methods on the concrete type t, for [Method.Invoke].
func (i *Interface) Bind(t reflect.Type) ([]reflect.Value, error) {
	funcs := make([]reflect.Value, len(i.Methods))
	for n, m := range i.Methods {
		if m.signature == nil {
			if t != i.typ {
				return nil, fmt.Errorf("%s returns the fields of a %s, and not of a %s", m.where, shortName(i.typ), shortName(t))
			}
			continue
		}
		found, ok := t.MethodByName(m.goName)
		_, onPointer := reflect.PointerTo(t).MethodByName(m.goName)
		switch {
		case !ok && onPointer:
			return nil, fmt.Errorf("only the pointer *%s implements %s, since %s has a pointer receiver; pass a pointer",
				shortName(t), shortName(Pointee(i.typ)), m.goName)
		case !ok:
			return nil, fmt.Errorf("%s does not implement %s; add the method %s", shortName(t), shortName(Pointee(i.typ)), m.goName)
		case signatureOf(t, found) != m.signature:
			return nil, fmt.Errorf("%s does not implement %s; its %s is %s, and must be %s",
				shortName(t), shortName(Pointee(i.typ)), m.goName, signatureOf(t, found), m.signature)
		}
		funcs[n] = found.Func
	}
	return funcs, nil
}
