package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

type urn struct{ Cups int }

func (u *urn) Pour() int { return u.Cups }

func urnTerminal(t *testing.T, opts ...registry.Option) terminal {
	host := wiphost.New()
	host.Mount("/hall/urn", &urn{}, host.Register("/hall", "urn", &urn{}, opts...))
	handler, err := host.Handler()
	require.NoError(t, err)
	return terminalAt(t, handler)
}

func TestClientIsWrittenAndThenChecked(t *testing.T) {
	for lang, main := range map[string]string{"go": "wip_client.go", "ts": "index.ts"} {
		out := filepath.Join(t.TempDir(), "api")
		expect := func(term terminal, status int, report string, args ...string) {
			t.Helper()
			got := term.wip(append([]string{"client", "--lang", lang, "--out", out}, args...)...)
			assert.Equal(t, status, got.status, got.stderr)
			assert.Regexp(t, report, got.stderr)
		}
		term := urnTerminal(t)
		expect(term, exitFailed, `has no whole client`, "/hall/urn", "--check")
		assert.NoDirExists(t, out)
		expect(term, exitDone, `^$`, "/hall/urn")
		written, err := os.ReadFile(filepath.Join(out, main))
		require.NoError(t, err)
		assert.Contains(t, string(written), "UrnClient")

		expect(term, exitDone, `^$`, "/hall::urn", "hall/urn/", "--check")
		expect(urnTerminal(t, registry.MethodDoc("Pour", "Fills a cup.")), exitFailed, `does not break the client: .*`+main, "/hall/urn", "--check")
		expect(urnTerminal(t, registry.Rename("Pour", "fill")), exitFailed, `breaks the client: .*\n  /hall::urn#pour is gone\n`, "/hall/urn", "--check")
	}
}

func TestClientNamesAMistakeAndWritesNothing(t *testing.T) {
	term, out := urnTerminal(t), filepath.Join(t.TempDir(), "api")
	for _, row := range []struct {
		args   []string
		status int
		report string
	}{
		{[]string{"--lang", "go", "/hall/urn"}, exitUsage, "--out"},
		{[]string{"--lang", "rust", "--out", out, "/hall/urn"}, exitUsage, "go or ts"},
		{[]string{"--lang", "go", "--out", out, "/hall::urn#pour"}, exitUsage, "name /hall::urn alone"},
		{[]string{"--lang", "go", "--out", out, "/hall/urn", "/hall/pot"}, exitFailed, "/hall/pot"},
		{[]string{"--lang", "go", "--out", out, "/hall::pot"}, exitFailed, "/hall::pot"},
		{[]string{"--lang", "go", "--out", out, "/hall"}, exitFailed, "/hall has no Interface"},
	} {
		got := term.wip(append([]string{"client"}, row.args...)...)
		assert.Equal(t, row.status, got.status, got.stderr)
		assert.Contains(t, got.stderr, row.report)
		assert.NoDirExists(t, out)
	}
}
