package main

import (
	"encoding/base64"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"
)

var bearerPrefix = regexp.MustCompile(`(?i)^(authorization:\s*)?(bearer(\s+|$))?`)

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
