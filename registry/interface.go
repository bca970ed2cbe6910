package registry

import (
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/wip"
)

// Self is the scope of an Interface that each Object publishes in a scope of
// its own, however deep it lies.
const Self = interfaces.Self

// An Interface is the handle of a registered Interface. Pass it to Mount to
// publish it. It ends when it is removed, or when the mount that is its scope is.
type Interface interfaces.Handle

func (i *Interface) handle() *interfaces.Handle { return (*interfaces.Handle)(i) }

// Err returns the mistakes that kept the Interface from being registered.
func (i *Interface) Err() error { return i.handle().Err() }

// Name returns the Interface's name within its scope.
func (i *Interface) Name() string { return i.handle().Name() }

// Scope returns the scope as it was registered.
func (i *Interface) Scope() string { return i.handle().Scope() }

// String returns the scope and the name.
func (i *Interface) String() string { return i.handle().String() }

// Is reports whether ref names this Interface, or one registered in its place.
func (i *Interface) Is(ref wip.Reference) bool { return i.handle().Is(ref) }

// Replace gives a [Mutable] Interface another Go type and options, and so
// another Descriptor. Every mounted value that publishes it must implement the
// new type. After an error the Interface is as it was.
func (i *Interface) Replace(prototype any, options ...Option) error {
	return i.handle().Replace(prototype, Options(Mutable(), Options(options...)))
}

// Remove ends the Interface: no Object lists it any longer, and its name is free.
func (i *Interface) Remove() { i.handle().Remove() }
