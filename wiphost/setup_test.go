package wiphost_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

type (
	chainFilter struct{ Next *chainFilter }
	chainFinder interface {
		Find(args struct{ Filter chainFilter })
	}
	namelessAdder interface{ Add(a, b int) int }
	pointerBell   struct{ rung int }
)

func (b *pointerBell) Ring() { b.rung++ }

func TestFiveMistakesComeBackAsOneErrorThatSaysWhereAndHow(t *testing.T) {
	host := wiphost.New()
	host.Mount("/shelf", &struct{ chainFinder }{}, host.Register("/", "finder", (*chainFinder)(nil)))
	host.Register("/", "adder", (*namelessAdder)(nil))
	host.Mount("/bell", pointerBell{}, host.Register("/", "bell", (*pointerBell)(nil)))
	host.Mount("shop", &pointerBell{})
	host.Register("/", "turnstile", (*turnstile)(nil))

	e := echo.New()
	err := host.Attach(e.Group("/wip"))
	require.Error(t, err)
	lines := strings.Split(err.Error(), "\n")
	require.Len(t, lines, 6, err)
	assert.Equal(t, "wiphost: 5 set-up mistakes:", lines[0])
	for i, want := range []string{
		`Register\("/", "finder"\): chainFinder.Find: .*Filter.Next: .*contains itself.*; register a conversion`,
		`Register\("/", "adder"\): namelessAdder.Add: .*registry.Params`,
		`Mount\("/bell"\): .*Ring has a pointer receiver; pass a pointer`,
		`Mount\("shop"\): .*must start with "/"; use one such as`,
		`Register\("/", "turnstile"\): turnstile.Turn: .*add host.Use\(middleware.Validate\(\)\)`,
	} {
		assert.Regexp(t, `^  setup_test.go:\d+: `+want, lines[i+1])
	}
	assert.Empty(t, e.Routes())

	_, again := host.Handler()
	assert.EqualError(t, again, err.Error())
	_, again = host.As(nil)
	assert.EqualError(t, again, err.Error())
}

func TestEachSetUpMistakeIsReportedOnce(t *testing.T) {
	for want, setUp := range map[string]func(host *wiphost.Host){
		"neither a mount nor a plain parent": func(h *wiphost.Host) { h.Register("/nowhere", "bell", (*pointerBell)(nil)) },
		"it collides with": func(h *wiphost.Host) {
			h.Register("/repos/*", "bell", (*pointerBell)(nil))
			h.Register(registry.Self, "bell", (*pointerBell)(nil))
		},
		"the value is nil": func(h *wiphost.Host) { h.Mount("/s", nil, h.Register("/s", "bell", (*pointerBell)(nil))) },
		"cannot be exposed": func(h *wiphost.Host) {
			h.Register("/s", "bell", (*pointerBell)(nil))
			h.Expose("/s", pointerBell{})
		},
		"reading rules: first, then second": func(h *wiphost.Host) {
			h.Use(wiphost.Middleware{Err: fmt.Errorf("reading rules: %w, then %w", errors.New("first"), errors.New("second"))})
		},
	} {
		host := wiphost.New()
		setUp(host)
		_, err := host.Handler()
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "\n")
	}
}

func TestOptionsThatCannotWorkAreSetUpMistakes(t *testing.T) {
	fromEcho := wiphost.Caller(func(echo.Context) string { return "" })
	for want, options := range map[string][]wiphost.Option{
		"must be more than zero":    {wiphost.Timeout(0)},
		"MaxNesting must be":        {wiphost.MaxNesting(1)},
		"use wiphost.RequestCaller": {fromEcho},
		"keep one":                  {fromEcho, wiphost.RequestCaller(func(*http.Request) string { return "" })},
	} {
		_, err := wiphost.New(options...).Handler()
		assert.ErrorContains(t, err, want)
	}
}

func TestOnceTheHostServesAMistakeIsTheHandlesAndIsLogged(t *testing.T) {
	var log logtest.Log
	host := stuntHost(stuntReturning(1, nil), log.Option())
	site := serveOnEcho(t, host)
	require.ErrorContains(t, host.Register("/", "turnstile", (*turnstile)(nil)).Err(), "middleware.Validate")
	assert.Regexp(t, `setup_test.go:\d+: Register`, log.String())
	assert.Equal(t, http.StatusOK, site.perform("write", nil).status)

	host.Use(middleware.Validate())
	assert.NoError(t, host.Register("/", "turnstile", (*turnstile)(nil)).Err())
}

func TestAMistakeMadeWhileTheSetUpIsCheckedIsNotLost(t *testing.T) {
	host := stuntHost(nil)
	host.Use(wiphost.Middleware{Operation: func(op wiphost.Operation) (wiphost.Rules, error) {
		if op.Name == "write" {
			host.Mount("late", &pointerBell{})
		}
		return wiphost.Rules{}, nil
	}})
	_, err := host.Handler()
	assert.ErrorContains(t, err, `Mount("late")`)
}
