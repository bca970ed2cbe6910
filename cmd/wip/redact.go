package main

import (
	"context"
	"errors"
	"log/slog"
	"regexp"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/redact"
	"github.com/wipgo/wipgo/wip"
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

// redactErrors is a [slog.HandlerOptions.ReplaceAttr].
func (g *globals) redactErrors(_ []string, a slog.Attr) slog.Attr {
	if err, ok := a.Value.Any().(error); ok {
		return slog.String(a.Key, g.redact(err.Error()))
	}
	return a
}

// A discreetHost takes credentials out of a Host's failures.
type discreetHost struct {
	wip.Host
	*globals
}

func (h discreetHost) censor(err error) error {
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		failure.Message = h.redact(failure.Message)
	}
	return err
}

func (h discreetHost) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	seen, err := h.Host.Observe(ctx, path, depth)
	return seen, h.censor(err)
}

func (h discreetHost) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	iface, err := h.Host.FetchInterface(ctx, ref)
	return iface, h.censor(err)
}

func (h discreetHost) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	result, err := h.Host.CallOperation(ctx, call)
	return result, h.censor(err)
}
