// Package redact keeps credentials out of messages and logs.
package redact

import (
	"slices"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// Text takes secrets out of a message, in which a server may have echoed
// them. Messages are cut short, so the start of a long secret counts too. No
// secret may be empty.
func Text(message string, secrets []string) string {
	const telling = 12
	for _, secret := range slices.SortedFunc(slices.Values(secrets), longestFirst) {
		start := secret[:min(len(secret), telling)]
		var b strings.Builder
		for {
			before, _, found := strings.Cut(message, start)
			if b.WriteString(before); !found {
				break
			}
			rest, n := message[len(before):], len(start)
			for n < min(len(rest), len(secret)) && rest[n] == secret[n] {
				n++
			}
			// A short secret is also a piece of ordinary words.
			if message = rest[n:]; len(secret) < telling && (isLetter(before, len(before)-1) || isLetter(message, 0)) {
				b.WriteString(start)
			} else {
				b.WriteString(Mark)
			}
		}
		message = b.String()
	}
	return message
}

func longestFirst(a, b string) int { return len(b) - len(a) }

func isLetter(text string, i int) bool {
	return 0 <= i && i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z'
}
