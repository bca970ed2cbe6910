package tree

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// A site is a mounted value with its options. It does not change once installed.
type site struct {
	path        wip.Path
	value       any
	guard       *Guard
	named       []*registry.Interface // the mounted value's own
	rules       []rule
	rows        []rowSource
	description string
	catalog     *codec.Catalog
	exposed     bool
	remote      *remote

	checked  bool // so a type that is met now was not known at set-up
	shape    *shape
	shapes   sync.Map // reflect.Type to *shape
	life     *life
	ref      Token    // by its life
	salt     identity // sets apart the identities that this mount's values give
	releases []func()
}

type rule struct {
	typ        reflect.Type
	interfaces []*registry.Interface
}

// A shape is what a site knows of one Go type.
type shape struct {
	typ        reflect.Type
	name       string // the same in every process
	layout     *codec.Layout
	interfaces []*registry.Interface
	rows       rowSource
	open       bool // its children's names are not known in advance
	err        error
}

func (t *Tree) newSite(path wip.Path, value any, options []Option) (*site, error) {
	s := &site{path: path, value: value, guard: t.guard, catalog: t.registry.Catalog(), salt: t.secret.derive(forMount, string(path))}
	errs := []error{checkMountPath(path)}
	for _, option := range options {
		switch o := option.(type) {
		case *registry.Interface:
			s.named = append(s.named, o)
		case *Guard:
			s.guard = o
		case siteOption:
			o(s)
		default:
			errs = append(errs, fmt.Errorf("a %T is no option of Mount; pass Interfaces, a Guard, tree.For, tree.Rows or tree.Description", option))
		}
	}
	switch remote, isRemote := value.(Remote); {
	case isNil(value):
		errs = append(errs, errors.New("the value is nil; pass a pointer to one"))
	case s.guard == nil || s.guard.database != nil && s.guard.database.db == nil:
		errs = append(errs, errors.New("the Guard or its database is nil; pass one that is open"))
	case slices.Contains(s.interfaces(), nil):
		errs = append(errs, errors.New("an Interface is nil; pass what Register returned"))
	case errs[0] != nil:
	case isRemote && (len(s.interfaces()) > 0 || s.guard != t.guard):
		errs = append(errs, errors.New("another Host brings its own Interfaces and guards; mount it without any"))
	case isRemote:
		host, err := t.newRemote(remote, path)
		s.remote, s.value, s.guard, errs = host, nil, unguarded, append(errs, err)
	default:
		errs = append(errs, s.check(t.registry)...)
		s.checked = true
		if s.life = (&life{id: randomIdentity()}); hasAddress(value) {
			s.life = t.lives.of(value)
		}
		s.ref = s.life.id.ref(path.Name())
	}
	return s, errors.Join(errs...)
}

func isNil(value any) bool {
	v := reflect.ValueOf(value)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// hasAddress reports whether value is a pointer that no other value can share.
func hasAddress(value any) bool {
	t := reflect.TypeOf(value)
	return t.Kind() == reflect.Pointer && t.Elem().Size() > 0
}

// interfaces returns every Interface that the site's options name.
func (s *site) interfaces() []*registry.Interface {
	all := slices.Clone(s.named)
	for _, r := range s.rules {
		all = append(all, r.interfaces...)
	}
	return all
}

func (s *site) release() {
	for _, release := range s.releases {
		release()
	}
}

func (s *site) shapeOf(t reflect.Type) *shape {
	if known, ok := s.shapes.Load(t); ok {
		return known.(*shape)
	}
	base := codec.Pointee(t)
	layout, err := codec.LayoutOf(t, s.catalog, s.exposed)
	sh := &shape{typ: t, name: base.PkgPath() + " " + base.String(), layout: layout, open: t.Implements(reflect.TypeFor[Finder]())}
	errs := []error{err, checkAbilities(t)}
	sh.rows, err = s.rowsFor(t)
	sh.open, errs = sh.open || sh.rows != nil, append(errs, err)
	for _, b := range layout.Branches {
		sh.open = sh.open || b.Inline
		if s.guard == unguarded {
			errs = append(errs, fmt.Errorf("%s: under tree.NoGuard no field is read; give the children through WIPChild, or choose another Guard", b.Where))
		}
	}
	if s.guard == unguarded && t.Implements(reflect.TypeFor[Versioner]()) {
		errs = append(errs, fmt.Errorf("%s.WIPVersion: under tree.NoGuard no validator would cover it; use tree.LockPerObject, or remove it", base.Name()))
	}
	for _, r := range s.rules {
		if codec.Pointee(r.typ) == base || r.typ.Kind() == reflect.Interface && t.Implements(r.typ) {
			sh.interfaces = appendNew(sh.interfaces, r.interfaces)
		}
	}
	for _, i := range sh.interfaces {
		if def := i.Definition(); def != nil && s.checked {
			errs = append(errs, def.Accepts(registry.User{Type: t}))
		}
	}
	sh.err = errors.Join(errs...)
	s.shapes.Store(t, sh)
	return sh
}

// appendNew appends the Interfaces that list lacks, and leaves list's array alone.
func appendNew(list, more []*registry.Interface) []*registry.Interface {
	list = slices.Clip(list)
	for _, i := range more {
		if !slices.Contains(list, i) {
			list = append(list, i)
		}
	}
	return list
}
