package tree

import (
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// check finds the mistakes in all the types that the mount is known to hold.
func (s *site) check(own *registry.Registry) []error {
	c := siteCheck{site: s, seen: map[registry.User]bool{}, met: map[reflect.Type]bool{}}
	s.shape = s.shapeOf(reflect.TypeOf(s.value))
	for _, i := range s.interfaces() {
		if i.Definition() != nil && !holds(own, i) {
			c.fail("%s was registered with another Host; register it with this one too", i)
		}
	}
	for _, i := range s.named {
		if _, ok := i.At(s.path); !ok && i.Err() == nil {
			c.fail("the scope of %s is neither %s nor above it; register it with such a scope", i, s.path)
		}
	}
	var advice string
	if s.shape.open || len(s.shape.layout.Branches) > 0 {
		advice = "; if the Interface is for children of type T, pass it as tree.For[T](…)"
	}
	c.hold(appendNew(nil, s.named), registry.User{Type: s.shape.typ}, advice)
	c.visit(registry.User{Type: s.shape.typ})
	s.named = appendNew(nil, append(s.named, s.shape.interfaces...))
	for _, r := range s.rules {
		for _, i := range r.interfaces {
			if !i.Reaches(s.path) && i.Err() == nil {
				c.fail(`the scope of %s holds no Object of this mount; use %s, a path above it, or a pattern such as %q`, i, s.path, s.path.Child("*"))
			}
		}
		if r.typ.Kind() != reflect.Interface && !c.met[codec.Pointee(r.typ)] {
			// WIPChild may give the value or a pointer, and only the pointer has every method.
			c.visit(registry.User{Type: reflect.PointerTo(codec.Pointee(r.typ))})
			if !c.dynamic {
				c.fail("tree.For[%s] applies to nothing; tag the field that holds it `wip:\"child\"` or `wip:\"children\"`, or add WIPChild", r.typ)
			}
		}
	}
	c.checkRows()
	return c.errs
}

// holds reports whether i is registered in reg. A pattern matches its own text.
func holds(reg *registry.Registry, i *registry.Interface) bool {
	scope := wip.Path(i.Scope())
	if i.Scope() == registry.Self {
		scope = wip.Root
	}
	return reg.Find(wip.Reference{Scope: scope, Name: i.Name()}) == i
}

type siteCheck struct {
	site    *site
	seen    map[registry.User]bool
	met     map[reflect.Type]bool
	dynamic bool // some children's types show only while serving
	errs    []error
}

func (c *siteCheck) fail(format string, args ...any) {
	c.errs = append(c.errs, fmt.Errorf(format, args...))
}

// hold binds the Interfaces to a type, and adds advice to the error of one that does not fit.
func (c *siteCheck) hold(interfaces []*registry.Interface, user registry.User, advice string) {
	for _, i := range interfaces {
		if i.Err() != nil {
			if c.errs = append(c.errs, &UnregisteredError{i}); i.Draft() != nil {
				c.errs = append(c.errs, i.Draft().Accepts(user))
			}
		} else if release, err := i.Hold(user); err != nil {
			c.fail("%w%s", err, advice)
		} else {
			c.site.releases = append(c.site.releases, release)
		}
	}
}

func (c *siteCheck) visit(user registry.User) {
	if c.seen[user] {
		return
	}
	sh, base := c.site.shapeOf(user.Type), codec.Pointee(user.Type)
	if !c.met[base] {
		c.errs = append(c.errs, sh.err)
	}
	c.seen[user], c.met[base] = true, true
	c.dynamic = c.dynamic || user.Type.Implements(reflect.TypeFor[Finder]())
	c.hold(sh.interfaces, user, "")
	c.visitRows(sh.rows)
	for _, b := range sh.layout.Branches {
		child := registry.User{Type: b.Elem}
		switch b.Elem.Kind() {
		case reflect.Interface:
			c.dynamic = true
			continue
		case reflect.Struct:
			if child.Type = reflect.PointerTo(b.Elem); b.Copies != "" {
				child.Copied = b.Copies
			} else if !b.Many {
				child.Copied = user.Copied
			}
		}
		c.visit(child)
	}
}

// An UnregisteredError says that a mount names an Interface whose registration
// failed. That handle's Err has the cause.
type UnregisteredError struct{ Interface *registry.Interface }

// Error names the Interface.
func (e *UnregisteredError) Error() string {
	return fmt.Sprintf("the Interface %s could not be registered; mend that first", e.Interface)
}
