package registry

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"reflect"
	"sync/atomic"

	"github.com/wipgo/wipgo/wip"
)

// An Interface is the handle of a registered Interface. Pass it to Mount to
// publish it. It ends when it is removed, or when the mount that is its scope is.
type Interface struct {
	registry *Registry
	scope    scope
	name     string
	key      [sha256.Size]byte
	err      error
	draft    *Definition
	current  atomic.Pointer[Definition] // nil once it has ended
	users    map[User]int               // guarded by registry.mu
}

// A User is a Go type whose values publish an Interface.
type User struct {
	Type reflect.Type
	// Copied, if not empty, says that the values are copies, and how to mend that.
	Copied string
}

// Err returns the mistakes that kept the Interface from being registered.
func (i *Interface) Err() error { return i.err }

// Name returns the Interface's name within its scope.
func (i *Interface) Name() string { return i.name }

// Scope returns the scope as it was registered.
func (i *Interface) Scope() string { return i.scope.text }

// Literal reports whether the Interface's scope is one path.
func (i *Interface) Literal() bool { return i.scope.literal() }

// String returns the scope and the name.
func (i *Interface) String() string { return i.scope.text + "::" + i.name }

// AppendKey appends a few bytes that stand for the scope and the name, the same
// in every process.
func (i *Interface) AppendKey(b []byte) []byte { return append(b, i.key[:8]...) }

// MountOption marks an Interface as an option of Mount.
func (i *Interface) MountOption() {}

// Definition returns the Interface as it is now, or nil if it has ended.
func (i *Interface) Definition() *Definition { return i.current.Load() }

// Draft returns what was sound of an Interface that could not be registered, or
// nil. It serves only to find further mistakes.
func (i *Interface) Draft() *Definition { return i.draft }

// At returns the reference under which an Object at path lists the Interface,
// or false if path is outside its scope.
func (i *Interface) At(path wip.Path) (wip.Reference, bool) {
	scope, ok := i.scope.of(path)
	return wip.Reference{Scope: scope, Name: i.name}, ok
}

// Is reports whether ref names this Interface, or one registered in its place.
func (i *Interface) Is(ref wip.Reference) bool {
	return ref.Name == i.name && i.scope.matches(ref.Scope)
}

// Reaches reports whether an Object at or below path could publish the Interface.
func (i *Interface) Reaches(path wip.Path) bool { return i.scope.reaches(path) }

// Replace gives a [Mutable] Interface another Go type and options, and so
// another Descriptor. Every mounted value that publishes it must implement the
// new type. After an error the Interface is as it was.
func (i *Interface) Replace(prototype any, options ...Option) error {
	def, err := i.registry.define(i.scope.text, i.name, prototype, append([]Option{Mutable()}, options...))
	if err != nil {
		return err
	}
	i.registry.mu.Lock()
	defer i.registry.mu.Unlock()
	switch old := i.Definition(); {
	case old == nil:
		return fmt.Errorf("the Interface %s has ended; register it again", i)
	case !old.Mutable:
		return fmt.Errorf("the Interface %s is immutable; register it with registry.Mutable()", i)
	}
	var errs []error
	for user := range i.users {
		errs = append(errs, def.Accepts(user))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	i.current.Store(def)
	return nil
}

// Remove ends the Interface: no Object lists it any longer, and its name is free.
func (i *Interface) Remove() {
	i.registry.mu.Lock()
	defer i.registry.mu.Unlock()
	i.registry.end(i)
}

// Hold checks that user can publish the Interface, and holds replacements to
// that until release is called.
func (i *Interface) Hold(user User) (release func(), err error) {
	i.registry.mu.Lock()
	defer i.registry.mu.Unlock()
	def := i.Definition()
	if def == nil {
		return nil, fmt.Errorf("the Interface %s has ended; register it again", i)
	}
	if err := def.Accepts(user); err != nil {
		return nil, err
	}
	if i.users == nil {
		i.users = map[User]int{}
	}
	i.users[user]++
	return func() {
		i.registry.mu.Lock()
		defer i.registry.mu.Unlock()
		if i.users[user]--; i.users[user] == 0 {
			delete(i.users, user)
		}
	}, nil
}

// Accepts returns an error that says why user cannot publish the Definition, or nil.
func (d *Definition) Accepts(user User) error {
	if err := d.bind(user.Type).err; err != nil || user.Copied == "" {
		return err
	}
	for _, op := range d.Operations {
		if !op.ReadOnly {
			return fmt.Errorf("%s would write to a copy: %s, or declare the method with registry.ReadOnly", op.Method, user.Copied)
		}
	}
	return nil
}
