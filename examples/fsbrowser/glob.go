package main

import (
	"path"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/wipgo/wipgo/wip"
)

// A glob is a well-formed pattern of [path.Match].
type glob string

// parseGlob checks a pattern. It accepts the shell's [!a-z], which path.Match
// would take for a class that contains "!".
func parseGlob(pattern string) (glob, error) {
	if strings.Contains(pattern, "/") {
		return "", wip.InvalidArguments(`pattern: it is matched against names at any depth, so it cannot have a "/"; try one like *.go`)
	}
	b := []byte(asTyped(pattern))
	class := -1 // where the open [class] starts, if there is one
	for i := 0; i < len(b); i++ {
		switch {
		case b[i] == '\\':
			i++
		case b[i] == '[' && class < 0:
			class = i
		case b[i] == '!' && class >= 0 && i == class+1:
			b[i] = '^'
		case b[i] == ']':
			class = -1
		}
	}
	if _, err := path.Match(string(b), ""); err != nil {
		return "", wip.InvalidArguments(`pattern: it has a malformed [class] or ends in \; write \[ for a bracket and \\ for a backslash`)
	}
	return glob(b), nil
}

// asTyped spells a name as a keyboard does. On disk, an accent may be a
// character of its own, and a screenshot's name has a narrow space before "PM".
func asTyped(name string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, norm.NFC.String(name))
}

func (g glob) matches(name string) bool {
	name = asTyped(name)
	// For *.go and its like, path.Match would try every place in the name.
	if suffix, ok := strings.CutPrefix(string(g), "*"); ok && !strings.ContainsAny(suffix, `*?[\`) {
		return strings.HasSuffix(name, suffix)
	}
	ok, _ := path.Match(string(g), name)
	return ok
}
