package reflectdesc

import (
	"context"
	"database/sql"
	"reflect"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
)

func nilFault() error {
	return jsonio.Faultf("there is no value; declare a result that can be nil with registry.Optional, and leave nil out of lists")
}

func isNilPointer(p mem.Ptr) bool { return p.Deref().Nil() }

func pointerPlan(elem *plan) *plan {
	return &plan{
		standIn:  elem,
		nullable: true,
		absent:   isNilPointer,
		inner:    mem.Ptr.Deref,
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

// isNull reports whether t is shaped like sql.NullString: a value, then Valid.
// That takes in the same idea in other packages, such as gorm.DeletedAt.
func isNull(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && t.NumField() == 2 && t.Field(0).IsExported() &&
		t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool && has[sql.Scanner](t)
}

func nullPlan(t reflect.Type, elem *plan) *plan {
	offset := t.Field(1).Offset
	valid := func(p mem.Ptr) *bool { return mem.At[bool](p.Add(offset)) }
	return &plan{
		standIn:  elem,
		nullable: true,
		absent:   func(p mem.Ptr) bool { return !*valid(p) },
		inner:    func(p mem.Ptr) mem.Ptr { return p },
		encode: func(ctx context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			if !*valid(p) {
				return b, nilFault()
			}
			return elem.encode(ctx, b, p)
		},
		decode: func(d *decoder, p mem.Ptr) error {
			*valid(p) = true
			return elem.decode(d, p)
		},
	}
}
