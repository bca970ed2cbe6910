package tree

import (
	"errors"
	"reflect"

	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/mountopt"
	"github.com/wipgo/wipgo/internal/sealed"
	"github.com/wipgo/wipgo/registry"
)

// MaxDepth is how many names a path can have below its mount. It bounds a walk
// through values that are their own descendants.
const MaxDepth = engine.MaxDepth

// An Option of Mount is an Interface for the mounted value to publish, a
// [Guard], or what [For], [Rows] or [Description] returns.
type Option interface{ sealed.Option }

// sealedOption makes the struct that embeds it an Option, and shows no field.
type sealedOption = sealed.Box

// For is the rule that each value of type T in the mount, or pointer to one,
// publishes these Interfaces.
func For[T any](published ...*registry.Interface) Option {
	return mountopt.Option(func(s *mountopt.Settings) {
		rule := mountopt.ForType{Type: reflect.TypeFor[T]()}
		for _, iface := range published {
			if iface == nil {
				s.Mistake(errors.New("an Interface is nil; pass what Register returned"))
				continue
			}
			rule.Interfaces = append(rule.Interfaces, (*interfaces.Handle)(iface))
		}
		s.ForTypes = append(s.ForTypes, rule)
	})
}

// Description describes the mounted value, unless it is a [Describer].
func Description(text string) Option {
	return mountopt.Option(func(s *mountopt.Settings) { s.Description = text })
}

// A Mount is the handle of a mounted value.
type Mount engine.Mount

func (m *Mount) mount() *engine.Mount { return (*engine.Mount)(m) }

// Err returns the mistakes that kept the value from being mounted.
func (m *Mount) Err() error { return m.mount().Err() }

// Exposed returns the Interfaces that Expose registered for the mount.
func (m *Mount) Exposed() []*registry.Interface {
	var exposed []*registry.Interface
	for _, handle := range m.mount().Registered() {
		exposed = append(exposed, (*registry.Interface)(handle))
	}
	return exposed
}

// Replace mounts value in the old one's place, in one step. Nothing is
// inherited: the options are Mount's, and the Interfaces whose scope is this
// path end unless the options name them. After an error the old value stays.
func (m *Mount) Replace(value any, options ...Option) error {
	return m.mount().Replace(value, mountopt.Read(options))
}

// Remove unmounts the value and ends the Interfaces whose scope is its path.
// Mounts below it stay, under a plain parent. Calls under way finish.
func (m *Mount) Remove() { m.mount().Remove() }
