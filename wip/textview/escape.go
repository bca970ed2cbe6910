package textview

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Quote returns text as a JSON string in which no character can move the
// cursor, start an escape sequence or reorder the line.
func Quote(text string) string { return `"` + escape(text, `"\`) + `"` }

// Escape returns text, such as a failure's message, as one line that is safe
// for a terminal. It writes control characters as [Quote] does, and leaves
// quotes and backslashes alone.
func Escape(text string) string { return escape(text, "") }

// JSON returns valid JSON, compact or indented, as JSON of the same meaning
// that is safe for a terminal.
func JSON(value []byte) string {
	var b strings.Builder
	b.Grow(len(value))
	done := 0
	for i := 0; i < len(value); {
		if c := value[i]; c != '\r' && c < 0x7f {
			i++
			continue
		}
		c, size := utf8.DecodeRune(value[i:])
		if c == utf8.RuneError || drivesTerminal(c) {
			b.Write(value[done:i])
			done = i + size
			if c == utf8.RuneError {
				b.WriteRune(c)
			} else if c != '\r' { // which valid JSON has only as white space
				writeEscape(&b, c)
			}
		}
		i += size
	}
	b.Write(value[done:])
	return b.String()
}

// escape also puts a backslash before each character of special. Bytes that
// are not UTF-8 become U+FFFD.
func escape(text, special string) string {
	var b strings.Builder
	b.Grow(len(text))
	for _, c := range text {
		if drivesTerminal(c) {
			writeEscape(&b, c)
			continue
		}
		if strings.ContainsRune(special, c) {
			b.WriteByte('\\')
		}
		b.WriteRune(c)
	}
	return b.String()
}

// drivesTerminal reports whether c is a control character, a line or paragraph
// separator, or a mark that sets the direction of text.
func drivesTerminal(c rune) bool {
	return c < 0x20 || 0x7f <= c && c <= 0x9f || c == 0x061c || c == 0x200e || c == 0x200f ||
		0x2028 <= c && c <= 0x202e || 0x2066 <= c && c <= 0x2069
}

func writeEscape(b *strings.Builder, c rune) {
	if i := strings.IndexRune("\b\f\n\r\t", c); i >= 0 {
		b.WriteByte('\\')
		b.WriteByte("bfnrt"[i])
		return
	}
	fmt.Fprintf(b, `\u%04x`, c)
}
