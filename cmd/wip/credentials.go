package main

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

var (
	bearerPrefix = regexp.MustCompile(`(?i)^(authorization:\s*)?(bearer(\s+|$))?`)
	secretHeader = regexp.MustCompile(`(?i)auth|cookie|token|key|secret|pass|session`)
)

// header returns the headers of every request, credentials included. For
// Authorization, -H comes before a password in the endpoint, and that before
// WIP_TOKEN. No error here repeats a value.
func (g *globals) header() (http.Header, error) {
	header, err := g.typedHeader()
	if err != nil || header.Get("Authorization") != "" {
		return header, err
	}
	u, err := g.endpointURL()
	if err != nil {
		return nil, err
	}
	if u.User != nil {
		password, _ := u.User.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(u.User.Username()+":"+password)))
	} else if token := g.token(); strings.ContainsFunc(token, func(c rune) bool { return c <= ' ' || c == 0x7f }) {
		return nil, usagef("WIP_TOKEN has a space or a line break inside it; for another scheme than Bearer, use -H 'Authorization: ...'")
	} else if token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	return header, nil
}

func (g *globals) token() string {
	return unwrap(bearerPrefix.ReplaceAllString(unwrap(g.getenv("WIP_TOKEN")), ""))
}

func (g *globals) typedHeader() (http.Header, error) {
	header := http.Header{}
	for _, line := range g.headerFlags {
		name, value, _ := strings.Cut(line, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		switch {
		case !httpguts.ValidHeaderFieldName(name) || value == "":
			return nil, usagef("-H takes a name, a colon and a value in one argument, as in -H 'X-Tenant: acme'")
		case !httpguts.ValidHeaderFieldValue(value):
			return nil, usagef("header %s has a line break or a control character in its value", name)
		case !slices.Contains(header.Values(name), value): // to complete, cobra parses flags twice
			header.Add(name, value)
		}
	}
	return header, nil
}

// checkHeaderFlags goes before any complaint about arguments, because those of a
// header typed without quotes are the rest of its value.
func (g *globals) checkHeaderFlags() error {
	_, err := g.typedHeader()
	return err
}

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
