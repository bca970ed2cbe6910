package mcp

import (
	"log/slog"
	"strings"
)

// An Option configures a bridge.
type Option func(*config)

type config struct {
	limit    int
	logger   *slog.Logger
	readOnly bool
	origins  []string
	secrets  []string
}

// MaxOutputBytes limits the Host's text in one tool result. The model is told how
// to get the rest. The default is 32 KiB, and the least 1 KiB.
func MaxOutputBytes(n int) Option { return func(c *config) { c.limit = max(n, 1<<10) } }

// Logger sets where the causes go that a model is not told, such as the address
// that could not be reached. The default is [slog.Default].
func Logger(logger *slog.Logger) Option { return func(c *config) { c.logger = logger } }

// ReadOnly offers no invoke, so the model can run only the operations that the
// Host marks as read-only.
func ReadOnly() Option { return func(c *config) { c.readOnly = true } }

// AllowOrigins lets [Handler] answer web pages of these origins, such as
// "https://app.example". It sends no CORS headers; those are the service's own.
func AllowOrigins(origins ...string) Option {
	return func(c *config) {
		for _, origin := range origins {
			c.origins = append(c.origins, strings.ToLower(strings.TrimRight(strings.TrimSpace(origin), "/")))
		}
	}
}

// Redact keeps credentials from the model and the log, should a failure echo
// them. Results are data, and are never altered.
func Redact(secrets ...string) Option {
	return func(c *config) { c.secrets = append(c.secrets, secrets...) }
}

func newConfig(options []Option) *config {
	c := &config{limit: 32 << 10}
	for _, option := range options {
		option(c)
	}
	return c
}

func (c *config) log() *slog.Logger {
	if c.logger != nil {
		return c.logger
	}
	return slog.Default()
}
