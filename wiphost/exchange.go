package wiphost

import (
	"context"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// An exchange is the Host's own working memory for one interaction. It is
// reused, so application code must never get anything that points into it.
type exchange struct {
	host    *Host
	config  *config
	watch   watch
	parsed  atomic.Bool // the Request no longer changes
	running atomic.Pointer[registry.Operation]
	in      body
	out     []byte
	recent  *registry.Interface
	idle    int // uses in a row that left large buffers mostly empty
	interaction
}

// interaction is the part of an exchange that starts from zero each time.
type interaction struct {
	wire.Request
	route    wip.Route
	request  *request
	visit    *tree.Visit
	policies *policies
	caller   any
	decoded  bool // the arguments are known to be well formed
	declared bool

	answered bool
	returned bool // run came to its end, so no application code ended the goroutine

	// The answer: a failure, an observation, a view, or a result in out.
	failure     *wip.Failure
	observation wip.Observation
	view        *registry.View
	token       tree.Token // scope_ref, or the validator after a call
}

func (h *Host) begin(ctx context.Context, route wip.Route) *exchange {
	x, _ := h.exchanges.Get().(*exchange)
	if x == nil {
		x = &exchange{host: h, config: &h.config}
	}
	x.request = &request{parent: ctx, host: h, begun: time.Since(h.made)}
	x.route, x.visit, x.policies = route, &x.request.visit, h.policies.Load()
	return x
}

func (x *exchange) end() {
	x.request.end()
	if !x.stopWatch() {
		return
	}
	const small, patience = 64 << 10, 8
	if held := x.in.Cap() + cap(x.out); held <= small || x.in.Len()+len(x.out) > held/8 {
		x.idle = 0
	} else if x.idle++; x.idle == patience {
		x.in, x.out, x.idle = body{}, nil, 0
	}
	x.in.Reset()
	x.out, x.interaction = x.out[:0], interaction{}
	x.running.Store(nil)
	x.parsed.Store(false)
	x.host.exchanges.Put(x)
}

// run answers the interaction. Read must fill in the Request and the caller.
func (x *exchange) run(read func() error) {
	defer x.noticeExit()
	err := protect(read)
	x.parsed.Store(true)
	x.enter(x.request)
	if len(x.policies.around) == 0 {
		x.answer(err)
	} else {
		x.surround(err)
	}
	x.returned = true
}

func (x *exchange) enter(ctx context.Context) {
	x.visit.Start(ctx, x.host.tree, &x.policies.tree, x.caller)
}

// surround is answer inside the middleware's Around stage.
func (x *exchange) surround(err error) {
	about := Interaction{Route: x.route, Caller: x.caller}
	if err == nil {
		about.Path, about.Interface, about.Operation = x.Path, x.Interface, x.Operation
	}
	var ctx context.Context = x.request
	for _, around := range x.policies.around {
		var finish func(Outcome)
		if fault := protect(func() error { ctx, finish = around(ctx, about); return nil }); fault != nil {
			err = fault
			break
		}
		if x.enter(ctx); finish != nil {
			defer x.tell(finish)
		}
	}
	x.answer(err)
}

// tell gives middleware the outcome, which stands whatever becomes of that.
func (x *exchange) tell(finish func(Outcome)) {
	x.noticeExit()
	if fault := protect(func() error { finish(Outcome{x.failure, x.declared}); return nil }); fault != nil {
		x.host.warn(x.request, "middleware failed after the answer", x.Path, fault)
	}
}

// answer runs the interaction, unless err says that it cannot be.
func (x *exchange) answer(err error) {
	if err == nil {
		err = x.policies.err
	}
	if err == nil {
		err = protect(x.interact)
	}
	if err != nil {
		// Classifying calls the application's errors and mappings, which may panic too.
		if fault := protect(func() error { x.fail(err); return nil }); fault != nil {
			x.fail(fault)
		}
	}
	x.answered = true
}

// noticeExit treats [runtime.Goexit] in application code as a panic. Nothing
// stops the goroutine from ending, so the rest is left to deferred calls.
func (x *exchange) noticeExit() {
	if x.answered || x.failure != nil {
		return
	}
	if !x.parsed.Load() {
		x.enter(x.request)
	}
	x.fail(&panicError{cause: "runtime.Goexit was called", stack: debug.Stack()})
}

func (x *exchange) interact() error {
	switch x.route {
	case wip.RouteObserve:
		return x.observe()
	case wip.RouteFetchInterface:
		return x.fetchInterface()
	}
	return x.callOperation()
}

// fetched returns the answer to fetch_interface.
func (x *exchange) fetched() wip.Interface {
	return wip.Interface{
		Reference: x.Interface, ScopeRef: optional(&x.token), Descriptor: x.view.Descriptor, Validator: wip.Some(x.view.Validator),
	}
}

func optional(t *tree.Token) wip.Optional {
	return wip.Optional{Value: string(t.Text()), Present: t.Text() != nil}
}

// protect turns a panic in fn into its error.
func protect(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &panicError{cause: cause, stack: debug.Stack()}
		}
	}()
	return fn()
}
