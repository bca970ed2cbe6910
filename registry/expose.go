package registry

import (
	"errors"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/reflectdesc"
)

// An Exposure is the Interfaces of a struct and of all that its fields lead to.
type Exposure struct {
	Catalog    *reflectdesc.Catalog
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
		layout, _ := reflectdesc.LayoutOf(reflect.PointerTo(types[i]), s.catalog, true)
		for _, b := range layout.Branches {
			if t := reflectdesc.Pointee(b.Elem); t.Kind() == reflect.Struct && !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	e := Exposure{Catalog: s.catalog}
	names := reflectdesc.Names(types)
	for _, t := range types {
		compiled, err := reflectdesc.CompileExposed(reflect.PointerTo(t), s.catalog)
		if err == nil && len(compiled.Methods) == 0 {
			continue
		}
		name := reflectdesc.SnakeCase(names[t])
		def, err := r.admitted(scope, name, compiled, s.mutable, err)
		i := r.add(scope, name, def, err)
		e.Interfaces, s.errs = append(e.Interfaces, Exposed{i, t}), append(s.errs, i.err)
	}
	return e, errors.Join(s.errs...)
}
