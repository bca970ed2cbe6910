package registry

import (
	"errors"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/codec"
)

// An Exposure is the Interfaces of a struct and of all that its fields lead to.
type Exposure struct {
	Catalog    *codec.Catalog
	Interfaces []Exposed
}

// Exposed is the Interface of one struct type.
type Exposed struct {
	*Interface
	Type reflect.Type
}

// Expose registers an Interface in scope for root, a struct type, and for each
// struct that is a child of it at any depth. Each is named after its type.
// Options outside [For] apply to root.
func (r *Registry) Expose(scope string, root reflect.Type, options ...Option) (Exposure, error) {
	s := r.settings(root, options)
	types := []reflect.Type{root}
	for i := 0; i < len(types); i++ {
		// Mounting reports the layout's mistakes.
		layout, _ := codec.LayoutOf(reflect.PointerTo(types[i]), s.Catalog, true)
		for _, b := range layout.Branches {
			if t := codec.Pointee(b.Elem); t.Kind() == reflect.Struct && !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	e := Exposure{Catalog: s.Catalog}
	errs := []error{s.Err()}
	names := codec.Names(types)
	for _, t := range types {
		compiled, err := codec.CompileExposed(reflect.PointerTo(t), s.Catalog)
		if err == nil && len(compiled.Methods) == 0 {
			continue
		}
		name := codec.SnakeCase(names[t])
		def, err := r.admitted(scope, name, compiled, s.Mutable, err)
		i := r.add(scope, name, def, err)
		e.Interfaces, errs = append(e.Interfaces, Exposed{i, t}), append(errs, i.err)
	}
	return e, errors.Join(errs...)
}
