package codec

import (
	"context"
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
)

// A leakCheck does for the types that interfaces hold what set-up does for declared
// ones: it refuses those of which encoding/json would show too much.
type leakCheck struct {
	catalog *Catalog
	hider   hider    // has no Filters, so its search goes only where there may be an interface
	leaks   sync.Map // reflect.Type to what Catalog.jsonLeak says of it
}

// guard makes p, the plan of a t with JSON methods, check each value first. A nil leakCheck adds no check.
func (c *leakCheck) guard(t reflect.Type, p *plan) *plan {
	if c != nil && c.hider.mayContain(t) {
		typ := mem.TypeOf(t)
		c.hider.before(p, func(_ context.Context, at mem.Ptr) error { return c.below(typ.Value(at)) })
	}
	return p
}

// inAny checks a value that an interface holds.
func (c *leakCheck) inAny(v reflect.Value) error {
	if err := c.heldType(v.Type()); err != nil {
		return err
	}
	return c.below(v)
}

// below checks what the interfaces in v hold, at any depth.
func (c *leakCheck) below(v reflect.Value) error {
	s := search{hider: &c.hider, checkHeld: c.heldType, exportedOnly: true}
	return s.findInParts(v, false)
}

func (c *leakCheck) heldType(t reflect.Type) error {
	ignored, known := c.leaks.Load(t)
	if !known {
		ignored, _ = c.leaks.LoadOrStore(t, c.catalog.jsonLeak(leakStep{typ: t, credentials: true}))
	}
	if ignored != "" {
		return jsonio.Faultf("a %s inside an any is left to encoding/json, which ignores %s; declare the result's type", t, ignored)
	}
	return nil
}

// jsonLeak describes a field in or below a type that is meant to be withheld, and
// that encoding/json would show, since it knows none of the Host's ways to
// withhold one. It returns "" if there is none.
func (c *Catalog) jsonLeak(start leakStep) string {
	search := leakSearch{catalog: c, seen: map[leakStep]bool{}}
	return search.find(start)
}

type leakSearch struct {
	catalog *Catalog
	seen    map[leakStep]bool
}

// A leakStep is a type at one place in a value.
type leakStep struct {
	typ reflect.Type
	// credentials says to look for those too, as it does until a type's own method decides what is shown.
	credentials bool
	// addressable is false in an interface and in a map. There encoding/json calls
	// no method of the pointer, and shows the fields that such a method would mask.
	addressable bool
}

func (step leakStep) callsMethods() bool {
	return step.addressable || step.typ.Implements(reflect.TypeFor[json.Marshaler]()) ||
		step.typ.Implements(reflect.TypeFor[jsonv2.MarshalerTo]()) || step.typ.Implements(reflect.TypeFor[encoding.TextMarshaler]())
}

func (s *leakSearch) find(step leakStep) string {
	t := step.typ
	if s.seen[step] || step.callsMethods() && isText(t) {
		return ""
	}
	s.seen[step] = true
	writesItself := step.callsMethods() && writesJSON(t)
	credentials := step.credentials && !writesItself
	switch {
	case t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice:
		return s.find(leakStep{t.Elem(), credentials, true})
	case t.Kind() == reflect.Map:
		return s.find(leakStep{t.Elem(), credentials, false})
	case t.Kind() == reflect.Array:
		return s.find(leakStep{t.Elem(), credentials, step.addressable})
	case t.Kind() != reflect.Struct:
		return ""
	case s.catalog.of(t).Conversion != nil && !hasJSONMethods(t):
		return "the conversion of " + shortName(t)
	case credentials && s.catalog.isForeign(t):
		return "the schema of " + shortName(t) // which may mark a field as secret
	}
	for f := range t.Fields() {
		if f.Tag.Get("json") == "-" || !f.IsExported() && !f.Anonymous {
			continue
		}
		m := memberOf(t, f)
		if tag := m.wipTag(); tag.Role == RoleOmitted || tag.IsChild() || s.catalog.of(t).Fields[f.Name].Omit {
			return fmt.Sprintf("that %s.%s is left out", shortName(t), f.Name)
		}
		if credentials && s.catalog.exposesCredential(&m) {
			return fmt.Sprintf("that %s.%s looks like a credential", shortName(t), f.Name)
		}
		if found := s.find(leakStep{f.Type, credentials, step.addressable}); found != "" {
			return found
		}
	}
	return ""
}
