package reflectdesc

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/mem"
)

// try runs each rule alone, since one that fails or skips hides those after it.
func (v *validation) try(list []string, phrase func([]string) string, box func(mem.Ptr) any, held *plan, at site) {
	sample := held.typ.New()
	if held.typ.Kind() == reflect.Pointer { // a converted one
		held.typ.Value(sample).Set(reflect.New(held.typ.Elem()))
	}
	for _, alternatives := range slices.DeleteFunc(slices.Clone(list), steers) {
		for rule := range strings.SplitSeq(alternatives, "|") {
			name, other, _ := strings.Cut(rule, "=")
			other, _, _ = strings.Cut(other, ".")
			if _, found := at.owner.FieldByName(other); !found && strings.HasSuffix(name, "field") && fieldComparisons[name] != "" {
				v.mistake(at, "the rule %q names no field of %s; use the field's Go name", rule, shortName(at.owner.Type))
			}
			v.attempt(at, rule, func() {
				v.judge.Field(context.Background(), box(sample), at.owner.Box(at.owner.New()), phrase([]string{rule}))
			})
		}
	}
}

func (v *validation) attempt(at site, rule string, run func()) {
	defer func() {
		if cause := recover(); cause != nil {
			v.mistake(at, "the rule %q cannot be applied (%v); mend the validate tag, or pass a validator that has the rule to middleware.ValidateWith", rule, cause)
		}
	}()
	run()
}

func (v *validation) mistake(at site, format string, args ...any) {
	v.errs = append(v.errs, fmt.Errorf("%s: %s", at.where, fmt.Sprintf(format, args...)))
}

// tryLeftOut finds an optional field that no caller could leave out.
func (v *validation) tryLeftOut(f *field, run check, at site) {
	tag := f.source.Tag.Get("validate")
	dependent := slices.ContainsFunc(parseRules(tag).own, func(rule string) bool {
		name, _, _ := strings.Cut(rule, "=")
		return aboutPresence(name) || strings.Contains(name, "field")
	})
	if !f.optional || dependent || len(f.hops) > 0 && f.fallback == nil || f.plan.held().standIn != nil {
		return
	}
	a, value := audit{ctx: context.Background()}, f.plan.typ.New()
	v.attempt(at, tag, func() {
		if f.fallback == nil || decodeInto(a.ctx, f.plan, value, f.fallback, maxResultNesting) == nil {
			run(&a, value, at.owner.Box(at.owner.New()))
		}
	})
	switch {
	case len(a.breaches) == 0:
	case f.fallback != nil:
		v.mistake(at, "its default breaks its own rule (%s); change one of them", a.report())
	default:
		v.mistake(at, "left out, it breaks its own rule (%s); give it a default tag, or start the validate tag with omitempty", a.report())
	}
}
