package textview

import (
	"slices"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// Reference shows a reference as scope::name. A part with unusual characters
// is quoted, so two references never look alike.
func Reference(ref wip.Reference) string {
	return Path(ref.Scope) + "::" + bareOrQuoted(ref.Name, ".-")
}

// OperationName shows an operation as scope::name#operation.
func OperationName(ref wip.Reference, operation string) string {
	return Reference(ref) + "#" + bareOrQuoted(operation, ".-")
}

// Path shows a path as a reference's scope is shown: bare if it is made of
// ASCII letters, digits and "_./-", and otherwise quoted.
func Path(path wip.Path) string { return bareOrQuoted(string(path), "./-") }

func bareOrQuoted(text, punctuation string) string {
	if madeOf(text, punctuation) {
		return text
	}
	return Quote(text)
}

// madeOf reports whether text is not empty, and has only ASCII letters, digits,
// underscores and the given punctuation.
func madeOf(text, punctuation string) bool {
	return text != "" && !strings.ContainsFunc(text, func(c rune) bool {
		word := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_'
		return !word && !strings.ContainsRune(punctuation, c)
	})
}

var keywords = strings.Fields(`object at name description interfaces interface type operation
	enum union unit boolean integer number string bytes json entry`)

func identifier(name string) string {
	if madeOf(name, "") && name[0] > '9' && !slices.Contains(keywords, name) {
		return name
	}
	return "`" + escape(name, "`\"\\") + "`"
}
