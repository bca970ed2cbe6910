package codec

import (
	"context"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
)

func nilFault() error {
	return jsonio.Faultf("there is no value; declare a result that can be nil with registry.Optional, leave nil out of lists, and set a field that is validated as required")
}

func isNilPointer(p mem.Ptr) bool { return p.Deref().Nil() }

func pointerPlan(elem *plan) *plan {
	return &plan{
		standIn:  elem,
		nullable: true,
		absent:   isNilPointer,
		inner:    elem,
		open:     func(p mem.Ptr) (mem.Ptr, bool) { return p.Deref(), !isNilPointer(p) },
		rebuild:  pointerPlan,
		encode: func(ctx context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			if isNilPointer(p) {
				return b, nilFault()
			}
			return elem.encode(ctx, b, p.Deref())
		},
		decode: func(d *decoder, p mem.Ptr) error {
			if err := d.spend(elem.typ.Size()); err != nil {
				return err
			}
			*mem.At[mem.Ptr](p) = elem.typ.New()
			return elem.decode(d, p.Deref())
		},
	}
}
