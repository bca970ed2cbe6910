package interfaces

import (
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/sealed"
	"github.com/wipgo/wipgo/wip"
)

// mountOption lets a Handle be passed to Mount, and has no exported name so that
// the public handle shows no field.
type mountOption = sealed.Box

// A Handle is a registered Interface. It ends when it is removed, or when the
// mount that is its scope is.
type Handle struct {
	mountOption

	registry   *Registry
	scope      scope
	name       string
	err        error
	draft      *Definition
	current    atomic.Pointer[Definition] // nil once it has ended
	publishers map[Publisher]int          // guarded by registry.mu
}

// A Publisher is a Go type whose values publish an Interface.
type Publisher struct {
	Type reflect.Type
	// Copied, if not empty, says that the values are copies, and how to mend that.
	Copied string
}

// Err returns the mistakes that kept the Interface from being registered.
func (h *Handle) Err() error { return h.err }

// Name returns the Interface's name within its scope.
func (h *Handle) Name() string { return h.name }

// Scope returns the scope as it was registered.
func (h *Handle) Scope() string { return h.scope.text }

// Literal reports whether the Interface's scope is one path.
func (h *Handle) Literal() bool { return h.scope.literal }

// String returns the scope and the name.
func (h *Handle) String() string { return h.scope.text + "::" + h.name }

// Definition returns the Interface as it is now, or nil if it has ended.
func (h *Handle) Definition() *Definition { return h.current.Load() }

// Draft returns what was sound of an Interface that could not be registered, or
// nil. It serves only to find further mistakes.
func (h *Handle) Draft() *Definition { return h.draft }

// BelongsTo reports whether the Interface was registered in r.
func (h *Handle) BelongsTo(r *Registry) bool { return h.registry == r }

// At returns the reference under which an Object at path lists the Interface,
// or false if path is outside its scope.
func (h *Handle) At(path wip.Path) (wip.Reference, bool) {
	scopePath, inScope := h.scope.of(path)
	return wip.Reference{Scope: scopePath, Name: h.name}, inScope
}

// Is reports whether ref names this Interface, or one registered in its place.
func (h *Handle) Is(ref wip.Reference) bool { return ref.Name == h.name && h.scope.matches(ref.Scope) }

// Reaches reports whether an Object at or below path could publish the Interface.
func (h *Handle) Reaches(path wip.Path) bool { return h.scope.reaches(path) }

// Ended returns the error for using an Interface that has ended.
func (h *Handle) Ended() error { return fmt.Errorf("the Interface %s has ended; register it again", h) }

// Replace gives a mutable Interface another Go type and options. Every mounted
// value that publishes it must implement the new type.
func (h *Handle) Replace(prototype any, options Options) error {
	def, err := h.registry.define(h.scope.text, h.name, prototype, options)
	if err != nil {
		return err
	}
	h.registry.mu.Lock()
	defer h.registry.mu.Unlock()
	switch old := h.Definition(); {
	case old == nil:
		return h.Ended()
	case !old.Mutable:
		return fmt.Errorf("the Interface %s is immutable; register it with registry.Mutable()", h)
	}
	var errs []error
	for publisher := range h.publishers {
		errs = append(errs, def.Accepts(publisher))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	h.current.Store(def)
	return nil
}

// Remove ends the Interface: no Object lists it any longer, and its name is free.
func (h *Handle) Remove() {
	h.registry.mu.Lock()
	defer h.registry.mu.Unlock()
	h.registry.end(h)
}

// AddPublisher checks that the type can publish the Interface. Until release is
// called, Replace refuses a Definition that the type could not publish.
func (h *Handle) AddPublisher(publisher Publisher) (release func(), err error) {
	h.registry.mu.Lock()
	defer h.registry.mu.Unlock()
	def := h.Definition()
	if def == nil {
		return nil, h.Ended()
	}
	if err := def.Accepts(publisher); err != nil {
		return nil, err
	}
	if h.publishers == nil {
		h.publishers = map[Publisher]int{}
	}
	h.publishers[publisher]++
	return func() {
		h.registry.mu.Lock()
		defer h.registry.mu.Unlock()
		h.publishers[publisher]--
		if h.publishers[publisher] == 0 {
			delete(h.publishers, publisher)
		}
	}, nil
}

// An UnregisteredError says that a mount names an Interface whose registration
// failed. That Handle's Err has the cause.
type UnregisteredError struct{ Handle *Handle }

func (e *UnregisteredError) Error() string {
	return fmt.Sprintf("the Interface %s could not be registered; mend that first", e.Handle)
}
