package wiphost

import (
	"errors"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// maxListedPath bounds the path of an Object whose children are asked for. Each
// gets a copy, so one long name would take memory thousands of times over.
const maxListedPath = 8 << 10

// observe answers with the Object at the path, and its children to the depth.
func (x *exchange) observe() (err error) {
	if x.Depth > 0 && len(x.Path) > maxListedPath {
		return wip.ResourceLimitExceeded("the path is past the limit of %d bytes for listing children; ask for depth 0", maxListedPath)
	}
	limits := engine.Limits{Objects: x.config.maxObjects, Levels: x.config.maxNesting, Memory: x}
	x.observation, err = x.visit.Observe(x.Path, x.Depth, limits)
	return err
}

// fetchInterface answers with the Descriptor as this caller sees it. The
// Interface exists for the caller only if its scope Object does.
func (x *exchange) fetchInterface() error {
	return x.visit.Run(x.Interface.Scope, x.Interface.Scope, false, x)
}

// errWrites starts a call again, because its operation is no longer read-only.
var errWrites = errors.New("the operation needs the guard for writing")

// callOperation checks the preconditions, runs the operation, encodes its
// result and reads the new validator, all in one visit.
func (x *exchange) callOperation() error {
	x.visit.SetConditional(x.Validator.Present)
	x.resultStart = len(x.out)
	err := x.visit.Run(x.Path, x.Interface.Scope, x.expectsWrite(), x)
	if err != nil && errors.Is(err, errWrites) {
		err = x.visit.Run(x.Path, x.Interface.Scope, true, x)
	}
	return err
}

// Visit does the work of fetch_interface or call_operation, under the Guard.
func (x *exchange) Visit(n *engine.Node) error {
	if x.route == wip.RouteFetchInterface {
		return x.fetch(n)
	}
	x.out = x.out[:x.resultStart] // a transaction may run this again
	return x.call(n)
}

func (x *exchange) fetch(scope *engine.Node) error {
	ref := x.Interface
	known, err := x.policies.known(scope.Context(), ref)
	if err != nil {
		return err
	}
	if !known {
		return engine.ErrAbsent
	}
	def, scopeRef, err := scope.Scoped(ref.Name)
	if err != nil {
		return err
	}
	if def == nil {
		return engine.ErrAbsent
	}
	if x.view, _, err = x.policies.prepare(def).view(scope.Context(), ref); err != nil {
		return err
	}
	x.token, x.declared = scopeRef, true
	return nil
}

// expectsWrite foresees whether the call needs its Guard for writing.
func (x *exchange) expectsWrite() bool {
	// An exchange is reused, and its next call often has the same Interface.
	if x.recent == nil || !x.recent.Is(x.Interface) || x.recent.Definition() == nil {
		x.recent = x.host.registry.Find(x.Interface)
	}
	if x.recent == nil {
		return false
	}
	def := x.recent.Definition()
	if def == nil {
		return false
	}
	i, declared := def.Index(x.Operation)
	return declared && !def.Operations[i].ReadOnly
}

// call follows the specification's list of preconditions, with the wire's order
// of failures. 1: the target exists, or the visit would not have come here.
func (x *exchange) call(target *engine.Node) error {
	ctx, c := target.Context(), &x.Call

	// 2: the Object is the one that the caller saw.
	var seen engine.Snapshot
	if err := target.LookForCall(&seen, c); err != nil {
		return err
	}
	if c.Validator.Present && !seen.Validator.Accepts(c.Validator.Value) {
		return refuse(wip.CodeValidatorMismatch, "the Object at %s is not as it was observed; observe it again", c.Path)
	}

	// 3: it lists the Interface, in the scope that the caller saw.
	def, scopeRef, err := target.Interface(&seen, c)
	switch {
	case err != nil:
		return err
	case def == nil:
		return refuse(wip.CodeInterfaceMismatch, "the Object does not list the Interface %s in the scope %s", c.Interface.Name, c.Interface.Scope)
	case c.ScopeRef.Present && !scopeRef.Is(c.ScopeRef.Value):
		return refuse(wip.CodeInterfaceMismatch, "scope_ref is not that of the Object at %s; fetch the Interface again", c.Interface.Scope)
	}

	// 4: the Descriptor is the one that the caller saw.
	iface := x.policies.prepare(def)
	view, hidden, err := iface.view(ctx, c.Interface)
	switch {
	case err != nil:
		return err
	case !c.InterfaceValidator.Present && (def.Mutable || iface.varies):
		return refuse(wip.CodeInterfaceValidatorRequired, "the Interface %s can change; send the validator from fetch_interface", def.Name)
	case c.InterfaceValidator.Present && c.InterfaceValidator.Value != view.Validator:
		return refuse(wip.CodeInterfaceValidatorMismatch, "the Interface %s is not as it was fetched; fetch it again", def.Name)
	}

	// 5: it declares the operation, and the call has what that asks for.
	i, declared := def.Index(c.Operation)
	if !declared || hidden != nil && hidden[i] != 0 {
		return unknownOperation(c.Operation, view)
	}
	op := &iface.operations[i]
	x.declared, x.readOnly = true, op.ReadOnly
	if !op.ReadOnly && !target.MayWrite() {
		return errWrites
	}
	if op.needsValidator && !c.Validator.Present {
		return refuse(wip.CodeValidatorRequired, "%s needs the Object's validator; observe it, and send that as target.validator", op.Name)
	}

	// 6: the arguments fit.
	args, err := op.Decode(ctx, c.Arguments, x.config.maxNesting-1)
	if misfit, ok := err.(*jsonio.Fault); ok { //nolint:errorlint // a wrapped one is the application's, and private
		return wip.InvalidArguments("%v", misfit)
	}
	if err != nil {
		return err
	}
	x.decoded = true
	for i := range op.rules {
		if validate := op.rules[i].Validate; validate != nil {
			if err := validate(ctx, args); err != nil {
				return err
			}
		}
	}

	// 7: the caller may.
	allowed, err := every(op.rules, func(r *Rules) (bool, error) {
		if r.Allow == nil {
			return true, nil
		}
		return r.Allow(ctx, Call{Object{c.Path, target.Value()}, c.Interface, op.Name, op.ReadOnly, args})
	})
	if err != nil {
		return err
	}
	if !allowed {
		return refuse(wip.CodePermissionDenied, "this caller may not call %s here", op.Name)
	}
	return x.invoke(target, &seen, &op.Operation, args)
}

// invoke runs an operation whose preconditions hold.
func (x *exchange) invoke(target *engine.Node, seen *engine.Snapshot, op *interfaces.Operation, args any) error {
	if err := target.Context().Err(); err != nil {
		return err
	}
	if !op.ReadOnly {
		if err := target.StartWrite(seen); err != nil {
			return err
		}
	}
	x.running.Store(op)
	out, outcome, err := op.Invoke(target.StartMethod(), target.Value(), args, x.out)
	if err != nil {
		if x.promisesNoEffect(err) {
			return errors.Join(target.Refused(seen), err)
		}
		return err
	}
	x.out = out
	// A write has happened, so its result goes out whatever it costs.
	if err := x.spendOnResult(); err != nil && op.ReadOnly {
		return err
	}
	x.token, err = target.Answered(seen, x.Validator, outcome == codec.Failed)
	return err
}

// promisesNoEffect reports whether an operation's error says that it changed nothing.
func (x *exchange) promisesNoEffect(err error) bool {
	refusal := x.host.refusal(err)
	return refusal != nil && refusal.Code != wip.CodeOperationOutcomeUnknown || errors.Is(err, engine.ErrAbsent)
}

func unknownOperation(name string, view *interfaces.View) error {
	var names []string
	for _, op := range view.Descriptor.Operations {
		names = append(names, op.Name)
	}
	message := "no operation " + jsonio.Show(name) + "; declared: " + jsonio.Choices(names, []byte(name))
	return &wip.Refusal{Code: wip.CodeOperationNotFound, Message: message}
}
