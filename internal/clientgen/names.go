package clientgen

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A namespace holds the identifiers that are taken in one scope.
type namespace map[string]bool

func newNamespace(reserved ...string) namespace {
	n := namespace{}
	for _, name := range reserved {
		n[name] = true
	}
	return n
}

// claim takes the first of the identifiers that is free, or else the last with a number.
func (n namespace) claim(candidates ...string) string {
	name := candidates[len(candidates)-1]
	if i := slices.IndexFunc(candidates, func(c string) bool { return !n[c] }); i >= 0 {
		name = candidates[i]
	}
	for stem, number := name, 2; n[name]; number++ {
		name = stem + strconv.Itoa(number)
	}
	n[name] = true
	return name
}

// A style is how one language spells identifiers.
type style struct {
	capitals []string // words that it writes wholly in capitals
}

// join returns the letters and digits of the texts, with each word capitalized:
// "depend_on" gives DependOn. The result may be empty, or start with a digit.
func (s style) join(texts ...string) string {
	var b strings.Builder
	for _, word := range strings.FieldsFunc(strings.Join(texts, " "), separatesWords) {
		if slices.Contains(s.capitals, word) {
			b.WriteString(strings.ToUpper(word))
		} else if stem, plural := strings.CutSuffix(word, "s"); plural && slices.Contains(s.capitals, stem) {
			b.WriteString(strings.ToUpper(stem) + "s")
		} else {
			b.WriteString(mapFirst(unicode.ToUpper, word))
		}
	}
	return b.String()
}

// upper returns an identifier that starts with a capital, which Go exports and
// which is no keyword in either language.
func (s style) upper(texts ...string) string {
	name := s.join(texts...)
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsUpper(first) {
		return "X" + name
	}
	return name
}

// lower is upper for a name that starts in lower case. It may be a keyword.
func (s style) lower(texts ...string) string {
	name := s.join(texts...)
	if first, _ := utf8.DecodeRuneInString(name); !unicode.IsLetter(first) {
		return "x" + name
	}
	return mapFirst(unicode.ToLower, name)
}

// separatesWords is true of all that one of the languages refuses in an identifier.
func separatesWords(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) || unicode.Is(unicode.Pattern_Syntax, c)
}

func mapFirst(change func(rune) rune, word string) string {
	first, size := utf8.DecodeRuneInString(word)
	return string(change(first)) + word[size:]
}
