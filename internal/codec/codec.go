package codec

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"sync"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
)

// A scratch holds what a call needs on the heap only because plans and
// reflection hide it from escape analysis. Nothing that the application sees
// points into it.
type scratch struct {
	decoder decoder
	report  report
	ctx     context.Context
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) release() {
	*s = scratch{}
	scratches.Put(s)
}

// decodeInto reads data, one whole JSON text, into the zero value at p.
func decodeInto(ctx context.Context, pl *plan, p mem.Ptr, data []byte, nesting int) error {
	s := scratches.Get().(*scratch)
	d := &s.decoder
	d.Reader, d.ctx, d.budget = jsonio.NewReader(data, nesting), ctx, max(minBudget, growth*len(data))
	err := pl.decode(d, p)
	if err == nil {
		err = d.End()
	}
	d.Release()
	s.release()
	return err
}

var plainPlans sync.Map // planKey to *plan

// plainPlan compiles t with no Catalog.
func plainPlan(t reflect.Type, dir direction) (*plan, error) {
	if p, ok := plainPlans.Load(planKey{t, dir}); ok {
		return p.(*plan), nil
	}
	c := newCompiler(nil)
	c.dir, c.loose = dir, true
	p := c.plan(t, shortName(t))
	if len(c.errs) > 0 {
		return nil, errors.Join(c.errs...)
	}
	plainPlans.Store(planKey{t, dir}, p)
	return p, nil
}

// Marshal returns value as a Host would write it, for a client that shares the
// Host's Go types.
func Marshal(value any) ([]byte, error) {
	if value == nil {
		return []byte("null"), nil
	}
	p, err := plainPlan(reflect.TypeOf(value), outward)
	if err != nil {
		return nil, err
	}
	return p.encode(context.Background(), make([]byte, 0, 128), p.typ.Unbox(value))
}

// Unmarshal replaces what into points to with data, read as a Host would write
// it. A struct takes the members that it has fields for.
func Unmarshal(data []byte, into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("cannot unmarshal into %T; pass a pointer to a value", into)
	}
	p, err := plainPlan(target.Type().Elem(), inward)
	if err != nil {
		return err
	}
	target.Elem().SetZero()
	return decodeInto(context.Background(), p, mem.Target(into), data, maxResultNesting)
}
