package main

import (
	"regexp"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/redact"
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

func (g *globals) redact(message string) string { return redact.Text(message, g.secrets()) }
