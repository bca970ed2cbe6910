package wip

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// A Path is the place of an Object in a Worldspace: "/", or names that each
// follow a "/". Nothing in it is normalised or percent-decoded. As a Go field,
// parameter or result it is an entry.
type Path string

// Root is the path of a Worldspace's root.
const Root Path = "/"

// ValidName reports whether an Object other than the root can have this name:
// UTF-8 without "/", and not "", "." or "..".
func ValidName(name string) bool {
	return name != "" && name != "." && name != ".." && strings.IndexByte(name, '/') < 0 && utf8.ValidString(name)
}

// Check returns an error that says why p is not a path, or nil.
func (p Path) Check() error {
	switch {
	case wellFormed(p) && utf8.ValidString(string(p)):
		return nil
	case !strings.HasPrefix(string(p), "/"):
		return fmt.Errorf(`%s is not a path: it must start with "/"`, jsonio.Show(p))
	}
	return fmt.Errorf(`%s is not a path: each name must be UTF-8, and not empty, "." or ".."`, jsonio.Show(p))
}

// wellFormed reports whether p is a path, given that it is UTF-8.
func wellFormed[T Path | []byte](p T) bool {
	if len(p) <= 1 || p[0] != '/' {
		return len(p) == 1 && p[0] == '/'
	}
	start := 1
	for i := 1; i <= len(p); i++ {
		if i < len(p) && p[i] != '/' {
			continue
		}
		if n := i - start; n == 0 || n <= 2 && p[start] == '.' && p[i-1] == '.' {
			return false
		}
		start = i + 1
	}
	return true
}

// Name returns the last name in p, which is "" for the root.
func (p Path) Name() string { return string(p[strings.LastIndexByte(string(p), '/')+1:]) }

// Parent returns the path above p. The root is its own parent.
func (p Path) Parent() Path {
	if i := strings.LastIndexByte(string(p), '/'); i > 0 {
		return p[:i]
	}
	return Root
}

// Child returns the path of p's child. The name must satisfy [ValidName].
func (p Path) Child(name string) Path {
	if p == Root {
		return "/" + Path(name)
	}
	return p + "/" + Path(name)
}

// Contains reports whether p is q or an ancestor of q.
func (p Path) Contains(q Path) bool {
	return p == Root || strings.HasPrefix(string(q), string(p)) && (len(q) == len(p) || q[len(p)] == '/')
}
