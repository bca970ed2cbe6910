package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/client/mcp"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// todos is at /todos. Its children are numbered from 1, and "current" is the first that is open.
type todos struct{ all []*todo }

type todo struct {
	id, title string
	done      bool
}

type (
	addArgs  struct{ Title string }
	listArgs struct {
		Limit *int
		Done  *bool
	}
	echoArgs struct{ Data jsontext.Value }
	textArgs struct {
		Text  string
		Times int
	}
)

var errDone = errors.New("it is done already")

func (l *todos) Add(args addArgs) wip.Path {
	l.all = append(l.all, &todo{id: strconv.Itoa(len(l.all) + 1), title: args.Title})
	return wip.Path("/todos").Child(strconv.Itoa(len(l.all)))
}

func (l *todos) List(args listArgs) (titles []string) {
	for _, t := range l.all {
		if (args.Limit == nil || len(titles) < *args.Limit) && (args.Done == nil || t.done == *args.Done) {
			titles = append(titles, t.title)
		}
	}
	return titles
}

type page struct {
	Items      []wip.Path
	NextCursor string `json:"next_cursor,omitempty"`
}

// Query is paged, and its first page also has the entries that it is given.
func (l *todos) Query(args struct {
	Limit  int        `default:"50"`
	Cursor string     `json:"cursor,omitempty"`
	Also   []wip.Path `json:"also,omitempty"`
}) page {
	from, _ := strconv.Atoi(args.Cursor)
	p, to := page{Items: args.Also}, min(from+args.Limit, len(l.all))
	for _, t := range l.all[from:to] {
		p.Items = append(p.Items, wip.Path("/todos").Child(t.id))
	}
	if to < len(l.all) {
		p.NextCursor = strconv.Itoa(to)
	}
	return p
}

func (*todos) Echo(args echoArgs) jsontext.Value { return args.Data }
func (*todos) Repeat(args textArgs) string       { return strings.Repeat(args.Text, args.Times) }
func (*todos) Refuse(args addArgs) error         { return wip.PermissionDenied("%s", args.Title) }
func (*todos) Crash() error                      { return errors.New("the disk is full") }

func (*todos) Whoami(ctx context.Context) string {
	caller, _ := tree.Caller[string](ctx)
	return caller
}

func (l *todos) WIPChild(_ context.Context, name string) (any, error) {
	for _, t := range l.all {
		if t.id == name || name == "current" && !t.done {
			return t, nil
		}
	}
	return nil, nil
}

func (l *todos) WIPChildren(context.Context) (children []tree.Child, _ error) {
	for _, t := range l.all {
		children = append(children, tree.Child{Name: t.id, Value: t})
	}
	return children, nil
}

type details struct {
	Title string
	Done  bool
}

func (t *todo) Get() details        { return details{t.title, t.done} }
func (t *todo) Length() int         { return len(t.title) }
func (t *todo) Rename(args addArgs) { t.title = args.Title }

func (t *todo) Complete() error {
	if t.done {
		return errDone
	}
	t.done = true
	return nil
}

func (t *todo) WIPIdentity(context.Context) (string, error)    { return t.id, nil }
func (t *todo) WIPDescription(context.Context) (string, error) { return t.title, nil }

// A world is a Host of todos, on a socket.
type world struct {
	*wiphost.Host
	todos     *todos
	listIface *registry.Interface
	server    *httptest.Server
	remote    *spy
}

var quiet = slog.New(slog.DiscardHandler)

func newWorld(t testing.TB, titles ...string) *world {
	t.Helper()
	w := &world{Host: wiphost.New(wiphost.Logger(quiet)), todos: new(todos)}
	for _, title := range titles {
		w.todos.Add(addArgs{title})
	}
	w.listIface = w.Register("/", "todos", (*todos)(nil), registry.Mutable(),
		registry.ReadOnly("List", "Query", "Echo", "Repeat", "Whoami"), registry.MethodDoc("Add", "Adds a todo."))
	w.Mount("/todos", w.todos, w.listIface,
		tree.For[*todo](w.Register("/todos", "todo", (*todo)(nil), registry.ReadOnly("Get", "Length"), registry.Fails("Complete", "already_done", errDone))))
	handler, err := w.Handler()
	require.NoError(t, err)
	w.server = httptest.NewServer(handler)
	t.Cleanup(w.server.Close)
	remote, err := client.HTTP(w.server.URL)
	require.NoError(t, err)
	w.remote = &spy{Host: remote, tokens: map[string]bool{}}
	return w
}

