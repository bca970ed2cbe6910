package engine

import (
	"context"
	"time"

	"github.com/wipgo/wipgo/internal/guard"
)

// Application code gets one of three contexts, each built on the one before: the
// Visit itself for a store, a Node's for policies and WIP methods, and the
// method's. They are views of structs that exist anyway, so none is allocated.

type (
	visitKey  struct{}
	nodeKey   struct{}
	methodKey struct{}
)

// VisitOf returns the innermost visit that ctx belongs to, or nil.
func VisitOf(ctx context.Context) *Visit {
	v, _ := ctx.Value(visitKey{}).(*Visit)
	return v
}

// NodeOf returns the Node whose code got ctx, or nil.
func NodeOf(ctx context.Context) *Node {
	n, _ := ctx.Value(nodeKey{}).(*Node)
	return n
}

// Deadline is the request's.
func (v *Visit) Deadline() (time.Time, bool) { return v.ctx.Deadline() }

// Done is the request's.
func (v *Visit) Done() <-chan struct{} { return v.ctx.Done() }

// Err is the request's.
func (v *Visit) Err() error { return v.ctx.Err() }

// Value adds the visit, and the Guard that it holds, to the request's values. It
// keeps back those of an outer visit, whose method has called this Host, but for
// that visit's lock.
func (v *Visit) Value(key any) any {
	switch key.(type) {
	case visitKey:
		return v
	case nodeKey, methodKey:
		return nil
	case guard.HoldKey:
		return v.hold.Load()
	}
	if h := v.hold.Load(); h != nil && h.Loan().Answers(key) {
		return h.Loan()
	}
	return v.ctx.Value(key)
}

// guarded returns the context that the store gave for the visit, or else the Visit.
func (v *Visit) guarded() context.Context {
	if h := v.hold.Load(); h != nil {
		if ctx := h.Context(); ctx != nil {
			return ctx
		}
	}
	return v
}

type nodeContext Node

func (c *nodeContext) Deadline() (time.Time, bool) { return c.visit.guarded().Deadline() }
func (c *nodeContext) Done() <-chan struct{}       { return c.visit.guarded().Done() }
func (c *nodeContext) Err() error                  { return c.visit.guarded().Err() }

func (c *nodeContext) Value(key any) any {
	switch key.(type) {
	case nodeKey:
		return (*Node)(c)
	case visitKey:
		return c.visit
	}
	return c.visit.guarded().Value(key)
}

// A methodContext lends the lock for only as long as the method runs. A goroutine
// that the method leaves behind must not write while the Host encodes the result.
type methodContext struct {
	*nodeContext
	loan guard.Loan
}

func (c *methodContext) Value(key any) any {
	if key == (methodKey{}) || c.loan.Answers(key) {
		return &c.loan
	}
	return c.nodeContext.Value(key)
}

// Returned makes it a codec.MethodContext.
func (c *methodContext) Returned() context.Context {
	c.loan.End()
	return c.nodeContext
}
