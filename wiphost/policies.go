package wiphost

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// policies is the middleware in use, sorted into stages. It never changes, so a
// request is judged by one set throughout.
type policies struct {
	all    []Middleware
	tree   tree.Policy
	around []func(context.Context, Interaction) (context.Context, func(Outcome))
	err    error
}

func (h *Host) newPolicies(all []Middleware) *policies {
	p := &policies{all: all, tree: tree.Policy{Refusal: h.refusal, Warn: h.warn}}
	for _, m := range all {
		if m.Visible != nil {
			p.tree.Visible = p.visible
		}
		if m.Listed != nil || m.Known != nil {
			p.tree.Listed = p.listed
		}
		if m.Around != nil {
			p.around = append(p.around, m.Around)
		}
		p.err = errors.Join(p.err, m.Err)
	}
	return p
}

// every reports whether ask says yes to each item, and stops at the first that does not.
func every[T any](items []T, ask func(*T) (bool, error)) (bool, error) {
	for i := range items {
		if ok, err := ask(&items[i]); !ok || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (p *policies) visible(ctx context.Context, path wip.Path, value any) (bool, error) {
	return every(p.all, func(m *Middleware) (bool, error) {
		if m.Visible == nil {
			return true, nil
		}
		return m.Visible(ctx, Object{path, value})
	})
}

func (p *policies) known(ctx context.Context, ref wip.Reference) (bool, error) {
	return every(p.all, func(m *Middleware) (bool, error) {
		if m.Known == nil {
			return true, nil
		}
		return m.Known(ctx, ref)
	})
}

func (p *policies) listed(ctx context.Context, path wip.Path, value any, ref wip.Reference) (bool, error) {
	if ok, err := p.known(ctx, ref); !ok {
		return false, err
	}
	return every(p.all, func(m *Middleware) (bool, error) {
		if m.Listed == nil {
			return true, nil
		}
		return m.Listed(ctx, Object{path, value}, ref)
	})
}

// prepared is a Definition with the rules that one set of policies has for it.
type prepared struct {
	*registry.Definition
	by     *policies
	rules  [][]Rules // for each operation
	varies bool      // some operation is hidden per caller
	err    error
}

func (p *policies) prepare(def *registry.Definition) *prepared {
	if known, _ := def.Prepared.Load().(*prepared); known != nil && known.by == p {
		return known
	}
	out := &prepared{Definition: def, by: p, rules: make([][]Rules, len(def.Operations))}
	for i, op := range def.Operations {
		var errs []error
		for _, m := range p.all {
			if m.Operation != nil {
				var rules Rules
				err := protect(func() (err error) {
					rules, err = m.Operation(Operation{def.Scope, def.Name, op.Name, op.ReadOnly, op.Method})
					return err
				})
				out.rules[i], errs = append(out.rules[i], rules), append(errs, err)
				out.varies = out.varies || rules.Visible != nil
			}
		}
		err := errors.Join(errs...)
		validated := slices.ContainsFunc(out.rules[i], func(r Rules) bool { return r.Validate != nil })
		if err == nil && !validated && op.Method != nil && op.Method.HasRules() {
			err = fmt.Errorf("%s: its arguments have validate tags, and nothing applies them; add host.Use(middleware.Validate())", op.Method)
		}
		out.err = errors.Join(out.err, err)
	}
	def.Prepared.Store(out)
	return out
}

// view returns the Descriptor that the caller sees, and marks the operations
// that it lacks; hidden is nil if there are none.
func (p *prepared) view(ctx context.Context, ref wip.Reference) (view *registry.View, hidden []byte, err error) {
	for i := 0; p.varies && i < len(p.rules); i++ {
		visible, err := every(p.rules[i], func(r *Rules) (bool, error) {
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
				hidden = make([]byte, len(p.rules))
			}
			hidden[i] = 1
		}
	}
	return p.View(hidden), hidden, p.err
}
