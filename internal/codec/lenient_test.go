package codec_test

import (
	"log/slog"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

type (
	legacyUser struct {
		Name, Password string
		Boss           *legacyUser
		OnLogin        func() `json:"on_login"`
	}
	legacyLogin struct{ Name, Password string }
	legacy      struct{}
)

func (legacy) Add(a, b int) (int, bool)             { return a + b, true }
func (legacy) Each(func())                          {}
func (legacy) Every(func())                         {}
func (legacy) Me() legacyUser                       { return legacyUser{Name: "al", Password: "p", Boss: &legacyUser{}} }
func (legacy) Swap(all []legacyLogin) []legacyLogin { return all }

func TestLenientPublishesWhatItCanAndLogsTheRest(t *testing.T) {
	s := servetest.With(registry.Lenient()).Serve(t, legacy{})
	assert.Equal(t, []string{"add", "me", "swap"}, s.Operations())
	assert.Equal(t, `{"result1":3,"result2":true}`, s.Result("add", `{"arg1":1,"arg2":2}`))
	assert.Equal(t, `{"name":"al"}`, s.Result("me", `{}`))
	assert.Equal(t, `[{"name":"al"}]`, s.Result("swap", `{"arg1":[{"name":"al","password":"p"}]}`), "a credential may go in, and never comes out")
	for _, entry := range []string{
		`legacy.Each .*a func cannot`, `legacy.Every .*a func cannot`, `legacyUser.Password .*credential`,
		`legacyUser.Boss .*leads back`, `legacyUser.OnLogin .*a func cannot`,
	} {
		assert.Regexp(t, entry, s.Log.String())
	}
	assert.Contains(t, servetest.With(registry.Lenient(), registry.Omit("Typo")).Mistakes(t, legacy{}), `no method "Typo"`)
}

type (
	guardedPool struct {
		mu    sync.Mutex
		Size  int
		Tasks map[string]*Task
	}
	guardedCounts struct {
		sync.Mutex
		N int
	}
)

func (p *guardedPool) Len() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.Size
}

func TestLenientNeverReadsWhatGuardsItself(t *testing.T) {
	lenient := servetest.Setup{Expose: true, Options: []registry.Option{registry.Lenient(), registry.Updatable()}}
	s := lenient.Serve(t, &guardedPool{Tasks: map[string]*Task{"a": {}}})
	assert.Equal(t, []string{"len"}, s.Operations())
	assert.Regexp(t, `guardedPool.get .*guards itself`, s.Log.String())
	observed, err := s.Host.Observe(t.Context(), servetest.Path, 1)
	assert.NoError(t, err)
	assert.Empty(t, observed.Children)

	host := wiphost.New(wiphost.Logger(slog.New(slog.NewTextHandler(&s.Log, nil))))
	assert.NoError(t, host.Expose("/counts", &guardedCounts{}, registry.Lenient()).Err())
	assert.Contains(t, s.Log.String(), "guardedCounts.get", "also when nothing at all is left")

	type service struct {
		Name   string
		Counts *guardedCounts
	}
	s = lenient.Serve(t, &service{Name: "a", Counts: &guardedCounts{}})
	assert.Equal(t, `{"name":"a"}`, s.Result("get", `{}`))
	assert.Equal(t, "(name?: string) unit", s.Signature("update"))
	assert.Regexp(t, `service.Counts .*guards itself`, s.Log.String())
}
