package proxy_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

// A shelf is at /shelf upstream, with its books below it.
type shelf struct {
	books     []tree.Child
	got       []parcel
	forgetful bool
}

type parcel struct {
	Entry   wip.Path       `json:"entry"`
	Entries []wip.Path     `json:"entries,omitempty"`
	Text    string         `json:"text,omitempty"`
	Data    jsontext.Value `json:"data,omitempty"`
}

type refuseArgs struct{ Message string }

func (s *shelf) Echo(args parcel) parcel {
	if !s.forgetful {
		s.got = append(s.got, args)
	}
	return args
}

func (s *shelf) Refuse(args refuseArgs) error { return wip.PermissionDenied("%s", args.Message) }
func (s *shelf) Crash() error                 { return errors.New("the disk is full") }

func (s *shelf) WIPVersion(context.Context) (string, error)        { return "1", nil }
func (s *shelf) WIPChildren(context.Context) ([]tree.Child, error) { return s.books, nil }

func (s *shelf) WIPChild(_ context.Context, name string) (any, error) {
	if i := slices.IndexFunc(s.books, func(c tree.Child) bool { return c.Name == name }); i >= 0 {
		return s.books[i].Value, nil
	}
	return nil, nil
}

// A book has the same ref and validator in every upstream.
type book struct {
	id    string
	reads int
}

func (b *book) Read() int                                   { b.reads++; return b.reads }
func (b *book) WIPIdentity(context.Context) (string, error) { return b.id, nil }

// A server is a Host on a socket, which notes the requests that it gets.
type server struct {
	*wiphost.Host
	*httptest.Server
	wire wip.Host // as a caller on the network has it
	log  logtest.Log

	mu        sync.Mutex
	routes    []string
	headers   []http.Header
	intercept func(route string, w http.ResponseWriter, r *http.Request, next http.Handler)
}

// serve starts an empty Host. The Authorization header is its caller.
func serve(t testing.TB, options ...wiphost.Option) *server {
	t.Helper()
	s := new(server)
	s.Host = wiphost.New(append(options, s.log.Option(),
		wiphost.RequestCaller(func(r *http.Request) string { return r.Header.Get("Authorization") }))...)
	handler, err := s.Handler()
	require.NoError(t, err)
	_, benchmark := t.(*testing.B)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		route := path.Base(r.URL.Path)
		s.mu.Lock()
		if !benchmark {
			s.routes, s.headers = append(s.routes, route), append(s.headers, r.Header)
		}
		intercept := s.intercept
		s.mu.Unlock()
		if intercept == nil {
			handler.ServeHTTP(w, r)
		} else {
			intercept(route, w, r, handler)
		}
	}))
	t.Cleanup(s.Close)
	s.wire = s.as(t, "")
	return s
}

func (s *server) as(t testing.TB, caller string) wip.Host {
	t.Helper()
	var options []client.HTTPOption
	if caller != "" {
		options = append(options, client.Header("Authorization", caller))
	}
	host, err := client.HTTP(s.URL, options...)
	require.NoError(t, err)
	return host
}

// on puts fn in the way of one route's requests, or of all if route is "".
func (s *server) on(route string, fn func(w http.ResponseWriter, r *http.Request, next http.Handler)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = func(asked string, w http.ResponseWriter, r *http.Request, next http.Handler) {
		if route == "" || route == asked {
			fn(w, r, next)
		} else {
			next.ServeHTTP(w, r)
		}
	}
}

// requests returns the routes that were asked since it was last called.
func (s *server) requests() (routes []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	routes, s.routes = s.routes, nil
	return routes
}

func (s *server) mount(t testing.TB, at string, value any, options ...tree.Option) *tree.Mount {
	t.Helper()
	m := s.Mount(at, value, options...)
	require.NoError(t, m.Err())
	return m
}

type library struct {
	*server
	shelf      *shelf
	iface      *registry.Interface
	shelfMount *tree.Mount
	books      tree.Option
}

// newLibrary has /shelf, with "/::shelf", and /shelf/a and /shelf/b, with "/shelf::book".
func newLibrary(t testing.TB, options ...registry.Option) *library {
	t.Helper()
	l := &library{server: serve(t), shelf: &shelf{books: []tree.Child{{Name: "a", Value: &book{id: "1"}}, {Name: "b", Value: &book{id: "2"}}}}}
	l.iface = l.Register("/", "shelf", (*shelf)(nil), options...)
	l.books = tree.For[*book](l.Register("/shelf", "book", (*book)(nil)))
	l.shelfMount = l.mount(t, "/shelf", l.shelf, l.iface, l.books)
	return l
}

// received returns the arguments of the calls to echo that have run.
func (l *library) received(t testing.TB) (got []parcel) {
	t.Helper()
	require.NoError(t, l.View(t.Context(), func(context.Context) error { got = slices.Clone(l.shelf.got); return nil }))
	return got
}

// gateway returns a Host that has the upstream at /up.
func gateway(t testing.TB, upstream *server, options ...proxy.Option) *server {
	t.Helper()
	g := serve(t)
	g.mount(t, "/up", proxy.New(upstream.URL, options...))
	return g
}

func observe(t testing.TB, host wip.Host, at wip.Path, depth uint32) wip.Observation {
	t.Helper()
	seen, err := host.Observe(t.Context(), at, depth)
	require.NoError(t, err)
	return seen
}

// careful returns a call through the Object's first Interface, with every precondition.
func careful(t testing.TB, host wip.Host, at wip.Path, operation, arguments string) wip.Call {
	t.Helper()
	object := observe(t, host, at, 0).Object
	iface, err := host.FetchInterface(t.Context(), object.Interfaces[0])
	require.NoError(t, err)
	return wip.Call{
		Path: at, Validator: object.Validator, Interface: iface.Reference, ScopeRef: iface.ScopeRef,
		InterfaceValidator: iface.Validator, Operation: operation, Arguments: jsontext.Value(arguments),
	}
}

// bare returns a call to /up/shelf with no precondition.
func bare(operation, arguments string) wip.Call {
	return wip.Call{Path: "/up/shelf", Interface: wip.Reference{Scope: "/up", Name: "shelf"}, Operation: operation, Arguments: jsontext.Value(arguments)}
}

// fails returns the message of a failure, which must have the code.
func fails(t testing.TB, code wip.Code, err error) string {
	t.Helper()
	failure, ok := errors.AsType[*wip.Failure](err)
	require.True(t, ok, "want %s, got %v", code, err)
	require.Equal(t, code, failure.Code, failure.Message)
	return failure.Message
}

func refused(t testing.TB, code wip.Code, host wip.Host, call wip.Call) string {
	t.Helper()
	_, err := host.CallOperation(t.Context(), call)
	return fails(t, code, err)
}

func run(t testing.TB, host wip.Host, call wip.Call) wip.Result {
	t.Helper()
	result, err := host.CallOperation(t.Context(), call)
	require.NoError(t, err)
	return result
}

// paths lists an observation's paths, and marks the placeholders with "?".
func paths(at wip.Path, o wip.Observation) []string {
	all := []string{string(at)}
	if strings.HasPrefix(o.Object.Description.Value, "Unavailable") {
		all[0] += "?"
	}
	for _, child := range o.Children {
		all = append(all, paths(at.Child(child.Object.Name), child)...)
	}
	return all
}
