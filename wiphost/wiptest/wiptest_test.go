package wiptest_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

// A recorder keeps the complaints that would have failed a test.
type recorder struct {
	testing.TB
	complaints []string
}

func (*recorder) Helper()                  {}
func (*recorder) Name() string             { return "" }
func (*recorder) Logf(string, ...any)      {}
func (*recorder) Context() context.Context { return context.Background() }
func (r *recorder) Errorf(format string, args ...any) {
	r.complaints = append(r.complaints, fmt.Sprintf(format, args...))
}
func (r *recorder) Fatalf(format string, args ...any) { r.Errorf(format, args...); runtime.Goexit() }

func complaintsOf(test func(testing.TB)) string {
	var r recorder
	var done sync.WaitGroup
	done.Go(func() { test(&r) })
	done.Wait()
	return strings.Join(r.complaints, "\n")
}

// forgetful lists children that it cannot find, and has one that is not listed.
type forgetful struct{}

func (forgetful) WIPChildren(context.Context) ([]tree.Child, error) {
	return []tree.Child{{Name: "lost", Value: &visits{}}}, nil
}

func (forgetful) WIPChild(_ context.Context, name string) (any, error) {
	if name == "unlisted" {
		return nil, errors.New("the disk is gone")
	}
	return nil, nil
}

func TestWhatIsWrongFailsTheTest(t *testing.T) {
	mistaken := wiphost.New()
	mistaken.Mount("no slash", &visits{})
	broken := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)))
	broken.Mount("/box", forgetful{})
	handler, err := newHost().Handler()
	require.NoError(t, err)
	for want, test := range map[string]func(testing.TB){
		`set-up has mistakes(?s).*no slash`:           func(t testing.TB) { wiptest.Do(t, mistaken, nil, "/", "value", nil) },
		`add on /visits as viewer: permission_denied`: func(t testing.TB) { wiptest.Call[int](t, newHost(), viewer, "/visits", "add", AddArgs{}) },
		`as <nil>: not_found`:                         func(t testing.TB) { wiptest.Do(t, newHost(), nil, "/shed", "value", nil) },
		`does not fit`:                                func(t testing.TB) { wiptest.Call[bool](t, newHost(), editor, "/visits", "value", nil) },
		`want not_found, got success`:                 func(t testing.TB) { wiptest.Refused(t, newHost(), editor, "/visits", "reset", nil, wip.CodeNotFound) },
		`want not_found, got operation_not_found`:     func(t testing.TB) { wiptest.Refused(t, newHost(), viewer, "/visits", "reset", nil, wip.CodeNotFound) },
		`(?s)/box/unlisted: .*internal.*/box/lost: its parent lists it`: func(t testing.TB) {
			wiptest.Check(t, broken, nil, "/box/unlisted")
		},
		`could not be finished: /shed: not_found`: func(t testing.TB) { wiptest.Check(t, newHost(), editor, "/shed") },
		`breach: http: .*a query string`: func(t testing.TB) {
			wiptest.CheckHandler(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r.URL.RawQuery = ""
				handler.ServeHTTP(w, r)
			}), "", nil)
		},
	} {
		assert.Regexp(t, want, complaintsOf(test))
	}
}

func TestSignaturesAreWrittenOnlyOnRequest(t *testing.T) {
	file := filepath.Join(t.TempDir(), "testdata", "api.wip")
	as := func(role Role) string {
		return complaintsOf(func(t testing.TB) { wiptest.Signatures(t, newHost(), role, file) })
	}
	t.Setenv("WIPTEST_UPDATE", "0")
	assert.Contains(t, as(viewer), "WIPTEST_UPDATE=1")
	assert.NoFileExists(t, file)

	t.Setenv("WIPTEST_UPDATE", "1")
	assert.Empty(t, as(viewer))
	t.Setenv("WIPTEST_UPDATE", "")
	assert.Empty(t, as(viewer))
	assert.Contains(t, as(editor), "+  operation reset() -> unit;")

	golden, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(string(golden), "\n", "\r\n")), 0o600))
	assert.Empty(t, as(viewer))
}

func TestSignaturesSpellOutARepeatedInterfaceOnce(t *testing.T) {
	host := wiphost.New()
	own := host.Register(registry.Self, "counter", &visits{}, registry.Omit("Add", "Reset", "Who"))
	host.Mount("/b", &visits{}, own)
	host.Mount("/a", &visits{}, own)
	file := filepath.Join(t.TempDir(), "api.wip")
	t.Setenv("WIPTEST_UPDATE", "1")
	wiptest.Signatures(t, host, nil, file)
	golden, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, "interface \"/a::counter\" {\n  operation value() -> integer;\n}\n\n// /b::counter is like /a::counter\n", string(golden))
}
