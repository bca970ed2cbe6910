package codec

import (
	"context"
	"database/sql"
	"reflect"
	"slices"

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

// nullShape returns t, or the one type that it wraps by embedding, if that is
// shaped like sql.NullString: a value, then Valid. Otherwise it returns nil.
func nullShape(t reflect.Type) reflect.Type {
	switch {
	case t.Kind() != reflect.Struct:
	case t.NumField() == 1 && t.Field(0).Anonymous:
		return nullShape(t.Field(0).Type)
	case t.NumField() == 2 && t.Field(0).IsExported() && t.Field(1).Name == "Valid" && t.Field(1).Type.Kind() == reflect.Bool && has[sql.Scanner](t):
		return t
	}
	return nil
}

func isNull(t reflect.Type) bool { return nullShape(t) != nil }

// plainNulls are packages whose marshalers write just the value held, unless that is an array.
var plainNulls = []string{"github.com/google/uuid", "gorm.io/gorm", "github.com/jackc/pgx/v5/pgtype"}

// null compiles an optional value. Marshalers of its own may reshape or redact
// what it holds, so they are used.
func (c *compiler) null(t reflect.Type, where string) *plan {
	held := nullShape(t).Field(0).Type
	if !hasMarshalers(t) || slices.Contains(plainNulls, t.PkgPath()) && (held.Kind() != reflect.Array || isText(held)) {
		return nullPlan(t, c.plan(held, where))
	}
	whole := c.marshaled(t, where)
	whole.typ = mem.TypeOf(t)
	c.hider.guard(whole)
	return nullPlan(t, whole)
}

func nullPlan(t reflect.Type, elem *plan) *plan {
	offset := nullShape(t).Field(1).Offset
	valid := func(p mem.Ptr) *bool { return mem.At[bool](p.Add(offset)) }
	return &plan{
		standIn:  elem,
		nullable: true,
		absent:   func(p mem.Ptr) bool { return !*valid(p) },
		inner:    elem,
		open:     func(p mem.Ptr) (mem.Ptr, bool) { return p, *valid(p) },
		rebuild:  func(elem *plan) *plan { return nullPlan(t, elem) },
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
