// Package redact keeps credentials out of messages and logs.
package redact

import "strings"

// Mark stands where a secret was.
const Mark = "[redacted]"

// Text takes secrets out of a message, in which a server may have echoed them.
// Secrets may start alike, as JWTs do, so the one that matches furthest counts.
func Text(message string, secrets []string) string {
	var b strings.Builder
	for at := 0; at < len(message); {
		longest := 0
		for _, secret := range secrets {
			longest = max(longest, shown(message, at, secret))
		}
		if longest > 0 {
			b.WriteString(Mark)
		} else {
			b.WriteByte(message[at])
		}
		at += max(longest, 1)
	}
	return b.String()
}

// shown returns how many bytes of secret the message gives away at a place.
// Messages are cut short, so the start of a long secret counts too. A short one
// counts only as a word, since it is also a piece of ordinary words.
func shown(message string, at int, secret string) int {
	const telling = 12
	n := 0
	for n < min(len(message)-at, len(secret)) && message[at+n] == secret[n] {
		n++
	}
	if n >= telling || n == len(secret) && !isLetter(message, at-1) && !isLetter(message, at+n) {
		return n
	}
	return 0
}

func isLetter(text string, i int) bool {
	return 0 <= i && i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z'
}
