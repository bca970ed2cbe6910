package wiphost

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/wip"
)

// A preparedInterface is a Definition with the rules that one set of policies has for it.
type preparedInterface struct {
	def        *interfaces.Definition
	by         *policies
	operations []preparedOperation
	varies     bool // some operation is hidden per caller
	err        error
}

type preparedOperation struct {
	interfaces.Operation
	rules          []Rules
	needsValidator bool
}

func (p *policies) prepare(def *interfaces.Definition) *preparedInterface {
	if known, _ := def.Prepared.Load().(*preparedInterface); known != nil && known.by == p {
		return known
	}
	prepared := &preparedInterface{def: def, by: p, operations: make([]preparedOperation, len(def.Operations))}
	for i, op := range def.Operations {
		rules, err := p.rulesFor(Operation{Scope: def.Scope, Interface: def.Name, Name: op.Name, ReadOnly: op.ReadOnly, method: interfaces.NewGoMethod(op.Method)})
		prepared.operations[i] = preparedOperation{
			Operation: op.Filtered(p.filters), rules: rules,
			needsValidator: slices.ContainsFunc(rules, func(r Rules) bool { return r.NeedsValidator }),
		}
		prepared.varies = prepared.varies || slices.ContainsFunc(rules, func(r Rules) bool { return r.Visible != nil })
		prepared.err = errors.Join(prepared.err, err, op.CheckFilters(p.filters))
	}
	def.Prepared.Store(prepared)
	return prepared
}

// rulesFor asks each middleware for its rules on an operation.
func (p *policies) rulesFor(op Operation) ([]Rules, error) {
	var all []Rules
	var errs []error
	for _, m := range p.all {
		if m.Operation == nil {
			continue
		}
		var rules Rules
		err := fault.Protect(func() (err error) {
			rules, err = m.Operation(op)
			return err
		})
		all, errs = append(all, rules), append(errs, err)
	}
	if err := errors.Join(errs...); err != nil {
		return all, err
	}
	validated := slices.ContainsFunc(all, func(r Rules) bool { return r.Validate != nil })
	if goMethod := interfaces.MethodOf(op); !validated && goMethod != nil && goMethod.HasRules() {
		return all, fmt.Errorf("%s: its arguments have validate tags or binding tags, and nothing applies them; add host.Use(middleware.Validate())", goMethod)
	}
	return all, nil
}

// view returns the Descriptor that the caller sees, and marks the operations
// that it lacks; hidden is nil if there are none.
func (p *preparedInterface) view(ctx context.Context, ref wip.Reference) (view *interfaces.View, hidden []byte, err error) {
	for i := 0; p.varies && i < len(p.operations); i++ {
		visible, err := every(p.operations[i].rules, func(r *Rules) (bool, error) {
			if r.Visible == nil {
				return true, nil
			}
			return r.Visible(ctx, ref)
		})
		if err != nil {
			return nil, nil, err
		}
		if !visible {
			if hidden == nil {
				hidden = make([]byte, len(p.operations))
			}
			hidden[i] = 1
		}
	}
	return p.def.View(hidden), hidden, p.err
}
