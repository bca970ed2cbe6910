// Package compat tells whether a call that was written against one version of
// an Interface means the same in another.
package compat

import (
	"slices"

	"github.com/wipgo/wipgo/wip"
)

// Operation reports whether the named operation has the same signature in both
// Descriptors, but for its documentation, new optional parameters and new fields
// of its result. An operation that was read-only must still be. Both Descriptors
// must be valid.
func Operation(before, after *wip.Descriptor, name string) bool {
	was, is := before.Operation(name), after.Operation(name)
	if was == nil || is == nil || was.ReadOnly() && !is.ReadOnly() {
		return false
	}
	c := comparison{before: wip.NewSchema(before), after: wip.NewSchema(after), matched: map[typePair]bool{}}
	return c.fields(was.Parameters, is.Parameters, arguments) && c.types(&was.Returns.Type, &is.Returns.Type, result)
}

// A role is the side of a call that a type is on.
type role int

const (
	arguments role = iota
	result
)

type typePair struct {
	was, is *wip.Type
	role    role
}

type comparison struct {
	before, after *wip.Schema
	// matched keeps a named type from being compared at each use, which could
	// take time exponential in the Descriptor's size.
	matched map[typePair]bool
}

func (c *comparison) types(was, is *wip.Type, r role) bool {
	if was == nil || is == nil { // a case without a payload
		return was == is
	}
	was, is = c.before.Resolve(was), c.after.Resolve(is)
	pair := typePair{was, is, r}
	if !c.matched[pair] {
		c.matched[pair] = was.Kind == is.Kind && c.types(was.Items, is.Items, r) &&
			c.fields(was.Fields, is.Fields, r) && c.cases(was.Cases, is.Cases, r)
	}
	return c.matched[pair]
}

func (c *comparison) fields(was, is []wip.Field, r role) bool {
	kept := 0
	for i := range is {
		field := &is[i]
		old := slices.IndexFunc(was, func(f wip.Field) bool { return f.Name == field.Name })
		if old < 0 {
			if r == arguments && field.Required {
				return false
			}
			continue
		}
		if was[old].Required != field.Required || !c.types(&was[old].Type, &field.Type, r) {
			return false
		}
		kept++
	}
	return kept == len(was)
}

func (c *comparison) cases(was, is []wip.Case, r role) bool {
	if len(was) != len(is) {
		return false
	}
	payloads := make(map[string]*wip.Type, len(is))
	for _, now := range is {
		payloads[now.Name] = now.Payload
	}
	for _, old := range was {
		payload, kept := payloads[old.Name]
		if !kept || !c.types(old.Payload, payload, r) {
			return false
		}
	}
	return true
}
