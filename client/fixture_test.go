package client_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

var (
	listRef = wip.Reference{Scope: "/todos", Name: "list"}
	taskRef = wip.Reference{Scope: "/todos", Name: "task"}
)

const one, two, three = "AQ==", "Ag==", "Aw=="

// A world is a Host whose every answer a test decides. It checks validators,
// and keeps a log of what it was asked.
type world struct {
	mu         sync.Mutex
	objects    map[wip.Path]wip.Object
	unlisted   map[wip.Path]bool
	interfaces map[wip.Reference]wip.Interface
	run        func(wip.Call) (wip.Result, error) // with mu held
	log        []string
	ran        []wip.Call
}

func returning(names ...string) *wip.Descriptor {
	d := new(wip.Descriptor)
	for _, name := range names {
		d.Operations = append(d.Operations, wip.Operation{
			Name:       name,
			Parameters: []wip.Field{{Name: "n", Type: wip.Type{Kind: wip.KindInteger}}},
			Returns:    wip.Returns{Type: wip.Type{Kind: wip.KindInteger}},
		})
	}
	return d
}

// newWorld has /todos, its tasks a and b, and a once more at /todos/b/a.
func newWorld() *world {
	w := &world{objects: map[wip.Path]wip.Object{}, unlisted: map[wip.Path]bool{}, interfaces: map[wip.Reference]wip.Interface{}}
	w.put("/", "root", one)
	w.put("/todos", "todos", one, listRef)
	w.put("/todos/a", "a", one, taskRef)
	w.put("/todos/b", "b", one, taskRef)
	w.put("/todos/b/a", "a", one, taskRef)
	w.declare(listRef, one, returning("count"))
	w.declare(taskRef, one, returning("complete"))
	return w
}

func optional(text string) wip.Optional { return wip.Optional{Value: text, Present: text != ""} }

func (w *world) put(at wip.Path, ref, validator string, interfaces ...wip.Reference) {
	w.objects[at] = wip.Object{Name: at.Name(), Ref: optional(ref), Validator: optional(validator), Interfaces: interfaces}
}

func (w *world) describe(at wip.Path, description string) {
	object := w.objects[at]
	object.Description = wip.Some(description)
	w.objects[at] = object
}

func (w *world) declare(ref wip.Reference, validator string, d *wip.Descriptor) {
	w.interfaces[ref] = wip.Interface{Reference: ref, Descriptor: d, Validator: optional(validator)}
}

func (w *world) fail(code wip.Code) {
	w.run = func(wip.Call) (wip.Result, error) { return wip.Result{}, &wip.Failure{Code: code} }
}

// asked returns the requests since it was last called.
func (w *world) asked() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	log := w.log
	w.log = nil
	return log
}

func (w *world) Observe(_ context.Context, at wip.Path, depth uint32) (wip.Observation, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, "observe "+string(at))
	if _, ok := w.objects[at]; !ok {
		return wip.Observation{}, &wip.Failure{Code: wip.CodeNotFound}
	}
	return w.observation(at, depth), nil
}

func (w *world) observation(at wip.Path, depth uint32) wip.Observation {
	o := wip.Observation{Object: w.objects[at]}
	if depth == 0 {
		return o
	}
	var children []wip.Path
	for child := range w.objects {
		if child != wip.Root && child.Parent() == at && !w.unlisted[child] {
			children = append(children, child)
		}
	}
	slices.Sort(children)
	o.Children = []wip.Observation{}
	for _, child := range children {
		o.Children = append(o.Children, w.observation(child, depth-1))
	}
	return o
}

func (w *world) FetchInterface(_ context.Context, ref wip.Reference) (wip.Interface, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, "fetch "+ref.Name)
	iface, ok := w.interfaces[ref]
	if !ok {
		return iface, &wip.Failure{Code: wip.CodeInterfaceNotFound}
	}
	iface.ScopeRef = w.objects[ref.Scope].Ref
	return iface, nil
}

