package explorertest

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path"
	"sync"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

// A service has the endpoint /t/acme/wip, and its explorer outside the Host's group.
type service struct {
	t        *testing.T
	host     *wiphost.Host
	endpoint string

	note      *note
	noteMount *tree.Mount
	notes     *registry.Interface
	blog      *blog
	file      *file

	mu        sync.Mutex
	requests  []request
	intercept func(request, echo.Context) (handled bool, err error)
}

// A request is what the tests want to know of one that reached the service.
type request struct {
	Route     string
	Body      string
	Path      string // of the Object that is observed or called
	Operation string
	Arguments json.RawMessage
}

var quiet = wiphost.Logger(slog.New(slog.DiscardHandler))

// newService serves a Host that has a blog of seven articles, among much else.
func newService(t *testing.T, outer ...echo.MiddlewareFunc) *service {
	t.Helper()
	needChromium(t)
	host := wiphost.New(wiphost.MaxObjects(10_001), quiet)
	s := &service{t: t, host: host, note: &note{Title: "Draft"}, blog: &blog{}, file: &file{content: []byte("one\r\ntwo\r\n")}}
	for _, title := range []string{"Apples", "Beans", "Cherries", "Dates", "Apple pie", "Figs", "Grapes"} {
		s.blog.Add(struct{ Title string }{title})
	}
	s.mountAll()

	e := echo.New()
	require.NoError(t, host.Attach(e.Group("/t/:tenant/wip", append([]echo.MiddlewareFunc{s.record}, outer...)...)))
	explorer.Attach(e.Group("/t/:tenant/wip"))
	s.endpoint = serve(t, e) + "/t/acme/wip"
	return s
}

func (s *service) mountAll() {
	host := s.host
	host.Mount("/shop", &shop{}, tree.Description("A corner shop."), host.Register("/", "shop", &shop{},
		registry.Doc("Takes orders.\n\nOpen day and night."),
		registry.MethodDoc("Order", "Places an order.\n\nIt ships within a day."),
		registry.ReadOnly("Echo", "Stock"), registry.Optional("End"), registry.Fails("End", "sold_out", errSoldOut),
		registry.Constant(size("small"), "SizeSmall", "Fits a letterbox."), registry.Constant(size("large"), "SizeLarge", "Needs a van."),
		registry.Union[payment](cash{}, card{})))
	s.notes = host.Register("/", "note", &note{}, registry.Mutable())
	s.noteMount = host.Mount("/desk/note", s.note, s.notes)
	host.Mount("/desk/report.txt", s.file, host.Register("/", "file", &file{}, registry.ReadOnly("Read")))

	articles := host.Register("/", "article", &article{}, registry.ReadOnly("Get"))
	host.Mount("/blog", s.blog, host.Register("/", "blog", &blog{}, registry.ReadOnly("Search")), tree.For[*article](articles))
	host.Use(middleware.Validate(), middleware.RequireValidator(articles, "delete"))

	members := tree.For[member](host.Register("/", "member", member{}, registry.ReadOnly("Get")))
	host.Mount("/few", &crowd{listed: 2}, members)
	host.Mount("/many", &crowd{listed: 10_000}, members)
	host.Mount("/too-many", &crowd{listed: 10_001}, members)
}

// serve returns the URL of a server that lasts as long as the test.
func serve(t *testing.T, handler http.Handler) string {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections() // which ends the requests that are held
		server.Close()
	})
	return server.URL
}

func (s *service) record(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		body, err := io.ReadAll(c.Request().Body)
		if err != nil {
			return err
		}
		c.Request().Body = io.NopCloser(bytes.NewReader(body))
		var sent struct {
			request
			Target struct{ Path string }
		}
		_ = json.Unmarshal(body, &sent) // the Host judges the body
		r := sent.request
		r.Route, r.Body, r.Path = path.Base(c.Request().URL.Path), string(body), r.Path+sent.Target.Path

		s.mu.Lock()
		s.requests = append(s.requests, r)
		intercept := s.intercept
		s.mu.Unlock()
		if intercept != nil {
			if handled, err := intercept(r, c); handled {
				return err
			}
		}
		return next(c)
	}
}

func (s *service) setIntercept(intercept func(request, echo.Context) (bool, error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// answer has handler answer the requests that match, in place of the Host.
func (s *service) answer(match func(request) bool, handler echo.HandlerFunc) {
	s.setIntercept(func(r request, c echo.Context) (bool, error) {
		if !match(r) {
			return false, nil
		}
		return true, handler(c)
	})
}

// A gate holds requests back until it is released, or the browser cancels them.
type gate struct {
	t        *testing.T
	release  func()
	mu       sync.Mutex
	held     int
	mostHeld int
}

func (s *service) hold(match func(request) bool) *gate {
	released := make(chan struct{})
	g := &gate{t: s.t, release: sync.OnceFunc(func() { close(released) })}
	s.setIntercept(func(r request, c echo.Context) (bool, error) {
		if !match(r) {
			return false, nil
		}
		g.add(1)
		defer g.add(-1)
		select {
		case <-released:
			return false, nil
		case <-c.Request().Context().Done():
			return true, nil
		}
	})
	return g
}

func (g *gate) add(n int) (held int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.held += n
	g.mostHeld = max(g.mostHeld, g.held)
	return g.held
}

// holds waits until exactly n requests are held.
func (g *gate) holds(n int) {
	g.t.Helper()
	require.True(g.t, eventually(func() bool { return g.add(0) == n }), "the gate holds %d requests, not %d", g.add(0), n)
}

func calling(operation string) func(request) bool {
	return func(r request) bool { return r.Operation == operation }
}

func observing(path string) func(request) bool {
	return func(r request) bool { return r.Route == "observe" && r.Path == path }
}

// received returns the requests so far that match.
func (s *service) received(match func(request) bool) (matching []request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, r := range s.requests {
		if match(r) {
			matching = append(matching, r)
		}
	}
	return matching
}

func (s *service) calls(operation string) []request { return s.received(calling(operation)) }

// arguments returns those of the latest call of operation, exactly as they came.
func (s *service) arguments(operation string) string {
	s.t.Helper()
	calls := s.calls(operation)
	require.NotEmpty(s.t, calls)
	return string(calls[len(calls)-1].Arguments)
}

// update changes or reads the service's values as someone else would, under the Host's lock.
func (s *service) update(change func()) {
	s.t.Helper()
	require.NoError(s.t, s.host.Update(s.t.Context(), func(context.Context) error {
		change()
		return nil
	}))
}

// editArticle changes the first article as someone else would.
func (s *service) editArticle(change func(*articleData)) {
	s.t.Helper()
	s.update(func() {
		change(&s.blog.articles[0].data)
		s.blog.articles[0].version++
	})
}

func (s *service) firstArticle() (data articleData) {
	s.t.Helper()
	s.update(func() { data = s.blog.articles[0].data })
	return data
}

func (s *service) setFile(content string) {
	s.t.Helper()
	s.update(func() { s.file.Write(struct{ Data []byte }{[]byte(content)}) })
}

func (s *service) fileContent() (content string) {
	s.t.Helper()
	s.update(func() { content = string(s.file.content) })
	return content
}

func (s *service) url(path string) string { return s.endpoint + "/explorer#" + path }

// visit opens the explorer at a path that needs no escaping.
func (s *service) visit(path string) *tab {
	s.t.Helper()
	p := newTab(s.t, s.url(path))
	p.at(path)
	return p
}

func requireHeader(name, value string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if c.Request().Header.Get(name) != value {
				return echo.ErrUnauthorized
			}
			return next(c)
		}
	}
}
