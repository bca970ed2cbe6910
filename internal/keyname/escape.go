package keyname

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// emptyName stands for the key "".
const emptyName = "%"

// escapeSequence matches all that Escape writes: "%", "." and "/", and bytes that are not UTF-8.
var escapeSequence = regexp.MustCompile(`%(2[5EF]|[89A-F][0-9A-F])`)

// Escape returns the name of any key; see wip.EscapeName.
func Escape(key string) string {
	switch {
	case key == "":
		return emptyName
	case key == emptyName:
		return "%25"
	case key == "." || key == "..":
		return strings.Repeat("%2E", len(key))
	case !strings.ContainsAny(key, "/%") && utf8.ValidString(key):
		return key
	}
	// A "%" is escaped only where it would be read as the start of an escape.
	key = escapeSequence.ReplaceAllString(key, "%25${1}")
	var name strings.Builder
	for len(key) > 0 {
		r, size := utf8.DecodeRuneInString(key)
		if r == '/' || r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&name, "%%%02X", key[0])
		} else {
			name.WriteString(key[:size])
		}
		key = key[size:]
	}
	return name.String()
}

// Unescape is the inverse of [Escape]. It returns false for a name that Escape
// never gives, such as "a%2Eb", so that each key has only one.
func Unescape(name string) (key string, ok bool) {
	switch {
	case name == emptyName:
		return "", true
	case strings.Contains(name, "%"):
		key = escapeSequence.ReplaceAllStringFunc(name, func(sequence string) string {
			b, _ := strconv.ParseUint(sequence[1:], 16, 8) // the pattern admits only two hex digits
			return string([]byte{byte(b)})
		})
	default:
		key = name
	}
	return key, Escape(key) == name
}