func (w *world) CallOperation(_ context.Context, call wip.Call) (wip.Result, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.log = append(w.log, "call "+call.Operation)
	object, found := w.objects[call.Path]
	differs := func(sent, now wip.Optional) bool { return sent.Present && sent != now }
	switch {
	case !found:
		return wip.Result{}, &wip.Failure{Code: wip.CodeNotFound}
	case differs(call.Validator, object.Validator):
		return wip.Result{}, &wip.Failure{Code: wip.CodeValidatorMismatch}
	case differs(call.ScopeRef, w.objects[call.Interface.Scope].Ref):
		return wip.Result{}, &wip.Failure{Code: wip.CodeInterfaceMismatch}
	case differs(call.InterfaceValidator, w.interfaces[call.Interface].Validator):
		return wip.Result{}, &wip.Failure{Code: wip.CodeInterfaceValidatorMismatch}
	}
	w.ran = append(w.ran, call)
	if w.run != nil {
		return w.run(call)
	}
	return wip.Result{Value: []byte("7"), Validator: object.Validator}, nil
}

// handler offers a Host over HTTP.
func handler(host wip.Host) http.Handler {
	answer := func(r *http.Request) ([]byte, error) {
		var q wire.Request
		route := wip.Route(path.Base(r.URL.Path))
		body, err := io.ReadAll(r.Body)
		if err = errors.Join(err, q.Parse(route, body, 64)); err != nil {
			return nil, err
		}
		switch route {
		case wip.RouteObserve:
			o, err := host.Observe(r.Context(), q.Path, q.Depth)
			return wire.AppendObservation(nil, &o), err
		case wip.RouteFetchInterface:
			iface, err := host.FetchInterface(r.Context(), q.Interface)
			if err != nil {
				return nil, err
			}
			return wire.AppendInterface(nil, &iface, iface.Descriptor.AppendJSON(nil)), nil
		}
		result, err := host.CallOperation(r.Context(), q.Call)
		return wire.CloseResult(append(wire.OpenResult(nil), result.Value...), []byte(result.Validator.Value)), err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if status, reason := wire.Screen(r); status != 0 {
			http.Error(w, reason, status)
			return
		}
		body, err := answer(r)
		w.Header().Set("Content-Type", wire.ContentType)
		if failure, ok := errors.AsType[*wip.Failure](err); ok {
			w.WriteHeader(wire.Status(failure.Code))
			body = wire.AppendFailure(nil, failure)
		} else if err != nil {
			panic(http.ErrAbortHandler)
		}
		_, _ = w.Write(body)
	})
}

func serve(t testing.TB, h http.Handler) string {
	t.Helper()
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return server.URL + "/wip"
}

// bothWays runs a test on a new world in the same process, and on one over HTTP.
func bothWays(t *testing.T, test func(t *testing.T, w *world, c *client.Client), opts ...client.CacheOption) {
	t.Run("in process", func(t *testing.T) {
		w := newWorld()
		test(t, w, client.New(w, opts...))
	})
	t.Run("HTTP", func(t *testing.T) {
		w := newWorld()
		host, err := client.HTTP(serve(t, handler(w)))
		require.NoError(t, err)
		test(t, w, client.New(host, opts...))
	})
}

func observe(t testing.TB, c *client.Client, at wip.Path, depth uint32) *client.Object {
	t.Helper()
	object, err := c.Observe(t.Context(), at, depth)
	require.NoError(t, err)
	return object
}

func complete(t testing.TB, task *client.Object) error {
	return task.Call(t.Context(), "complete", nil, nil)
}

func requireCode(t testing.TB, code wip.Code, err error) {
	t.Helper()
	var failure *wip.Failure
	require.ErrorAs(t, err, &failure)
	require.Equal(t, code, failure.Code, failure.Message)
	require.Equal(t, code == wip.CodeOperationOutcomeUnknown, errors.Is(err, client.ErrOutcomeUnknown))
}

// classOf names an error as the response vectors do.
func classOf(err error) string {
	var classes []string
	for class, is := range map[string]bool{
		"success":           err == nil,
		"protocol_failure":  errors.As(err, new(*wip.Failure)),
		"transport_failure": errors.As(err, new(*client.TransportError)),
		"invalid_response":  errors.As(err, new(*client.InvalidResponseError)),
		"unsupported":       errors.Is(err, wip.ErrUnsupportedFormat),
	} {
		if is {
			classes = append(classes, class)
		}
	}
	if len(classes) != 1 {
		return "unclassified: " + err.Error()
	}
	return classes[0]
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }
