package codec

import (
	"fmt"
	"reflect"
)

// jsonLeak describes a field in or below t that is meant to be withheld, and that
// encoding/json would show, since it knows none of the Host's ways to withhold
// one. It returns "" if there is none.
func (c *Catalog) jsonLeak(t reflect.Type, dir direction) string {
	search := leakSearch{catalog: c, seen: map[leakStep]bool{}}
	return search.find(t, dir == outward)
}

type leakSearch struct {
	catalog *Catalog
	seen    map[leakStep]bool
}

type leakStep struct {
	typ         reflect.Type
	credentials bool
}

// find looks for credentials only until a type's own method decides what is shown.
func (s *leakSearch) find(t reflect.Type, credentials bool) string {
	credentials = credentials && !writesJSON(t)
	step := leakStep{t, credentials}
	if s.seen[step] || isText(t) {
		return ""
	}
	s.seen[step] = true
	switch {
	case t.Kind() == reflect.Pointer || isCollection(t):
		return s.find(t.Elem(), credentials)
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
		if found := s.find(f.Type, credentials); found != "" {
			return found
		}
	}
	return ""
}
