package wiphost

import (
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/registry"
)

// An Option configures a Host.
type Option func(*config)

type config struct {
	maxBody    int
	maxNesting int
	maxObjects int
	maxMemory  int
	timeout    time.Duration
	hosts      []string

	logger    *slog.Logger
	reveal    bool
	mapErrors []func(error) error

	echoCaller    func(echo.Context) any
	requestCaller func(*http.Request) any

	secret   []byte
	declared []registry.Option
}

var defaults = config{maxBody: 4 << 20, maxNesting: 64, maxObjects: 10_000, maxMemory: 512 << 20, timeout: 30 * time.Second}

func (c *config) check() error {
	var errs []error
	if c.maxBody <= 0 || c.maxObjects <= 0 || c.timeout <= 0 {
		errs = append(errs, errors.New("MaxBody, MaxObjects and Timeout must be more than zero; leave one out for its default"))
	}
	if c.maxMemory < 1<<20 {
		errs = append(errs, errors.New("MaxMemory is in bytes, and must be at least 1 MiB; leave it out for its default"))
	}
	if c.maxNesting < 3 || c.maxNesting > 5000 {
		errs = append(errs, errors.New("MaxNesting must be from 3, which a call's envelope needs, to 5000"))
	}
	if c.echoCaller != nil && c.requestCaller != nil {
		errs = append(errs, errors.New("both Caller and RequestCaller say who the caller is; keep one"))
	}
	return errors.Join(errs...)
}

func (c *config) log() *slog.Logger {
	if c.logger != nil {
		return c.logger
	}
	return slog.Default()
}

// MaxBody limits a request's body. The default is 4 MiB.
func MaxBody(bytes int) Option { return func(c *config) { c.maxBody = bytes } }

// MaxNesting limits how deep a request's JSON is nested, its envelope included,
// and how many levels an observation has. The default is 64.
func MaxNesting(levels int) Option { return func(c *config) { c.maxNesting = levels } }

// MaxObjects limits the Objects in one observation. The default is 10,000.
func MaxObjects(n int) Option { return func(c *config) { c.maxObjects = n } }

// MaxMemory bounds the memory of all HTTP requests in flight, as far as the Host
// can estimate it. Large requests wait for their share, and past the limit requests
// are refused. The default is 512 MiB.
func MaxMemory(bytes int) Option { return func(c *config) { c.maxMemory = bytes } }

// Timeout ends a request's context after d. The default is 30 seconds.
func Timeout(d time.Duration) Option { return func(c *config) { c.timeout = d } }

// AllowHosts lets browsers reach a loopback socket under these host names, as
// they do through a reverse proxy on the same machine. Any other name that is
// not loopback gets 403 there, which stops DNS rebinding.
func AllowHosts(names ...string) Option {
	return func(c *config) {
		for _, name := range names {
			c.hosts = append(slices.Clip(c.hosts), wire.Hostname(name))
		}
	}
}

// Logger sets where errors that callers must not see go. The default is [slog.Default].
func Logger(logger *slog.Logger) Option { return func(c *config) { c.logger = logger } }

// RevealErrors sends the text of undeclared errors to callers. It is for development.
func RevealErrors() Option { return func(c *config) { c.reveal = true } }

// MapErrors turns errors of code that cannot be edited into refusals. Fn
// returns a refusal, such as [wip.NotFound], or nil to leave the error as it is.
// Map only errors that mean that nothing was changed.
func MapErrors(fn func(error) error) Option {
	return func(c *config) { c.mapErrors = append(slices.Clip(c.mapErrors), fn) }
}

// Caller says who sent a request, from what the service's own Echo middleware
// has found. Policies and methods get it from [tree.Caller].
func Caller[C any](fn func(echo.Context) C) Option {
	return func(c *config) { c.echoCaller = func(ctx echo.Context) any { return fn(ctx) } }
}

// RequestCaller is [Caller] for any router.
func RequestCaller[C any](fn func(*http.Request) C) Option {
	return func(c *config) { c.requestCaller = func(r *http.Request) any { return fn(r) } }
}

// Secret keys the hashes that are made of the identities and versions which the
// application gives. Without it, a caller can confirm a guess at one. Replicas
// need the same Secret.
func Secret(key []byte) Option { return func(c *config) { c.secret = slices.Clone(key) } }

// Declare applies options to every Interface: enums, unions, conversions, and
// anything inside [registry.For], such as what wip gen writes.
func Declare(options ...registry.Option) Option {
	return func(c *config) { c.declared = append(slices.Clip(c.declared), options...) }
}
