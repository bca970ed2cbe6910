package codec

import (
	"context"
	"reflect"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// items returns the first item and the length of the slice or array at p.
func items(t reflect.Type) func(p mem.Ptr) (mem.Ptr, int) {
	if t.Kind() == reflect.Slice {
		return mem.Ptr.Items
	}
	length := t.Len()
	return func(p mem.Ptr) (mem.Ptr, int) { return p, length }
}

func listPlan(t reflect.Type, elem *plan) *plan {
	span, size := items(t), elem.typ.Size()
	p := &plan{kind: wip.KindList, elem: elem, decode: sliceDecoder(t, elem)}
	p.rebuild = func(elem *plan) *plan { return listPlan(t, elem) }
	p.encode = func(ctx context.Context, b []byte, p mem.Ptr) (_ []byte, err error) {
		first, n := span(p)
		b = append(b, '[')
		for i := range n {
			start := len(b)
			b, err = elem.encode(ctx, b, first.Add(uintptr(i)*size))
			switch {
			case err == nil:
				b = append(b, ',')
			case isHidden(err) && t.Kind() == reflect.Slice: // an array has a fixed length
				b = b[:start]
			default:
				return b, jsonio.InItem(cannotLeaveOut(err), i)
			}
		}
		return closeWith(b, ']'), nil
	}
	if t.Kind() == reflect.Array {
		p.decode = arrayDecoder(t.Len(), elem)
		p.form = "a list of exactly " + count(t.Len(), "item")
	}
	return p
}

func sliceDecoder(t reflect.Type, elem *plan) func(*decoder, mem.Ptr) error {
	typ, size := mem.TypeOf(t), elem.typ.Size()
	// The first allocation is for up to four items, or one if they are large.
	start := min(4, max(1, 256/int(max(size, 1))))
	return func(d *decoder, p mem.Ptr) error {
		if err := d.OpenList(); err != nil {
			return err
		}
		var first mem.Ptr
		n, room := 0, 0
		for ; d.More(); n++ {
			if n == room {
				more := max(n, start)
				if err := d.spend(uintptr(more) * size); err != nil {
					return err
				}
				slice := typ.Value(p)
				p.SetLen(n)
				slice.Grow(more)
				first, _ = p.Items()
				room = slice.Cap()
			}
			if err := elem.decode(d, first.Add(uintptr(n)*size)); err != nil {
				return jsonio.InItem(err, n)
			}
		}
		if n == 0 {
			*mem.At[[]struct{}](p) = []struct{}{} // sent, so not nil
		}
		p.SetLen(n)
		return nil
	}
}

func arrayDecoder(length int, elem *plan) func(*decoder, mem.Ptr) error {
	return func(d *decoder, p mem.Ptr) error {
		if err := d.OpenList(); err != nil {
			return err
		}
		for n := 0; ; n++ {
			more := d.More()
			if more != (n < length) {
				return jsonio.Faultf("want exactly %s", count(length, "item"))
			}
			if !more {
				return nil
			}
			if err := elem.decode(d, p.Add(uintptr(n)*elem.typ.Size())); err != nil {
				return jsonio.InItem(err, n)
			}
		}
	}
}
