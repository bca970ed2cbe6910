package govalue

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/children"
	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/mountopt"
	"github.com/wipgo/wipgo/wip"
)

// Expose registers and mounts value, a pointer to a struct, with all that its
// exported fields lead to. Each struct type gets an Interface that is named after
// it. Options outside registry.For apply to the value's own type.
func Expose(t *engine.Tree, registry *interfaces.Registry, path string, value any, options interfaces.Options) *engine.Mount {
	root := reflect.TypeOf(value)
	if root == nil || root.Kind() != reflect.Pointer || root.Elem().Kind() != reflect.Struct {
		return engine.Failed(fmt.Errorf("a %T cannot be exposed; pass a pointer to a struct, such as &shop", value))
	}
	if reflect.ValueOf(value).IsNil() {
		return t.Mount(path, value, new(mountopt.Settings)) // which says that it is nil
	}
	if err := engine.CheckMountPath(wip.Path(path)); err != nil {
		return engine.Failed(err)
	}
	settings := registry.Settings(root.Elem(), options)
	types := exposedTypes(root.Elem(), settings.Catalog)
	names := codec.Names(types)

	errs := []error{settings.Err()}
	var registered []*interfaces.Handle
	var rules mountopt.Settings
	for _, typ := range types {
		compiled, err := codec.CompileExposed(reflect.PointerTo(typ), settings.Catalog)
		if err == nil && len(compiled.Methods) == 0 {
			registry.Skip(path, compiled)
			continue
		}
		handle := registry.Add(path, codec.SnakeCase(names[typ]), compiled, settings.Mutable, err)
		registered, errs = append(registered, handle), append(errs, handle.Err())
		if handle.Err() == nil {
			rules.ForTypes = append(rules.ForTypes, mountopt.ForType{Type: typ, Interfaces: []*interfaces.Handle{handle}})
		}
	}
	return t.Mount(path, source{value, settings.Catalog, errors.Join(errs...)}, &rules, registered...)
}

// exposedTypes returns root, and each struct that is a child of it at any depth.
func exposedTypes(root reflect.Type, catalog *codec.Catalog) []reflect.Type {
	types := []reflect.Type{root}
	for i := 0; i < len(types); i++ {
		fields, _ := children.FieldsOf(reflect.PointerTo(types[i]), catalog, true) // mounting reports the mistakes
		for _, field := range fields {
			if t := codec.Pointee(field.Elem); t.Kind() == reflect.Struct && !slices.Contains(types, t) {
				types = append(types, t)
			}
		}
	}
	return types
}
