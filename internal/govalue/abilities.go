package govalue

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/tree"
)

// abilities has the Go interfaces of the WIP methods, each with one method.
var abilities = []reflect.Type{
	reflect.TypeFor[tree.Finder](), reflect.TypeFor[tree.Lister](), reflect.TypeFor[tree.Describer](),
	reflect.TypeFor[tree.Identifier](), reflect.TypeFor[tree.Versioner](), reflect.TypeFor[tree.Publisher](),
}

// checkAbilities finds methods that look like WIP methods and would be ignored.
func checkAbilities(t reflect.Type) error {
	base := codec.Pointee(t)
	var errs []error
	for m := range reflect.PointerTo(base).Methods() {
		if err := checkAbility(t, m.Name); err != nil {
			errs = append(errs, fmt.Errorf("%s.%s: %w", base.Name(), m.Name, err))
		}
	}
	if implements[tree.Lister](t) && !implements[tree.Finder](t) {
		errs = append(errs, fmt.Errorf("%s has WIPChildren, and its children cannot be reached; add %s", t, signature(reflect.TypeFor[tree.Finder]())))
	}
	return errors.Join(errs...)
}

func checkAbility(t reflect.Type, method string) error {
	i := slices.IndexFunc(abilities, func(ability reflect.Type) bool { return strings.EqualFold(ability.Method(0).Name, method) })
	if i < 0 && !strings.HasPrefix(method, "WIP") {
		return nil
	}
	if i < 0 {
		var names []string
		for _, ability := range abilities {
			names = append(names, ability.Method(0).Name)
		}
		return fmt.Errorf("names that start with WIP are kept for %s; rename it", strings.Join(names, ", "))
	}
	switch ability := abilities[i]; {
	case ability.Method(0).Name != method:
		return fmt.Errorf("the Host would take it for an operation; spell it %s", ability.Method(0).Name)
	case t.Implements(ability):
		return nil
	case reflect.PointerTo(t).Implements(ability):
		return errors.New("it has a pointer receiver, and the value is no pointer; publish a pointer")
	default:
		return fmt.Errorf("it has the wrong signature; make it %s", signature(ability))
	}
}

func signature(ability reflect.Type) string {
	m := ability.Method(0)
	return m.Name + strings.ReplaceAll(strings.TrimPrefix(m.Type.String(), "func"), "interface {}", "any")
}
