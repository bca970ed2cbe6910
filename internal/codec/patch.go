package codec

import (
	"context"
	"reflect"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

var patchPackage = reflect.TypeFor[wip.Patch[bool]]().PkgPath()

// isPatch reports whether t is an instance of wip.Patch.
func isPatch(t reflect.Type) bool {
	return t.PkgPath() == patchPackage && strings.HasPrefix(t.Name(), "Patch[")
}

// patchPlan serves a wip.Patch of value: an optional union of clear and set.
func patchPlan(t reflect.Type, value *plan) *plan {
	const clearCase, setCase = 0, 1
	cases := []variant{clearCase: unionCase("clear", "", nil), setCase: unionCase("set", "", value)}
	names := caseRecord(cases)
	// The value is the first field, so it has the Patch's own address.
	offsets := [...]uintptr{setCase: t.Field(1).Offset, clearCase: t.Field(2).Offset}
	is := func(p mem.Ptr, c int) *bool { return mem.At[bool](p.Add(offsets[c])) }
	return &plan{
		kind:     wip.KindUnion,
		cases:    cases,
		nullable: true,
		absent:   func(p mem.Ptr) bool { return !*is(p, setCase) && !*is(p, clearCase) },
		inner:    value,
		open:     func(p mem.Ptr) (mem.Ptr, bool) { return p, *is(p, setCase) },
		rebuild:  func(value *plan) *plan { return patchPlan(t, value) },
		encode: func(ctx context.Context, b []byte, p mem.Ptr) ([]byte, error) {
			for c := range cases {
				if *is(p, c) {
					return cases[c].encode(ctx, b, p)
				}
			}
			return b, nilFault()
		},
		decode: func(d *decoder, p mem.Ptr) error {
			c, err := d.Union(names, func(_ int, r *jsonio.Reader) error { return d.within(r, value, p) })
			if err == nil {
				*is(p, c) = true
			}
			return err
		},
	}
}
