package tree

import (
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// An Option of Mount is an Interface for the mounted value to publish, a
// [Guard], or what [For], [Rows] or [Description] returns.
type Option interface{ MountOption() }

type siteOption func(*site)

func (siteOption) MountOption() {}

// For is the rule that each value of type T in the mount, or pointer to one,
// publishes these Interfaces.
func For[T any](interfaces ...*registry.Interface) Option {
	return forType(reflect.TypeFor[T](), interfaces...)
}

func forType(t reflect.Type, interfaces ...*registry.Interface) Option {
	return siteOption(func(s *site) { s.rules = append(s.rules, rule{t, interfaces}) })
}

// Description describes the mounted value, unless it is a [Describer].
func Description(text string) Option { return siteOption(func(s *site) { s.description = text }) }

// A Mount is the handle of a mounted value.
type Mount struct {
	tree    *Tree
	err     error
	exposed []registry.Exposed

	mu   sync.Mutex
	site *site
}

// Mount puts value at path, and creates the plain parents above it. The
// handle's Err reports any mistakes.
func (t *Tree) Mount(path string, value any, options ...Option) *Mount {
	m := &Mount{tree: t}
	m.err = m.fill(wip.Path(path), value, options, nil)
	return m
}

// fill installs value, unless it has mistakes or there are earlier ones.
func (m *Mount) fill(path wip.Path, value any, options []Option, earlier error) error {
	s, err := m.tree.newSite(path, value, options)
	if err = errors.Join(earlier, err); err == nil {
		err = m.tree.install(m.site, s)
	}
	if err != nil {
		s.release()
		return err
	}
	m.site = s
	return nil
}

// Expose registers and mounts value, a pointer to a struct, with all that its
// exported fields lead to.
func (t *Tree) Expose(path string, value any, options ...registry.Option) *Mount {
	typ := reflect.TypeOf(value)
	if typ == nil || typ.Kind() != reflect.Pointer || typ.Elem().Kind() != reflect.Struct {
		return &Mount{tree: t, err: fmt.Errorf("a %T cannot be exposed; pass a pointer to a struct, such as &shop", value)}
	}
	if err := checkMountPath(wip.Path(path)); err != nil {
		return &Mount{tree: t, err: err}
	}
	exposure, err := t.registry.Expose(path, typ.Elem(), options...)
	rules := []Option{siteOption(func(s *site) { s.catalog, s.exposed = exposure.Catalog, true })}
	for _, iface := range exposure.Interfaces {
		if iface.Err() == nil {
			rules = append(rules, forType(reflect.PointerTo(iface.Type), iface.Interface))
		}
	}
	m := &Mount{tree: t, exposed: exposure.Interfaces}
	if m.err = m.fill(wip.Path(path), value, rules, err); m.err != nil {
		for _, iface := range exposure.Interfaces {
			iface.Remove()
		}
	}
	return m
}

// Err returns the mistakes that kept the value from being mounted.
func (m *Mount) Err() error { return m.err }

// Exposed returns the Interfaces that Expose registered for the mount.
func (m *Mount) Exposed() []*registry.Interface {
	interfaces := make([]*registry.Interface, len(m.exposed))
	for i, e := range m.exposed {
		interfaces[i] = e.Interface
	}
	return interfaces
}

// Replace mounts value in the old one's place, in one step. Nothing is
// inherited: the options are Mount's, and the Interfaces whose scope is this
// path end unless the options name them. After an error the old value stays.
func (m *Mount) Replace(value any, options ...Option) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.site == nil {
		return errors.New("nothing is mounted; mount the value anew")
	}
	return m.fill(m.site.path, value, options, nil)
}

// Remove unmounts the value and ends the Interfaces whose scope is its path.
// Mounts below it stay, under a plain parent. Calls under way finish.
func (m *Mount) Remove() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.site != nil {
		m.tree.remove(m.site)
		m.site = nil
	}
}

func checkMountPath(path wip.Path) error {
	if err := path.Check(); err != nil {
		return fmt.Errorf(`%w; use one such as "/shop/cart"`, err)
	}
	return nil
}
