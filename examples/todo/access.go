package main

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/labstack/echo/v4"
	echomiddleware "github.com/labstack/echo/v4/middleware"

	"github.com/wipgo/wipgo/middleware"
)

// A role is all that the service knows of a caller.
type role string

const (
	editor role = "editor"
	viewer role = "viewer"
)

// LogValue puts the role in the request log.
func (r role) LogValue() slog.Value { return slog.StringValue(string(r)) }

// isViewer holds for everyone who is not known to be an editor.
var isViewer = middleware.Unless(func(r role) bool { return r == editor })

const roleKey = "role"

func roleOf(c echo.Context) role {
	r, _ := c.Get(roleKey).(role)
	return r
}

// variable names the environment variable that holds the role's token.
func (r role) variable() string { return "TODO_" + strings.ToUpper(string(r)) + "_TOKEN" }

// tokens has the bearer token of each role that has one.
type tokens map[role]string

func readTokens(getenv func(string) string) (tokens, error) {
	t := tokens{}
	for _, r := range []role{editor, viewer} {
		value := getenv(r.variable())
		if value == "" {
			continue
		}
		token := strings.TrimSpace(value) // a secret that comes from a file often ends in a newline
		unprintable := strings.ContainsFunc(token, func(c rune) bool { return c < ' ' || c > '~' })
		if token == "" || unprintable {
			return nil, fmt.Errorf("%s must be one line of printable ASCII, and not blank", r.variable())
		}
		if isQuoted(token) {
			return nil, fmt.Errorf("%s has quotes around it, which callers would have to send; remove them", r.variable())
		}
		t[r] = token
	}
	if t[editor] != "" && t[editor] == t[viewer] {
		return nil, errors.New("TODO_EDITOR_TOKEN and TODO_VIEWER_TOKEN are equal, so viewers could edit; make them differ")
	}
	return t, nil
}

// isQuoted reports whether a setting has kept the quotes that it had in a file of variables.
func isQuoted(text string) bool {
	return len(text) > 1 && text[0] == text[len(text)-1] && (text[0] == '"' || text[0] == '\'')
}

// authenticate returns the Echo middleware that gives each request its role.
func (t tokens) authenticate() echo.MiddlewareFunc {
	if len(t) == 0 {
		return everyoneEdits
	}
	return echomiddleware.KeyAuthWithConfig(echomiddleware.KeyAuthConfig{
		Validator: func(sent string, c echo.Context) (bool, error) {
			for r, token := range t {
				if sameSecret(strings.TrimSpace(sent), token) {
					c.Set(roleKey, r)
					return true, nil
				}
			}
			return false, nil
		},
		ErrorHandler: func(_ error, c echo.Context) error { // Echo would answer a missing token with 400
			c.Response().Header().Set(echo.HeaderWWWAuthenticate, "Bearer")
			return echo.ErrUnauthorized
		},
	})
}

func everyoneEdits(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		c.Set(roleKey, editor)
		return next(c)
	}
}

// sameSecret compares digests, so that its time does not depend on the lengths agreeing.
func sameSecret(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
