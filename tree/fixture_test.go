package tree_test

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A tally is plain data with no lock.
type tally struct{ n int }

func (c *tally) Value() int { return c.n }
func (c *tally) Add() int   { c.n++; return c.n }

type counter interface {
	Value() int
	Add() int
}

// A script's operations do what the test says. It has no plain data.
type script struct {
	read, write func(ctx context.Context) error
}

func (s *script) Read(ctx context.Context) error  { return s.read(ctx) }
func (s *script) Write(ctx context.Context) error { return s.write(ctx) }

func scripted(fn func(ctx context.Context) error) *script { return &script{fn, fn} }

type runner interface {
	Read(ctx context.Context) error
	Write(ctx context.Context) error
}

// A folder finds its children with a function.
type folder struct {
	find func(ctx context.Context, name string) (any, error)
}

func (f *folder) WIPChild(ctx context.Context, name string) (any, error) { return f.find(ctx, name) }

func finding(find func(name string) any) *folder {
	return &folder{func(_ context.Context, name string) (any, error) { return find(name), nil }}
}

// A rack has a tally in each kind of field.
type rack struct {
	Pointer *tally            `wip:"child"`
	Field   tally             `wip:"child"`
	Items   map[string]*tally `wip:"children"`
}

var errDeclined = errors.New("declined")

// A world is a Host with the Interfaces counter and runner, and a caller's view of it.
type world struct {
	*wiphost.Host
	t               *testing.T
	counter, runner *registry.Interface
	caller          any
}

func newWorld(t *testing.T, options ...wiphost.Option) *world {
	t.Helper()
	host := wiphost.New(append([]wiphost.Option{wiphost.Logger(slog.New(slog.DiscardHandler))}, options...)...)
	return &world{
		Host: host, t: t,
		counter: host.Register("/", "counter", (*counter)(nil), registry.ReadOnly("Value")),
		runner:  host.Register("/", "runner", (*runner)(nil), registry.ReadOnly("Read"), registry.Fails("Write", "declined", errDeclined)),
	}
}

func (w *world) tallies() tree.Option { return tree.For[*tally](w.counter) }

func (w *world) view() wip.Host {
	w.t.Helper()
	view, err := w.As(w.caller)
	require.NoError(w.t, err)
	return view
}

func (w *world) observe(path wip.Path, depth uint32) wip.Observation {
	w.t.Helper()
	seen, err := w.view().Observe(w.t.Context(), path, depth)
	require.NoError(w.t, err)
	return seen
}

func (w *world) object(path wip.Path) wip.Object {
	w.t.Helper()
	return w.observe(path, 0).Object
}

func (w *world) children(path wip.Path) []string {
	w.t.Helper()
	names := []string{}
	for _, child := range w.observe(path, 1).Children {
		names = append(names, child.Object.Name)
	}
	return names
}

func (w *world) observeCode(path wip.Path) wip.Code {
	_, err := w.view().Observe(w.t.Context(), path, 0)
	return codeOf(err)
}

func (w *world) fetch(scope wip.Path, name string) (wip.Interface, wip.Code) {
	iface, err := w.view().FetchInterface(w.t.Context(), wip.Reference{Scope: scope, Name: name})
	return iface, codeOf(err)
}

// op returns a call of one of counter's or runner's operations.
func op(path wip.Path, operation string) wip.Call {
	name := "counter"
	if operation == "read" || operation == "write" {
		name = "runner"
	}
	return wip.Call{Path: path, Interface: wip.Reference{Scope: "/", Name: name}, Operation: operation, Arguments: []byte("{}")}
}

func given(validator wip.Optional, call wip.Call) wip.Call {
	call.Validator = validator
	return call
}

func via(scope wip.Path, name string, call wip.Call) wip.Call {
	call.Interface = wip.Reference{Scope: scope, Name: name}
	return call
}

func (w *world) call(call wip.Call) wip.Result {
	w.t.Helper()
	result, err := w.view().CallOperation(w.t.Context(), call)
	require.NoError(w.t, err)
	return result
}

func (w *world) try(call wip.Call) wip.Code {
	_, err := w.view().CallOperation(w.t.Context(), call)
	return codeOf(err)
}

// start makes the call beside the test.
func (w *world) start(call wip.Call) <-chan wip.Code {
	done := make(chan wip.Code, 1)
	go func() { done <- w.try(call) }()
	return done
}

// race makes n calls at once, and counts their outcomes.
func (w *world) race(n int, call func(i int) wip.Call) map[wip.Code]int {
	codes, gun := make([]wip.Code, n), make(chan struct{})
	var callers sync.WaitGroup
	for i := range n {
		callers.Go(func() { <-gun; codes[i] = w.try(call(i)) })
	}
	close(gun)
	callers.Wait()
	counts := map[wip.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

// success stands where a failure's code would.
const success wip.Code = "success"

func codeOf(err error) wip.Code {
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		return failure.Code
	}
	if err != nil {
		return wip.Code(err.Error())
	}
	return success
}

// A gate holds each method that passes it until it is opened.
type gate struct{ entered, opened chan struct{} }

func newGate() *gate { return &gate{make(chan struct{}, 64), make(chan struct{})} }

func (g *gate) pass(context.Context) error {
	g.entered <- struct{}{}
	<-g.opened
	return nil
}

func (g *gate) open() { close(g.opened) }

// A memoryStore has transactions that hold no data, and notes how each one ended.
type memoryStore struct {
	commit func(write bool) error // may be nil

	mu    sync.Mutex
	ended []string
}

type inTransaction struct{}

func (s *memoryStore) transact(ctx context.Context, write bool, visit func(context.Context) error) error {
	end := "rollback"
	err := visit(context.WithValue(ctx, inTransaction{}, write))
	if err == nil && s.commit != nil {
		err = s.commit(write)
	}
	if err == nil {
		end = "commit"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended = append(s.ended, end)
	return err
}
