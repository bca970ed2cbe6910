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
	Methods    []*Method // in the order of the Descriptor's operations

	typ reflect.Type
}

// Compile compiles the methods of t, an interface type or a concrete one. It
// reports every mistake, each with its place and the way out. Beside an error
// it returns the sound methods, so that their mistakes of other kinds show too.
func Compile(t reflect.Type, catalog *Catalog) (*Interface, error) {
	return newCompiler(catalog).compileInterface(t, nil)
}

// CompileExposed is Compile for a pointer to a struct, with a read-only
// operation "get" that returns the exported fields that are not children.
func CompileExposed(t reflect.Type, catalog *Catalog) (*Interface, error) {
	c := newCompiler(catalog)
	members := slices.DeleteFunc(catalog.dataMembers(t.Elem()), func(m member) bool { return catalog.exposes(&m) })
	if len(members) == 0 {
		return c.compileInterface(t, nil)
	}
	name := shortName(t.Elem())
	get := &Method{Name: "get", ReadOnly: true, goName: "get", where: name + ".get", doc: "Returns the fields.", catalog: catalog}
	get.args = c.tuple(nil, nil, name)
	get.compileResult = func(c *compiler, m *Method) {
		c.dir = outward
		m.result = c.recordOf(t.Elem(), members, name)
		m.returns = m.result
	}
	get.compileResult(c, get)
	c.refuseGuardedFields(get.result, get.where)
	if c.faults > 0 {
		get = nil
	}
	return c.compileInterface(t, get)
}

func (c *compiler) compileInterface(t reflect.Type, get *Method) (*Interface, error) {
	notes := c.catalog.of(t)
	iface := &Interface{typ: t}
	if get != nil {
		iface.Methods = append(iface.Methods, get)
	}
	for _, method := range operations(t) {
		if note := notes.Methods[method.Name]; !note.Omit {
			if m, claimed := c.foreignMethod(t, method, note); claimed {
				if m != nil {
					iface.Methods = append(iface.Methods, m)
				}
				continue
			}
			if strings.HasPrefix(method.Name, "mustEmbedUnimplemented") {
				c.mistake(t, shortName(t), "it is a gRPC server; pass wipproto.Support, with the server's interceptors, to wiphost.New")
				continue
			}
			if !method.IsExported() {
				c.mistake(t, shortName(t)+"."+method.Name, "an unexported method cannot be called; export it, or leave it out with registry.Omit(%q)", method.Name)
				continue
			}
			faults := c.faults
			if m := c.method(t, method.Name, signatureOf(t, method), note); c.faults == faults {
				iface.Methods = append(iface.Methods, m)
			}
		}
	}
	c.checkRevealed(t, notes)
	var roots []*plan
	named := map[string]*Method{}
	for _, m := range iface.Methods {
		if other := named[m.Name]; other != nil {
			c.mistake(t, m.where, "%s is also the operation %q; use registry.Rename(%q, …) or registry.Omit", other.where, m.Name, m.goName)
		}
		named[m.Name], roots = m, append(roots, m.args, m.returns)
	}
	d := newDescriber(roots)
	iface.Descriptor = &wip.Descriptor{Documentation: docOf(notes.Doc, ""), Types: d.declarations()}
	for _, m := range iface.Methods {
		op := wip.Operation{Name: m.Name, Documentation: docOf(m.doc, ""), Parameters: d.definition(m.args).Fields}
		if op.Returns.Type.Kind = wip.KindUnit; m.returns != nil {
			op.Returns = wip.Returns{Type: d.typeOf(m.returns), Documentation: formDoc(m.returns)}
		}
		op.SetReadOnly(m.ReadOnly)
		iface.Descriptor.Operations = append(iface.Descriptor.Operations, op)
	}
	return iface, errors.Join(c.errs...)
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
