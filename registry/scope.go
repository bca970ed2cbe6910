package registry

import (
	"fmt"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// Self is the scope of an Interface that each Object publishes in a scope of
// its own, however deep it lies.
const Self = "."

// A scope is a path, a pattern in which "*" stands for any one name, or Self.
type scope struct {
	text    string
	pattern []string // its names, if one of them is "*"
}

func parseScope(text string) (scope, error) {
	s := scope{text: text}
	if text == Self {
		return s, nil
	}
	if err := wip.Path(text).Check(); err != nil {
		return s, fmt.Errorf(`its scope %w; use a path such as "/", a pattern such as "/repos/*", or registry.Self`, err)
	}
	if strings.Contains(text+"/", "/*/") {
		s.pattern = strings.Split(text[1:], "/")
	}
	return s, nil
}

func (s *scope) literal() bool { return s.pattern == nil && s.text != Self }

// of returns the scope Object's path for an Object at path.
func (s *scope) of(path wip.Path) (wip.Path, bool) {
	switch {
	case s.text == Self:
		return path, true
	case s.pattern == nil:
		return wip.Path(s.text), wip.Path(s.text).Contains(path)
	}
	at := wip.Root
	for _, name := range s.pattern {
		if at == path {
			return "", false
		}
		if at = at.Toward(path); name != "*" && name != at.Name() {
			return "", false
		}
	}
	return at, true
}

func (s *scope) matches(path wip.Path) bool {
	at, ok := s.of(path)
	return ok && at == path
}

// reaches reports whether the scope can hold an Object at or below path.
func (s *scope) reaches(path wip.Path) bool {
	if _, ok := s.of(path); ok || s.pattern == nil {
		return ok
	}
	depth := strings.Count(string(path), "/")
	return path == wip.Root || depth < len(s.pattern) && (&scope{pattern: s.pattern[:depth]}).matches(path)
}

// overlaps reports whether one Object could be both scopes.
func (s *scope) overlaps(other *scope) bool {
	switch {
	case s.literal():
		return other.matches(wip.Path(s.text))
	case other.literal():
		return s.matches(wip.Path(other.text))
	case s.text == Self || other.text == Self:
		return true
	case len(s.pattern) != len(other.pattern):
		return false
	}
	for i, name := range s.pattern {
		if name != "*" && other.pattern[i] != "*" && name != other.pattern[i] {
			return false
		}
	}
	return true
}
