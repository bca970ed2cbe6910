package wiphost

import (
	"errors"
	"slices"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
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
	limits := tree.Limits{Objects: x.config.maxObjects, Levels: x.config.maxNesting}
	x.observation, err = x.visit.Observe(x.Path, x.Depth, limits)
	return err
}

// fetchInterface answers with the Descriptor as this caller sees it. The
// Interface exists for the caller only if its scope Object does.
func (x *exchange) fetchInterface() error {
	ref := x.Interface
	return x.visit.Run(ref.Scope, ref.Scope, false, func(scope *tree.Node) error {
		if known, err := x.policies.known(scope.Context(), ref); err != nil {
			return err
		} else if !known {
			return tree.ErrAbsent
		}
		def, scopeRef, err := scope.Scoped(ref.Name)
		if err != nil {
			return err
		}
		if def == nil {
			return tree.ErrAbsent
		}
		if x.view, _, err = x.policies.prepare(def).view(scope.Context(), ref); err != nil {
			return err
		}
		x.token, x.declared = scopeRef, true
		return nil
	})
}

// errWrites starts a call again, because its operation is no longer read-only.
var errWrites = errors.New("the operation needs the guard for writing")

// callOperation checks the preconditions, runs the operation, encodes its
// result and reads the new validator, all in one visit.
func (x *exchange) callOperation() error {
	x.visit.Conditional = x.Validator.Present
	write, start := x.writes(), len(x.out)
	visit := func(target *tree.Node) error {
		x.out = x.out[:start]
		return x.call(target, write)
	}
	err := x.visit.Run(x.Path, x.Interface.Scope, write, visit)
	if err != nil && errors.Is(err, errWrites) {
		write = true
		err = x.visit.Run(x.Path, x.Interface.Scope, write, visit)
	}
	return err
}

// writes foresees whether the call needs its guard for writing.
func (x *exchange) writes() bool {
	if i := x.find(); i != nil {
		if def := i.Definition(); def != nil {
			n, ok := def.Index(x.Operation)
			return ok && !def.Operations[n].ReadOnly
		}
	}
	return false
}

// find looks up the call's Interface, which is often that of the call before.
func (x *exchange) find() *registry.Interface {
	if x.recent == nil || !x.recent.Is(x.Interface) || x.recent.Definition() == nil {
		x.recent = x.host.registry.Find(x.Interface)
	}
	return x.recent
}

// call follows the specification's list of preconditions, with the wire's order
// of failures. 1: the target exists, or the visit would not have come here.
func (x *exchange) call(target *tree.Node, write bool) error {
	ctx, c := target.Context(), &x.Call

	// 2: the Object is the one that the caller saw.
	var seen tree.Sight
	if err := target.Look(&seen, c.Validator.Present || !write); err != nil {
		return err
	}
	if c.Validator.Present && !seen.Validator.Is(c.Validator.Value) {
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
	n, declared := def.Index(c.Operation)
	if !declared || hidden != nil && hidden[n] != 0 {
		return unknownOperation(c.Operation, view)
	}
	op, rules := &def.Operations[n], iface.rules[n]
	if x.declared = true; !op.ReadOnly && !write && op.Method != nil {
		return errWrites
	}
	if !c.Validator.Present && slices.ContainsFunc(rules, func(r Rules) bool { return r.NeedsValidator }) {
		return refuse(wip.CodeValidatorRequired, "%s needs the Object's validator; observe it, and send that as target.validator", op.Name)
	}

	// 6: the arguments fit.
	args, err := op.Decode(ctx, c.Arguments, x.config.maxNesting-1)
	if fault, ok := err.(*jsonio.Fault); ok { //nolint:errorlint // a wrapped one is the application's, and private
		return wip.InvalidArguments("%v", fault)
	} else if err != nil {
		return err
	}
	x.decoded = true
	for i := range rules {
		if validate := rules[i].Validate; validate != nil {
			if err := validate(ctx, args); err != nil {
				return err
			}
		}
	}

	// 7: the caller may.
	allowed, err := every(rules, func(r *Rules) (bool, error) {
		if r.Allow == nil {
			return true, nil
		}
		return r.Allow(ctx, Call{Object{c.Path, target.Value()}, c.Interface, op.Name, op.ReadOnly, args})
	})
	if err != nil {
		return err
	} else if !allowed {
		return refuse(wip.CodePermissionDenied, "this caller may not call %s here", op.Name)
	}
	return x.invoke(target, &seen, op, args)
}

// invoke runs an operation whose preconditions hold.
func (x *exchange) invoke(target *tree.Node, seen *tree.Sight, op *registry.Operation, args any) error {
	ctx := target.Context()
	if err := ctx.Err(); err != nil {
		return err
	}
	if !op.ReadOnly {
		if err := target.Write(seen); err != nil {
			return err
		}
	}
	x.running.Store(op)
	out, outcome, err := op.Invoke(ctx, target.Value(), args, x.out)
	if err != nil {
		if r := x.host.refusal(err); r != nil && r.Code != wip.CodeOperationOutcomeUnknown {
			x.visit.Unwrite()
		}
		return err
	}
	if x.out, x.token = out, seen.Validator; !op.ReadOnly {
		x.token, err = target.Written(seen, outcome == codec.Failed)
	}
	return err
}

func unknownOperation(name string, view *registry.View) error {
	var names []string
	for _, op := range view.Descriptor.Operations {
		names = append(names, op.Name)
	}
	message := "no operation " + jsonio.Show(name) + "; declared: " + jsonio.Choices(names, []byte(name))
	return &wip.Refusal{Code: wip.CodeOperationNotFound, Message: message}
}
