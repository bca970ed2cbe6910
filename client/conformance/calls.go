package conformance

import (
	"slices"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

const (
	// maxCalls bounds the calls about Objects and arguments.
	maxCalls = 20000
	// scopesPerDescriptor is how many of the Interfaces that differ only in their
	// scope are called.
	scopesPerDescriptor = 3
)

// wrong is a validator or a ref that no Host is expected to have given.
var wrong = wip.Some("d2lwLWNoZWNrLXdyb25n")

// A probe spoils a call whose preconditions hold, and says how it must then fail.
type probe struct {
	what  string
	alter func(*wip.Call)
	want  []wip.Code
}

func codes(want ...wip.Code) []wip.Code { return want }

// A target is an Object with one of its Interfaces, or with none.
type target struct {
	visit
	iface wip.Interface
}

// call has the right preconditions, and nothing else right: each probe thus
// shows as well that its failure comes before those of operation and arguments.
func (t *target) call() wip.Call {
	return wip.Call{
		Path: t.path, Validator: t.object.Validator,
		Interface: t.iface.Reference, ScopeRef: t.iface.ScopeRef, InterfaceValidator: t.iface.Validator,
		Operation: absent, Arguments: []byte(`{"` + absent + `":1}`),
	}
}

func (c *checker) checkCalls() {
	start := &target{c.visited[0], wip.Interface{Reference: wip.Reference{Scope: wip.Root, Name: absent}}}
	c.checkObjectOrder(start)
	type kind struct{ name, descriptor string }
	called := map[kind]int{}
	ran := map[string]bool{}
	for _, p := range c.interfaces {
		key := kind{p.Reference.Name, string(p.Descriptor.AppendJSON(nil))}
		called[key]++
		if called[key] > scopesPerDescriptor {
			continue
		}
		t := &target{p.by, p.Interface}
		c.checkObjectOrder(t)
		c.checkInterfaceOrder(t)
		c.checkArguments(t, ran)
	}
}

func (c *checker) checkObjectOrder(t *target) {
	unlisted := func(call *wip.Call) { call.Interface.Name, call.InterfaceValidator = absent, wrong }
	probes := []probe{
		{"a wrong Object validator", func(call *wip.Call) { call.Validator = wrong; unlisted(call) }, codes(wip.CodeValidatorMismatch)},
		{"an Interface that the Object does not list", unlisted, codes(wip.CodeInterfaceMismatch)},
	}
	if _, err := c.host.Observe(c.ctx, t.path.Child(absent), 0); err != nil {
		probes = append(probes, probe{"an absent Object", func(call *wip.Call) {
			call.Path, call.Validator = call.Path.Child(absent), wrong
			unlisted(call)
		}, codes(wip.CodeNotFound)})
	}
	if i := slices.IndexFunc(c.interfaces, func(p listedInterface) bool {
		return p.Reference.Scope.Contains(t.path) && !slices.Contains(t.object.Interfaces, p.Reference)
	}); i >= 0 {
		other := c.interfaces[i]
		probes = append(probes, probe{"an Interface that only another Object lists", func(call *wip.Call) {
			call.Interface, call.ScopeRef, call.InterfaceValidator = other.Reference, other.ScopeRef, other.Validator
		}, codes(wip.CodeInterfaceMismatch)})
	}
	for _, p := range probes {
		c.try(t, RuleOrder, textview.Path(t.path), p)
	}
}

func (c *checker) checkInterfaceOrder(t *target) {
	undeclared := codes(wip.CodeOperationNotFound)
	unvalidated := undeclared
	if t.iface.Validator.Present { // which may or may not mean that it is mutable
		unvalidated = codes(wip.CodeInterfaceValidatorRequired, wip.CodeOperationNotFound)
	}
	for _, p := range []probe{
		{"a scope that is no ancestor", func(call *wip.Call) {
			call.Interface.Scope, call.ScopeRef = call.Path.Child(absent), wip.Optional{}
		}, codes(wip.CodeInterfaceMismatch)},
		{"a wrong scope_ref", func(call *wip.Call) { call.ScopeRef, call.InterfaceValidator = wrong, wrong }, codes(wip.CodeInterfaceMismatch)},
		{"a wrong Interface validator", func(call *wip.Call) { call.InterfaceValidator = wrong }, codes(wip.CodeInterfaceValidatorMismatch)},
		{"an undeclared operation", func(*wip.Call) {}, undeclared},
		{"an undeclared operation, with no scope_ref", func(call *wip.Call) { call.ScopeRef = wip.Optional{} }, undeclared},
		{"an undeclared operation, with no Object validator", func(call *wip.Call) { call.Validator = wip.Optional{} }, undeclared},
		{"an undeclared operation, with no Interface validator", func(call *wip.Call) { call.InterfaceValidator = wip.Optional{} }, unvalidated},
	} {
		c.try(t, RuleOrder, textview.Path(t.path), p)
	}
}

// try sends a probe, and reports whether an operation may have run. Others may be
// using the Host, so a refusal that a change would explain is tried again.
func (c *checker) try(t *target, rule Rule, where string, p probe) (ran bool) {
	for range 3 {
		if c.calls >= maxCalls {
			c.skip(rule, where, "the check stopped at its limit of %d calls", maxCalls)
			return false
		}
		call := t.call()
		p.alter(&call)
		_, err := c.host.CallOperation(c.ctx, call)
		code := wip.CodeOf(err)
		if slices.Contains(p.want, code) {
			return false
		}
		ran = code == "" || code == wip.CodeOperationOutcomeUnknown
		if ran || !c.refresh(t) {
			c.expect(rule, where, "a call with "+p.what, err, p.want...)
			return ran
		}
	}
	c.skip(rule, textview.Path(t.path), "it changed too often to be called, or is gone")
	return false
}

// refresh reports whether a target is no longer as it was.
func (c *checker) refresh(t *target) bool {
	before := t.call()
	o, err := c.host.Observe(c.ctx, t.path, 0)
	if err != nil {
		return wip.CodeOf(err) == wip.CodeNotFound
	}
	t.object = o.Object
	if t.iface.Descriptor != nil {
		if !slices.Contains(o.Object.Interfaces, t.iface.Reference) {
			return true
		}
		if now, ok := c.fetch(listedInterface{t.iface, t.visit}); ok {
			if !slices.Equal(now.Descriptor.AppendJSON(nil), t.iface.Descriptor.AppendJSON(nil)) && now.Validator != t.iface.Validator {
				return true // and stays stale: the probes might be valid calls to the new one
			}
			t.iface.ScopeRef, t.iface.Validator = now.ScopeRef, now.Validator
		}
	}
	after := t.call()
	return before.Validator != after.Validator || before.ScopeRef != after.ScopeRef || before.InterfaceValidator != after.InterfaceValidator
}

// checkArguments sends invalid arguments. ran holds the sorts of mistake that the
// Host has accepted, which are not sent again: a lax Host runs each sort once, and
// not once for each operation. Read-only operations go first, so that it is one of
// those that runs wherever it can be.
func (c *checker) checkArguments(t *target, ran map[string]bool) {
	want := codes(wip.CodeInvalidArguments)
	if !t.object.Validator.Present {
		want = append(want, wip.CodeValidatorRequired)
	}
	schema := wip.NewSchema(t.iface.Descriptor)
	var reads, writes []wip.Operation
	for _, op := range t.iface.Descriptor.Operations {
		if op.ReadOnly() {
			reads = append(reads, op)
		} else {
			writes = append(writes, op)
		}
	}
	for _, op := range slices.Concat(reads, writes) {
		where := textview.Path(t.path) + " " + textview.OperationName(t.iface.Reference, op.Name)
		samples, ok := invalidArguments(schema, op.Parameters, t.path.Child(absent))
		if !ok {
			c.skip(RuleArguments, where, "its smallest arguments are too large")
		}
		for _, m := range samples {
			// This is what makes sure that a sound Host runs nothing.
			if _, err := schema.Arguments(op.Name, []byte(m.json), wip.Walk{}); err != nil && !ran[m.what] {
				ran[m.what] = c.try(t, RuleArguments, where, probe{m.what, func(call *wip.Call) {
					call.Operation, call.Arguments = op.Name, []byte(m.json)
				}, want})
			}
		}
	}
}
