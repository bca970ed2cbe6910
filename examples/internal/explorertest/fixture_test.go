package explorertest

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

type (
	size    string
	payment interface{ payment() }
	cash    struct{}
	card    struct {
		Number string `json:"number" doc:"As printed on the front."`
	}
	item struct {
		Name  string `json:"name"`
		Count int    `json:"count"`
	}
	order struct {
		Items   []item  `json:"items" doc:"What to deliver."`
		Size    size    `json:"size"`
		Payment payment `json:"payment"`
		Gift    bool    `json:"gift"`
	}
	options struct {
		Note  *string         `json:"note"`
		Tags  []string        `json:"tags,omitempty"`
		Item  *item           `json:"item"`
		Flag  *bool           `json:"flag"`
		Count *int64          `json:"count"`
		Ratio *float64        `json:"ratio"`
		Data  []byte          `json:"data,omitempty"`
		Extra json.RawMessage `json:"extra,omitempty"`
		Place *wip.Path       `json:"place"`
	}
	outcome struct {
		As string `json:"as"`
	}
)

func (cash) payment() {}
func (card) payment() {}

var errSoldOut = errors.New("sold out")

type shop struct{}

func (*shop) Order(args order) order    { return args }
func (*shop) Echo(args options) options { return args }

func (*shop) End(args outcome) (*item, error) {
	return nil, map[string]error{
		"failure": errSoldOut, "denial": wip.PermissionDenied("ask the owner"), "crash": errors.New("broken"),
	}[args.As]
}

func (*shop) Stock() (items []item) {
	for i := range 250 {
		items = append(items, item{fmt.Sprint("part-", i), i})
	}
	return items
}

type note struct{ Title, Body string }

func (n *note) WIPDescription(context.Context) (string, error) { return n.Title, nil }
func (n *note) Retitle(args struct{ Title string })            { n.Title = args.Title }
func (n *note) Append(args struct{ Text string }) string       { n.Body += args.Text; return n.Body }

// A crowd lists some children, and has one of every name but "nobody".
type crowd struct{ listed int }

type member struct{ name string }

func (m member) WIPDescription(context.Context) (string, error) { return "I am " + m.name, nil }

func (c *crowd) WIPChild(_ context.Context, name string) (any, error) {
	if name == "nobody" || name != strings.TrimSpace(name) {
		return nil, nil
	}
	return member{name}, nil
}

func (c *crowd) WIPChildren(context.Context) (children []tree.Child, _ error) {
	for i := range c.listed {
		name := fmt.Sprintf("n%05d", i)
		children = append(children, tree.Child{Name: name, Value: member{name}})
	}
	return children, nil
}

// The children of signs have neither an identity nor state that the Host can see.
type signs struct{ flips atomic.Int64 }

type sign struct{ all *signs }

func (s *signs) WIPChild(context.Context, string) (any, error) { return sign{s}, nil }

func (s sign) Flip() { s.all.flips.Add(1) }

func (s sign) WIPDescription(context.Context) (string, error) {
	return fmt.Sprint("flipped ", s.all.flips.Load()), nil
}

// A service has the endpoint /t/acme/wip, and its explorer outside the Host's group.
type service struct {
	host     *wiphost.Host
	notes    *registry.Interface
	note     *note
	mount    *tree.Mount
	endpoint string

	mu    sync.Mutex
	calls []string
}

func newService(t *testing.T, middleware ...echo.MiddlewareFunc) *service {
	t.Helper()
	host := wiphost.New(wiphost.MaxObjects(10_001), wiphost.Logger(slog.New(slog.DiscardHandler)))
	s := &service{host: host, note: &note{Title: "Draft"}}
	host.Mount("/shop", &shop{}, tree.Description("A corner shop."), host.Register("/", "shop", &shop{},
		registry.Doc("Takes orders.\n\nOpen day and night."),
		registry.MethodDoc("Order", "Places an order.\n\nIt ships within a day."),
		registry.ReadOnly("Echo", "Stock"), registry.Optional("End"), registry.Fails("End", "sold_out", errSoldOut),
		registry.Constant(size("small"), "SizeSmall", "Fits a letterbox."), registry.Constant(size("large"), "SizeLarge", "Needs a van."),
		registry.Union[payment](cash{}, card{})))
	s.notes = host.Register("/", "note", &note{}, registry.Mutable())
	s.mount = host.Mount("/desk/note", s.note, s.notes)
	host.Mount("/few", &crowd{listed: 2})
	host.Mount("/many", &crowd{listed: 10_000})
	host.Mount("/too-many", &crowd{listed: 10_001})

	e := echo.New()
	require.NoError(t, host.Attach(e.Group("/t/:tenant/wip", append([]echo.MiddlewareFunc{s.record}, middleware...)...)))
	explorer.Attach(e.Group("/t/:tenant/wip"))
	server := httptest.NewServer(e)
	t.Cleanup(server.Close)
	s.endpoint = server.URL + "/t/acme/wip"
	return s
}

func isCall(r *http.Request) bool { return strings.HasSuffix(r.URL.Path, "/call_operation") }

func (s *service) record(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		if r := c.Request(); isCall(r) {
			body, err := io.ReadAll(r.Body)
			if err != nil {
				return err
			}
			r.Body = io.NopCloser(bytes.NewReader(body))
			s.mu.Lock()
			s.calls = append(s.calls, string(body))
			s.mu.Unlock()
		}
		return next(c)
	}
}

// sent returns the body of each call so far.
func (s *service) sent() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]string(nil), s.calls...)
}

// arguments returns those of the latest call, exactly as they came.
func (s *service) arguments(t *testing.T) string {
	t.Helper()
	calls := s.sent()
	require.NotEmpty(t, calls)
	var call struct{ Arguments json.RawMessage }
	require.NoError(t, json.Unmarshal([]byte(calls[len(calls)-1]), &call))
	return string(call.Arguments)
}

// edit changes the note as someone else would.
func (s *service) edit(t *testing.T, title string) {
	t.Helper()
	require.NoError(t, s.host.Update(t.Context(), func(context.Context) error {
		s.note.Title = title
		return nil
	}))
}

// visit opens the explorer at a path that needs no escaping.
func (s *service) visit(t *testing.T, path string) *tab {
	t.Helper()
	p := newTab(t, s.endpoint+"/explorer#"+path)
	p.at(path)
	return p
}
