package wiphost

import (
	"context"
	"errors"
	"reflect"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/paths"
	"github.com/wipgo/wipgo/internal/state"
	"github.com/wipgo/wipgo/wip"
)

// policies is the middleware in use. It never changes, so a request is judged by
// one set throughout. It is the [engine.Host] of a visit.
type policies struct {
	host    *Host
	all     []Middleware
	around  []*Middleware  // those that have an Around
	filters []codec.Filter // keep hidden values out of results
	err     error          // fails every request

	hidesObjects, hidesInterfaces bool
}

func (h *Host) newPolicies(all []Middleware) *policies {
	p := &policies{host: h, all: all}
	for i := range all {
		m := &all[i]
		p.hidesObjects = p.hidesObjects || m.Visible != nil
		p.hidesInterfaces = p.hidesInterfaces || m.Listed != nil || m.Known != nil
		if m.Around != nil {
			p.around = append(p.around, m)
		}
		if m.Visible != nil && m.ValueType != nil {
			p.filters = append(p.filters, codec.Filter{Type: m.ValueType, Hidden: m.hidesInResult})
		}
		if _, failsOnlyItsOperations := errors.AsType[*fault.Local](m.Err); !failsOnlyItsOperations {
			p.err = errors.Join(p.err, m.Err)
		}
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

func (p *policies) Hides() (objects, interfaces bool) { return p.hidesObjects, p.hidesInterfaces }

func (p *policies) Refusal(err error) *wip.Refusal { return p.host.refusal(err) }

func (p *policies) Warn(ctx context.Context, message string, path wip.Path, err error) {
	p.host.warn(ctx, message, path, err)
}

func (p *policies) Visible(n *engine.Node) (bool, error) {
	return every(p.all, func(m *Middleware) (bool, error) {
		if m.Visible == nil {
			return true, nil
		}
		return m.judge(n, func(object Object) (bool, error) { return m.Visible(n.Context(), object) })
	})
}

func (p *policies) HidesPath(ctx context.Context, path wip.Path) bool {
	for _, m := range p.all {
		for at := wip.Root; m.ByPath && m.Visible != nil; at = paths.Toward(at, path) {
			var visible bool
			// No Guard is held, so a rule that uses the transaction fails, and says nothing.
			err := fault.Protect(func() (err error) {
				visible, err = m.Visible(ctx, Object{Path: at})
				return err
			})
			if err == nil && !visible {
				return true
			}
			if at == path {
				break
			}
		}
	}
	return false
}

func (p *policies) Listed(n *engine.Node, ref wip.Reference) (bool, error) {
	if known, err := p.known(n.Context(), ref); !known {
		return false, err
	}
	return every(p.all, func(m *Middleware) (bool, error) {
		if m.Listed == nil {
			return true, nil
		}
		return m.judge(n, func(object Object) (bool, error) { return m.Listed(n.Context(), object, ref) })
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

// judge asks a rule about an Object. A rule for one type is also asked about the
// record that the Object was made of, which its value may only wrap.
func (m *Middleware) judge(n *engine.Node, ask func(Object) (bool, error)) (bool, error) {
	allowed, err := ask(Object{n.Path(), n.Value()})
	record := n.Record()
	if !allowed || err != nil || m.ValueType == nil || record == nil || !cast.Fits(reflect.TypeOf(record), m.ValueType) {
		return allowed, err
	}
	return ask(Object{n.Path(), record})
}

// hidesInResult reports whether a value, given by a pointer, must be left out of a result.
func (m *Middleware) hidesInResult(ctx context.Context, pointer any) (bool, error) {
	visible, err := m.Visible(ctx, Object{Value: pointer})
	if visible || err != nil {
		return false, err
	}
	// A method that hides its own Object, say by making it a draft, may still return it.
	called := engine.NodeOf(ctx)
	return !isOrCopies(pointer, called.Value()) && !isOrCopies(pointer, called.Record()), nil
}

// isOrCopies reports whether pointer leads to value, or to an equal copy of it.
func isOrCopies(pointer, value any) bool {
	if value == nil || codec.Pointee(reflect.TypeOf(value)) != reflect.TypeOf(pointer).Elem() {
		return false
	}
	if reflect.TypeOf(value).Kind() == reflect.Pointer && value == pointer {
		return true
	}
	mayRead := state.OwnLock(reflect.TypeOf(value)) == ""
	return mayRead && reflect.DeepEqual(reflect.ValueOf(pointer).Elem().Interface(), reflect.Indirect(reflect.ValueOf(value)).Interface())
}
