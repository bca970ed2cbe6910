package main

import (
	"regexp"
	"slices"
	"strings"
)

var secretHeader = regexp.MustCompile(`(?i)auth|cookie|token|key|secret|pass|session`)

func (g *globals) secrets() []string {
	secrets := []string{g.token()}
	if u, err := g.endpointURL(); err == nil {
		password, _ := u.User.Password()
		secrets = append(secrets, password)
	}
	header, _ := g.header()
	for name, values := range header {
		for _, value := range values {
			if _, credentials, ok := strings.Cut(value, " "); ok && strings.HasSuffix(name, "Authorization") {
				value = credentials
			}
			if secretHeader.MatchString(name) {
				secrets = append(secrets, strings.FieldsFunc(value, func(c rune) bool { return c == ' ' || c == ';' })...)
			}
		}
	}
	return slices.DeleteFunc(secrets, func(secret string) bool { return secret == "" })
}

// redact takes credentials out of a message, in which a server may have echoed
// them. Messages are cut short, so the start of a long secret counts too.
func (g *globals) redact(message string) string {
	const telling, mark = 12, "[redacted]"
	for _, secret := range g.secrets() {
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
				b.WriteString(mark)
			}
		}
		message = b.String()
	}
	return message
}

func isLetter(text string, i int) bool {
	return 0 <= i && i < len(text) && 'a' <= text[i]|0x20 && text[i]|0x20 <= 'z'
}
