package storetest

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A script is an Object whose two operations do what the test says.
type script struct {
	run func(ctx context.Context) error
}

func scripted(run func(ctx context.Context) error) *script { return &script{run} }

func (s *script) Read(ctx context.Context) error  { return s.run(ctx) }
func (s *script) Write(ctx context.Context) error { return s.run(ctx) }

// A folder finds its children with a function.
type folder struct {
	find func(ctx context.Context, name string) (any, error)
}

func (f *folder) WIPChild(ctx context.Context, name string) (any, error) { return f.find(ctx, name) }

var errDeclined = errors.New("declined")

// A world is a Host that knows a script's Interface.
type world struct {
	*wiphost.Host
	t      *testing.T
	runner *registry.Interface
}

func newWorld(t *testing.T, options ...wiphost.Option) *world {
	host := wiphost.New(append([]wiphost.Option{wiphost.Logger(slog.New(slog.DiscardHandler))}, options...)...)
	runner := host.Register("/", "runner", (*script)(nil), registry.ReadOnly("Read"), registry.Fails("Write", "declined", errDeclined))
	return &world{Host: host, t: t, runner: runner}
}

func (w *world) view() wip.Host {
	view, err := w.As(nil)
	require.NoError(w.t, err)
	return view
}

func (w *world) observe(path wip.Path, depth uint32) wip.Observation {
	w.t.Helper()
	seen, err := w.view().Observe(w.t.Context(), path, depth)
	require.NoError(w.t, err)
	return seen
}

func (w *world) validator(path wip.Path) wip.Optional {
	w.t.Helper()
	return w.observe(path, 0).Object.Validator
}

// op returns a call of a script's read or write.
func op(path wip.Path, operation string) wip.Call {
	return wip.Call{Path: path, Interface: wip.Reference{Scope: "/", Name: "runner"}, Operation: operation, Arguments: []byte("{}")}
}

func given(validator wip.Optional, call wip.Call) wip.Call {
	call.Validator = validator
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

// race makes n calls at once, spread over the replicas, and counts their outcomes.
func race(n int, call wip.Call, replicas ...*world) map[wip.Code]int {
	codes, start := make([]wip.Code, n), make(chan struct{})
	var callers sync.WaitGroup
	for i := range n {
		callers.Go(func() {
			<-start
			codes[i] = replicas[i%len(replicas)].try(call)
		})
	}
	close(start)
	callers.Wait()
	counts := map[wip.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

// success stands where a failure's code would.
const success wip.Code = "success"

var oneWinner = map[wip.Code]int{success: 1, wip.CodeValidatorMismatch: 63}

func codeOf(err error) wip.Code {
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		return failure.Code
	}
	if err != nil {
		return wip.Code(err.Error())
	}
	return success
}

// A gate holds each method that reaches it until it is opened.
type gate struct{ reached, opened chan struct{} }

func newGate() *gate { return &gate{make(chan struct{}, 64), make(chan struct{})} }

func (g *gate) pass(ctx context.Context) {
	g.reached <- struct{}{}
	select {
	case <-g.opened:
	case <-ctx.Done():
	}
}

func (g *gate) open() { close(g.opened) }
