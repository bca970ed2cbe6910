package wiptest_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

type Role string

const editor, viewer Role = "editor", "viewer"

type AddArgs struct {
	By int `json:"by" doc:"How much to add."`
}

type visits struct{ n int }

func (v *visits) Value() int           { return v.n }
func (v *visits) Add(args AddArgs) int { v.n += args.By; return v.n }
func (v *visits) Reset()               { v.n = 0 }
func (v *visits) Who(ctx context.Context) string {
	role, _ := tree.Caller[Role](ctx)
	return string(role)
}

func newHost() *wiphost.Host {
	host := wiphost.New(wiphost.RequestCaller(func(r *http.Request) Role { return Role(r.Header.Get("X-Role")) }))
	counter := host.Register("/", "counter", &visits{}, registry.ReadOnly("Value", "Who"))
	host.Mount("/visits", &visits{}, counter)
	others := middleware.Unless(func(role Role) bool { return role == editor })
	host.Use(middleware.ReadOnly(others), middleware.HideOperations(others, counter, "reset"))
	return host
}

func TestOnlyEditorsAdd(t *testing.T) {
	host := newHost()
	wiptest.Do(t, host, editor, "/visits", "add", AddArgs{By: 2})
	wiptest.Refused(t, host, viewer, "/visits", "add", `{"by": 1}`, wip.CodePermissionDenied)
	assert.Equal(t, 2, wiptest.Call[int](t, host, viewer, "/visits", "value", nil))
}

func TestTheHostKeepsTheProtocol(t *testing.T) {
	wiptest.Check(t, newHost(), editor)
	wiptest.Check(t, newHost(), viewer)

	e := echo.New()
	require.NoError(t, newHost().Attach(e.Group("/wip")))
	wiptest.CheckHandler(t, e, "/wip", http.Header{"X-Role": {"editor"}})
}

func TestTheAPIIsAsReviewed(t *testing.T) {
	wiptest.Signatures(t, newHost(), editor, "testdata/editor.wip")
	wiptest.Signatures(t, newHost(), viewer, "testdata/viewer.wip")
}

func Example() {
	var t testing.TB = &recorder{} // in a test, its *testing.T
	host := newHost()
	fmt.Println(wiptest.Call[int](t, host, editor, "/visits", "add", AddArgs{By: 2}))
	fmt.Println(wiptest.Call[string](t, host, viewer, "/visits", "who", nil))
	// Output:
	// 2
	// viewer
}
