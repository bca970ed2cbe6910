package tree

import (
	"context"

	"github.com/wipgo/wipgo/registry"
)

// A Finder has children that it looks up by name. Without it, a value's only
// children are those in its tagged fields.
type Finder interface {
	// WIPChild returns the child of that name. A nil value, also a nil
	// pointer, and the refusal wip.NotFound mean that there is none.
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

// A Versioner gives its own state. Without it, an Object's state is the data
// that the Host can compare, and the writes that may have changed the rest.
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
