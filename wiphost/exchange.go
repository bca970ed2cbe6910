package wiphost

import (
	"bytes"
	"context"

	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// An exchange is the Host's own working memory for one interaction. It is
// reused, so application code must never get anything that points into it.
type exchange struct {
	host    *Host
	config  *config
	watch   watch
	parsed  atomic.Bool // the Request no longer changes
	running atomic.Pointer[interfaces.Operation]
	in      body
	out     []byte
	recent  *interfaces.Handle
	idle    int // uses in a row that left large buffers mostly empty
	interaction
}

// interaction is the part of an exchange that starts from zero each time.
type interaction struct {
	wire.Request
	route    wip.Route
	request  *request
	visit    *engine.Visit
	work     engine.Work
	policies *policies
	caller   any
	decoded  bool // the arguments are known to be well formed
	declared bool
	readOnly bool
	spent    spending

	resultStart int // where in out the result goes

	answered bool
	returned bool // run came to its end, so no application code ended the goroutine

	// The answer: a failure, an observation, a view, or a result in out.
	failure     *wip.Failure
	observation wip.Observation
	view        *interfaces.View
	token       token.Token // scope_ref, or the validator after a call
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
	x.visit.End()
	x.releaseAll()
	if !x.stopWatch() {
		return
	}
	x.dropIdleBuffers()
	x.in.Reset()
	x.out, x.interaction = x.out[:0], interaction{}
	x.running.Store(nil)
	x.parsed.Store(false)
	x.host.exchanges.Put(x)
}

// dropIdleBuffers lets go of large buffers that several uses in a row have left
// mostly empty. A busy Host's pool would otherwise keep them for good.
func (x *exchange) dropIdleBuffers() {
	const small, patience = 64 << 10, 8
	held, used := x.in.Cap()+cap(x.out), x.in.Len()+len(x.out)
	if held <= small || used > held/8 {
		x.idle = 0
		return
	}
	x.idle++
	if x.idle == patience {
		x.in, x.out, x.idle = body{}, nil, 0
	}
}

// run answers the interaction. Read must fill in the Request and the caller.
func (x *exchange) run(read func() error) {
	defer x.noticeExit()
	err := fault.Protect(read)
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
	x.visit.Start(ctx, x.host.tree, x.policies, x.caller, &x.work)
}

// surround is answer inside the middleware's Around stage.
func (x *exchange) surround(err error) {
	about := Interaction{Route: x.route, Caller: x.caller}
	if err == nil {
		about.Path, about.Interface, about.Operation = x.Path, x.Interface, x.Operation
	}
	var ctx context.Context = x.request
	for _, m := range x.policies.around {
		var finish func(Outcome)
		if panicked := fault.Protect(func() error { ctx, finish = m.Around(ctx, about); return nil }); panicked != nil {
			err = panicked
			break
		}
		x.enter(ctx)
		if finish != nil {
			defer x.tell(finish, m.Payloads)
		}
	}
	x.answer(err)
}

// tell gives middleware the outcome, which stands whatever becomes of that.
func (x *exchange) tell(finish func(Outcome), withPayloads bool) {
	x.noticeExit()
	outcome := Outcome{Failure: x.failure, Declared: x.declared, ReadOnly: x.readOnly}
	if withPayloads && x.route == wip.RouteCallOperation {
		// Both lie in buffers that the next request reuses.
		outcome.Arguments = bytes.Clone(x.Arguments)
		if x.failure == nil {
			outcome.Result = bytes.Clone(x.out[x.resultStart:])
		}
	}
	if panicked := fault.Protect(func() error { finish(outcome); return nil }); panicked != nil {
		x.host.warn(x.request, "middleware failed after the answer", x.Path, panicked)
	}
}

// answer runs the interaction, unless err says that it cannot be.
func (x *exchange) answer(err error) {
	if err == nil {
		err = x.policies.err
	}
	if err == nil {
		err = fault.Protect(x.interact)
	}
	if err != nil {
		// Classifying calls the application's errors and mappings, which may panic too.
		if panicked := fault.Protect(func() error { x.fail(err); return nil }); panicked != nil {
			x.fail(panicked)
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
	x.fail(&fault.Panic{Cause: "runtime.Goexit was called", Stack: debug.Stack()})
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
		Reference: x.Interface, ScopeRef: x.token.Optional(), Descriptor: x.view.Descriptor, Validator: wip.Some(x.view.Validator),
	}
}