// change is what someone other than the model does.
func (w *world) change(t testing.TB, fn func()) {
	t.Helper()
	assert.NoError(t, w.Update(t.Context(), func(context.Context) error { fn(); return nil }))
}

// A spy notes the refs and validators of what is observed and fetched, and can
// stand in the way of calls.
type spy struct {
	wip.Host
	mu     sync.Mutex
	tokens map[string]bool
	call   func(context.Context, wip.Call) (wip.Result, error)
}

func (s *spy) note(tokens ...wip.Optional) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, token := range tokens {
		if token.Present {
			s.tokens[token.Value] = true
		}
	}
}

func (s *spy) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	o, err := s.Host.Observe(ctx, path, depth)
	s.note(o.Object.Ref, o.Object.Validator)
	return o, err
}

func (s *spy) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	iface, err := s.Host.FetchInterface(ctx, ref)
	s.note(iface.ScopeRef, iface.Validator)
	return iface, err
}

func (s *spy) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	if s.call != nil {
		return s.call(ctx, call)
	}
	return s.Host.CallOperation(ctx, call)
}

// A model is the SDK's client. Whatever a test has it read is searched for refs and validators.
type model struct {
	*sdk.ClientSession
	t   testing.TB
	spy *spy
}

func (w *world) connect(t testing.TB, transport sdk.Transport) *model {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = session.Close() })
	return &model{session, t, w.remote}
}

// model connects over a pair of streams.
func (w *world) model(t testing.TB, options ...mcp.Option) *model {
	t.Helper()
	return w.modelOf(t, w.remote, options...)
}

func (w *world) modelOf(t testing.TB, host wip.Host, options ...mcp.Option) *model {
	t.Helper()
	in, toBridge := io.Pipe()
	fromBridge, out := io.Pipe()
	served := make(chan error)
	go func() {
		err := mcp.Serve(context.WithoutCancel(t.Context()), host, in, out, append(options, mcp.Logger(quiet))...)
		served <- errors.Join(err, out.Close())
	}()
	t.Cleanup(func() { assert.NoError(t, <-served) })
	return w.connect(t, &sdk.IOTransport{Reader: fromBridge, Writer: toBridge})
}

// endpoint serves the bridge over HTTP.
func (w *world) endpoint(t testing.TB, options ...mcp.Option) string {
	t.Helper()
	server := httptest.NewServer(mcp.Handler(func(*http.Request) (wip.Host, error) { return w.remote, nil }, append(options, mcp.Logger(quiet))...))
	t.Cleanup(server.Close)
	return server.URL
}

func (m *model) use(tool, input string) (text string, failed bool) {
	m.t.Helper()
	result, err := m.CallTool(m.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(input)})
	require.NoError(m.t, err, "a mistake is a tool's result, and no protocol error")
	require.Len(m.t, result.Content, 1)
	text = result.Content[0].(*sdk.TextContent).Text
	if _, benchmark := m.t.(*testing.B); !benchmark {
		assert.NotRegexp(m.t, `(?i)validator|\bref\b|scope_ref`, text)
		m.spy.mu.Lock()
		defer m.spy.mu.Unlock()
		for token := range m.spy.tokens {
			assert.NotContains(m.t, text, token)
		}
	}
	return text, result.IsError
}

func (m *model) ok(tool, input string) string {
	m.t.Helper()
	text, failed := m.use(tool, input)
	require.False(m.t, failed, text)
	return text
}

func (m *model) fails(tool, input string) string {
	m.t.Helper()
	text, failed := m.use(tool, input)
	require.True(m.t, failed, text)
	return text
}

func data(text string) string { return "<host-data>\n" + text + "\n</host-data>" }
