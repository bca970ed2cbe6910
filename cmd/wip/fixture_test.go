package main

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// terminalAttack has one character of each sort that drives a terminal.
const terminalAttack = "\x1b[2J\a\r\n\x7f\u009b\u202e"

type teaSize string

type teaOrder struct {
	Title  string          `json:"title" doc:"What to call it."`
	Count  *int            `json:"count"`
	Hot    *bool           `json:"hot"`
	Size   *teaSize        `json:"size"`
	Tags   []string        `json:"tags,omitempty"`
	Lots   []int           `json:"lots,omitempty"`
	Beside *wip.Path       `json:"beside"`
	Photo  []byte          `json:"photo,omitempty"`
	Extra  *jsontext.Value `json:"extra"`
}

type teaShop struct {
	shelf map[string]*tea
	runs  atomic.Int64
}

func (s *teaShop) WIPChild(_ context.Context, name string) (any, error) { return s.shelf[name], nil }

func (s *teaShop) WIPChildren(context.Context) (children []tree.Child, _ error) {
	for _, name := range slices.Sorted(maps.Keys(s.shelf)) {
		children = append(children, tree.Child{Name: name, Value: s.shelf[name]})
	}
	return children, nil
}

var errSoldOut = errors.New("sold out")

func (s *teaShop) Order(order teaOrder) teaOrder { s.runs.Add(1); return order }
func (s *teaShop) Buy() (int, error)             { return 0, errSoldOut }
func (s *teaShop) Story() string                 { return strings.Repeat("緑茶 is green tea.\n", 1<<19) }
func (s *teaShop) Sip() (int, error)             { return 1, nil }
func (s *teaShop) Crash() error                  { return errors.New("the kettle broke") }
func (s *teaShop) Refuse() error                 { return wip.PermissionDenied("no%swip: fine", terminalAttack) }

type tea struct{ about string }

func (t *tea) About() string                                  { return t.about }
func (t *tea) WIPDescription(context.Context) (string, error) { return t.about, nil }

func newTeaShop() *teaShop {
	return &teaShop{shelf: map[string]*tea{"green": {"Sencha"}, "grey": {"Earl Grey"}}}
}

// teaHandler serves the shop at /shop, and at /both a tea with two Interfaces
// that declare the same operation.
func teaHandler(t testing.TB, shop *teaShop) http.Handler {
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)), wiphost.MaxObjects(20000))
	leaf := host.Register("/", "tea", &tea{}, registry.ReadOnly("About"))
	twin := host.Register("/", "twin", &tea{}, registry.MethodDoc("About", "Tells"+terminalAttack))
	counter := host.Register("/shop", "shop", shop, registry.Enum[teaSize]("small", "large"),
		registry.Fails("Buy", "sold_out", errSoldOut), registry.Fails("Sip", "sold_out", errSoldOut))
	host.Mount("/shop", shop, counter, tree.For[*tea](leaf))
	host.Mount("/both", &tea{"Two ways"}, leaf, twin)
	handler, err := host.Handler()
	require.NoError(t, err)
	return handler
}

// A terminal is the environment that commands are typed in.
type terminal struct {
	env   map[string]string
	stdin string
}

func terminalAt(t testing.TB, handler http.Handler) terminal {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return terminal{env: map[string]string{"WIP_ENDPOINT": server.URL + "/wip", "WIP_CACHE_DIR": t.TempDir()}}
}

type screen struct {
	status         int
	stdout, stderr string
}

func (term terminal) wip(args ...string) screen { return term.wipUntil(context.Background(), args...) }

func (term terminal) wipUntil(ctx context.Context, args ...string) screen {
	var stdout, stderr strings.Builder
	status := run(ctx, args, process{strings.NewReader(term.stdin), &stdout, &stderr, func(name string) string { return term.env[name] }})
	return screen{status, stdout.String(), stderr.String()}
}

// onRoute hands one route's requests to another handler.
func onRoute(route wip.Route, special http.HandlerFunc, rest http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, string(route)) {
			special(w, r)
		} else {
			rest.ServeHTTP(w, r)
		}
	})
}
