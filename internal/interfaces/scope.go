package interfaces

import (
	"fmt"
	"iter"

	"github.com/wipgo/wipgo/internal/paths"
	"github.com/wipgo/wipgo/internal/pattern"
	"github.com/wipgo/wipgo/wip"
)

// Self is the scope of an Interface that each Object publishes in a scope of its own.
const Self = "."

// A scope is a path, a pattern, or Self.
type scope struct {
	text    string
	literal bool // it is one path
}

func parseScope(text string) (scope, error) {
	if text == Self {
		return scope{text: text}, nil
	}
	if err := wip.Path(text).Check(); err != nil {
		// As a literal it matches nothing, and is never walked.
		return scope{text, true}, fmt.Errorf(`its scope %w; use a path such as "/", a pattern such as "/repos/*", or registry.Self`, err)
	}
	return scope{text, pattern.Pattern(text).IsLiteral()}, nil
}

// of returns the scope Object's path for an Object at path.
func (s scope) of(path wip.Path) (wip.Path, bool) {
	switch {
	case s.literal:
		return wip.Path(s.text), wip.Path(s.text).Contains(path)
	case s.text == Self:
		return path, true
	}
	return pattern.Pattern(s.text).Ancestor(path)
}

// matches reports whether the Object at path can be the scope Object.
func (s scope) matches(path wip.Path) bool {
	scopePath, inScope := s.of(path)
	return inScope && scopePath == path
}

// reaches reports whether the scope can hold an Object at or below path. A
// literal scope below path does not count: it must be a mount or a plain parent.
func (s scope) reaches(path wip.Path) bool {
	if s.literal || s.text == Self {
		_, inScope := s.of(path)
		return inScope
	}
	return pattern.Pattern(s.text).Reaches(path)
}

// overlaps reports whether one Object could be both scopes.
func (s scope) overlaps(other scope) bool {
	return s.text == Self || other.text == Self || pattern.Pattern(s.text).Overlaps(pattern.Pattern(other.text))
}

// stem returns the path that every scope Object lies at or below.
func (s scope) stem() wip.Path {
	if s.text == Self {
		return wip.Root
	}
	return pattern.Pattern(s.text).Stem()
}

// ancestry yields the root and each path from there down to path, as long as they
// are no longer than maxLength.
func ancestry(path wip.Path, maxLength int) iter.Seq[wip.Path] {
	return func(yield func(wip.Path) bool) {
		for at := wip.Root; len(at) <= maxLength && yield(at) && at != path; {
			at = paths.Toward(at, path)
		}
	}
}
