package wip

import "github.com/wipgo/wipgo/internal/keyname"

// EscapeName turns any key, such as a URL or a user's text, into an Object's name.
// Most keys are their own names, "100%" and "a b" too. These are not:
//
//	key                            name
//	"a/b"                          "a%2Fb"
//	""                             "%"
//	".", ".."                      "%2E", "%2E%2E"
//	"\xff", which is not UTF-8     "%FF"
//	"%", "a%2Fb" and their like    "%25", "a%252Fb"
//
// The Host names the children of maps, slices and tree.Rows in this way.
func EscapeName(key string) string { return keyname.Escape(key) }

// UnescapeName returns the key that [EscapeName] made name of, as a WIPChild
// method needs it. It returns false if no key has that name.
func UnescapeName(name string) (key string, ok bool) { return keyname.Unescape(name) }

// ChildFor returns the path of p's child that has the key, which may be any string.
func (p Path) ChildFor(key string) Path { return p.Child(EscapeName(key)) }
