//go:build !race

package wiphost_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type indexCard struct {
	ID    int      `json:"id"`
	Title string   `json:"title" validate:"min=1,max=200"`
	Tags  []string `json:"tags"`
}

func (c *indexCard) Number() int { return c.ID }

type cardStack struct {
	Cards []indexCard `json:"cards" validate:"dive"`
}

type cardFile struct {
	Cards map[string]*indexCard `wip:"children"`
	stack *cardStack
}

func (*cardFile) Add(card indexCard) indexCard { return card }
func (*cardFile) Load(stack cardStack) int     { return len(stack.Cards) }
func (f *cardFile) List() *cardStack           { return f.stack }

// A statusWriter keeps the status, and allocates nothing once it has been used.
type statusWriter struct {
	header http.Header
	status int
}

func (w *statusWriter) Header() http.Header         { return w.header }
func (w *statusWriter) WriteHeader(status int)      { w.status = status }
func (w *statusWriter) Write(b []byte) (int, error) { return len(b), nil }

func TestARequestAllocatesNoMoreThanItsBudget(t *testing.T) {
	file := &cardFile{Cards: map[string]*indexCard{}, stack: new(cardStack)}
	for i := range 1000 {
		card := indexCard{i, fmt.Sprint("Renew the plan ", i), []string{"home", "urgent", "money"}}
		file.Cards[strconv.Itoa(i)], file.stack.Cards = &card, append(file.stack.Cards, card)
	}
	host, e := wiphost.New(), echo.New()
	host.Mount("/file", file, host.Register("/", "file", file, registry.ReadOnly("List")),
		tree.For[*indexCard](host.Register("/", "card", (*indexCard)(nil), registry.ReadOnly("Number"))))
	host.Use(middleware.Validate())
	require.NoError(t, host.Attach(e.Group("")))
	call := func(path wip.Path, iface, operation string, arguments any) wire.Request {
		text, err := codec.Marshal(arguments)
		require.NoError(t, err)
		return wire.Request{Call: wip.Call{Path: path, Interface: wip.Reference{Scope: "/", Name: iface}, Operation: operation, Arguments: text}}
	}
	view, err := host.As(nil)
	require.NoError(t, err)
	seen, err := view.Observe(t.Context(), "/file/7", 0)
	require.NoError(t, err)
	onChild := call("/file/7", "card", "number", struct{}{})
	onChild.Validator = seen.Object.Validator

	for name, c := range map[string]struct {
		route   wip.Route
		request wire.Request
		most    int
	}{
		"a small call":          {wip.RouteCallOperation, call("/file", "file", "add", file.Cards["7"]), 10},
		"1,000 records out":     {wip.RouteCallOperation, call("/file", "file", "list", struct{}{}), 4},
		"1,000 records in":      {wip.RouteCallOperation, call("/file", "file", "load", file.stack), 5100},
		"a call on a child":     {wip.RouteCallOperation, onChild, 6},
		"observe":               {wip.RouteObserve, wire.Request{Call: wip.Call{Path: "/file"}}, 4},
		"observe 1,000 Objects": {wip.RouteObserve, wire.Request{Call: wip.Call{Path: "/file"}, Depth: 1}, 32},
		"fetch_interface":       {wip.RouteFetchInterface, wire.Request{Call: wip.Call{Interface: onChild.Interface}}, 2},
	} {
		text, body := c.request.Append(nil, c.route), new(bytes.Reader)
		w, r := &statusWriter{header: http.Header{}}, httptest.NewRequest(http.MethodPost, wire.Suffix(c.route), io.NopCloser(body))
		r.Header.Set("Content-Type", "application/json")
		allocations := testing.AllocsPerRun(50, func() {
			body.Reset(text)
			e.ServeHTTP(w, r)
		})
		assert.Equal(t, http.StatusOK, w.status, name)
		assert.LessOrEqual(t, int(allocations), c.most, name)
	}
}
