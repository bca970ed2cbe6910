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

	// The answer: an observation, a view, or a result in out.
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
func (x *exchange) run(read func() error) *wip.Failure {
	err := protect(read)
	x.parsed.Store(true)
	x.visit.Start(x.request, x.host.tree, &x.policies.tree, x.caller)
	if len(x.policies.around) == 0 {
		return x.answer(err)
	}
	about := Interaction{Route: x.route, Caller: x.caller}
	if err == nil {
		about.Path, about.Interface, about.Operation = x.Path, x.Interface, x.Operation
	}
	var ctx context.Context = x.request
	finishers := make([]func(Outcome), 0, 4)
	if fault := protect(func() error {
		for _, around := range x.policies.around {
			var finish func(Outcome)
			ctx, finish = around(ctx, about)
			finishers = append(finishers, finish)
		}
		return nil
	}); fault != nil {
		err = fault
	} else {
		x.visit.Start(ctx, x.host.tree, &x.policies.tree, x.caller)
	}
	failure := x.answer(err)
	for i := len(finishers) - 1; i >= 0; i-- {
		// The answer stands, whatever becomes of those who watch it.
		if fault := protect(func() error { finishers[i](Outcome{failure, x.declared}); return nil }); fault != nil {
			x.host.warn(x.request, "middleware failed after the answer", x.Path, fault)
		}
	}
	return failure
}

// answer runs the interaction, unless err says that it cannot be.
func (x *exchange) answer(err error) (failure *wip.Failure) {
	if err == nil {
		err = x.policies.err
	}
	if err == nil {
		err = protect(x.interact)
	}
	if err == nil {
		return nil
	}
	// Classifying calls the application's errors and mappings, which may panic too.
	if fault := protect(func() error { failure = x.failure(err); return nil }); fault != nil {
		return x.failure(fault)
	}
	return failure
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
