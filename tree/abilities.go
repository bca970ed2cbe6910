package tree

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// A Finder has children that it looks up by name. Without it, a value's only
// children are those in its tagged fields.
type Finder interface {
	// WIPChild returns the child of that name. A nil value, also a nil
	// pointer, and the refusal [wip.NotFound] mean that there is none.
	WIPChild(ctx context.Context, name string) (any, error)
}

// A Lister is a [Finder] that has indexable children. Without it, a Finder's
// children answer at their paths and are not listed.
type Lister interface {
	// WIPChildren returns the indexable children in the order to show them.
	WIPChildren(ctx context.Context) ([]Child, error)
}

// A Child is an indexable child. WIPChild must find the same by its name.
type Child struct {
	Name  string
	Value any
}

// A Describer has a description. Without it, an Object has none.
type Describer interface {
	// WIPDescription returns a short text for people and agents, or "" for none.
	WIPDescription(ctx context.Context) (string, error)
}

// An Identifier gives its own identity, and so has a ref that outlasts the
// process. Without it, only a mounted value and a pointer in a tagged field
// have one.
type Identifier interface {
	// WIPIdentity returns text that never changes, and that no other value of
	// this Go type in this mount has or will have; or "" for none. The ref also
	// depends on the type's name and the mount's path.
	WIPIdentity(ctx context.Context) (string, error)
}

// A Versioner gives its own state. Without it, an Object's state is its plain
// data and the writes made to it through the Host.
type Versioner interface {
	// WIPVersion returns text that changes whenever a caller who saw the value
	// earlier should look again. A constant lets concurrent calls all succeed.
	WIPVersion(ctx context.Context) (string, error)
}

// A Publisher names Interfaces of its own, after those that its mount and the
// rule for its type name.
type Publisher interface {
	// WIPInterfaces returns the Interfaces in the order to show them.
	WIPInterfaces(ctx context.Context) ([]*registry.Interface, error)
}

// A Remote is a value to mount that stands for another Host's Worldspace.
type Remote interface {
	// WIPRemote returns that Host as it looks when its root lies at mount. Self
	// is a random name of the mounting Host, by which to know a request that
	// comes back to it. The error is a set-up mistake.
	WIPRemote(mount wip.Path, self string) (Upstream, error)
}

var abilities = []reflect.Type{
	reflect.TypeFor[Finder](), reflect.TypeFor[Lister](), reflect.TypeFor[Describer](), reflect.TypeFor[Identifier](),
	reflect.TypeFor[Versioner](), reflect.TypeFor[Publisher](), reflect.TypeFor[Remote](),
}

// checkAbilities finds methods that look like the tree's own and would be ignored.
func checkAbilities(t reflect.Type) error {
	whole := t
	if t.Kind() != reflect.Pointer {
		whole = reflect.PointerTo(t)
	}
	var errs []error
	for m := range whole.Methods() {
		if strings.HasPrefix(m.Name, "WIP") || slices.ContainsFunc(abilities, func(a reflect.Type) bool { return strings.EqualFold(a.Method(0).Name, m.Name) }) {
			if err := checkAbility(t, whole, m.Name); err != nil {
				errs = append(errs, fmt.Errorf("%s.%s: %w", whole.Elem().Name(), m.Name, err))
			}
		}
	}
	if t.Implements(reflect.TypeFor[Lister]()) && !t.Implements(reflect.TypeFor[Finder]()) {
		errs = append(errs, fmt.Errorf("%s has WIPChildren, and its children cannot be reached; add %s", t, signature(reflect.TypeFor[Finder]())))
	}
	return errors.Join(errs...)
}

func checkAbility(t, whole reflect.Type, name string) error {
	var known []string
	for _, ability := range abilities {
		switch known = append(known, ability.Method(0).Name); {
		case !strings.EqualFold(ability.Method(0).Name, name):
		case ability.Method(0).Name != name:
			return fmt.Errorf("the Host would take it for an operation; spell it %s", ability.Method(0).Name)
		case t.Implements(ability):
			return nil
		case whole.Implements(ability):
			return errors.New("it has a pointer receiver, and the value is no pointer; publish a pointer")
		default:
			return fmt.Errorf("it has the wrong signature; make it %s", signature(ability))
		}
	}
	return fmt.Errorf("names that start with WIP are kept for %s; rename it", strings.Join(known, ", "))
}

func signature(ability reflect.Type) string {
	m := ability.Method(0)
	return m.Name + strings.ReplaceAll(strings.TrimPrefix(m.Type.String(), "func"), "interface {}", "any")
}
