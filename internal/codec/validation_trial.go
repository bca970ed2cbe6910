package codec

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/rules"
	"github.com/wipgo/wipgo/wip"
)

// try runs each rule alone, since one that fails or skips hides those after it.
func (v *validation) try(list []string, q question, held *plan, at location) {
	tag := rules.Parse(joinRules(list))
	var samples []any
	for _, sample := range samplesOf(held.typ.Type) {
		samples = append(samples, q.present(held.typ.Copy(sample)))
	}
	v.tryOn(samples, tag.Own, q.text, at)
	if !tag.Dives {
		return
	}
	// The plan has no items here, so the validator dives by itself. It builds a
	// name for every item, which under two dives takes quadratic memory.
	t := held.typ.Type
	switch items := rules.Parse(tag.Items); {
	case items.Dives:
		v.mistake(at, "the rules cannot dive twice into a %s; declare the types of its items", shortName(t))
	case isCollection(t) || t.Kind() == reflect.Interface && held.kind == wip.KindJSON:
		if t.Kind() != reflect.Interface {
			t = t.Elem()
		}
		v.tryOn(samplesOf(t), items.Own, joinRules, at)
		v.tryOn([]any{""}, rules.Parse(tag.Keys).Own, joinRules, at)
	default:
		v.mistake(at, "the rule \"dive\" needs a slice or a map, and this is a %s; drop it", shortName(t))
	}
}

// samplesOf returns values of t on which a sound rule, for one of them at
// least, does not panic.
func samplesOf(t reflect.Type) []any {
	switch {
	case t.Kind() == reflect.Pointer: // a converted one
		return []any{reflect.New(t.Elem()).Interface()}
	case t.Kind() == reflect.Interface && t.NumMethod() == 0:
		return []any{"", []any{}}
	}
	return []any{reflect.Zero(t).Interface()}
}

func (v *validation) tryOn(samples []any, list []string, asText func([]string) string, at location) {
	for _, alternatives := range slices.DeleteFunc(slices.Clone(list), rules.IsDirective) {
		for rule := range strings.SplitSeq(alternatives, "|") {
			v.tryRule(samples, rule, asText, at)
		}
	}
}

func (v *validation) tryRule(samples []any, rule string, asText func([]string) string, at location) {
	if rule == "" {
		v.mistake(at, "its validate tag has an empty rule; drop the stray comma or bar")
		return
	}
	others, wanted := rules.OtherFields(rule)
	owner := at.owner.New()
	ask := func(sample any, rule string) any {
		return panicOf(func() { v.validator.Field(context.Background(), sample, at.owner.Box(owner), asText([]string{rule})) })
	}
	var cause any
	for _, sample := range samples {
		cause = ask(sample, rule)
		if cause == nil {
			break
		}
	}
	for i, other := range others {
		name, _ := rules.FirstField(other)
		f, found := at.owner.FieldByName(name)
		switch {
		case !found:
			v.mistake(at, "the rule %q names no field of %s; use the field's Go name", rule, shortName(at.owner.Type))
			return
		case f.Name == other && isWrapper(f.Type) && (wanted != nil || rules.ComparesFields(rule)):
			v.mistake(at, "the rule %q cannot see into a %s; make %s a pointer", rule, shortName(f.Type), other)
			return
		case cause == nil && i < len(wanted):
			// A nil field or an earlier condition would hide a value that does not parse.
			if field, err := at.owner.Value(owner).FieldByIndexErr(f.Index); err == nil && field.CanSet() && field.Kind() == reflect.Pointer {
				field.Set(reflect.New(f.Type.Elem()))
			}
			cause = ask(samples[0], rules.Name(rule)+"="+other+" "+wanted[i])
		}
	}
	v.panicked(at, rule, cause)
}

func (v *validation) panicked(at location, rule string, cause any) {
	if cause != nil {
		v.mistake(at, "the rule %q cannot be applied (%v); mend the validate tag, or pass a validator that has the rule to middleware.ValidateWith", rule, cause)
	}
}

func (v *validation) mistake(at location, format string, args ...any) {
	v.errs = append(v.errs, fmt.Errorf("%s: %s", at.where, fmt.Sprintf(format, args...)))
}

// whenAbsent returns the rules that still apply to a value that was left
// out, or "". Only the Validator knows what an alias stands for, so it is asked: a
// rule that refuses nil for want of a value to test is dropped.
func (v *validation) whenAbsent(list []string, q question, at location) string {
	var kept []string
	for _, rule := range list {
		if rules.Omits(rule) {
			break
		}
		keep := rules.AboutPresence(rule)
		if !keep && !rules.IsDirective(rule) {
			panicOf(func() {
				broken := v.validator.Field(context.Background(), q.absent, at.owner.Box(at.owner.New()), q.text([]string{rule}))
				keep = broken == "" || rules.AboutPresence(broken)
			})
		}
		if keep {
			kept = append(kept, rule)
		}
	}
	if kept == nil {
		return ""
	}
	return q.text(kept)
}

// tryLeftOut finds an optional field that no caller could leave out.
func (v *validation) tryLeftOut(f *field, run check, at location) {
	tag := v.rulesOf(f.source.Tag)
	dependsOnOthers := slices.ContainsFunc(rules.Parse(tag).Own, func(rule string) bool {
		return rules.AboutPresence(rule) || rules.ComparesFields(rule)
	})
	mayStayNil := len(f.pointers) > 0 && f.fallback == nil // behind an embedded pointer
	needsVisit := f.plan.converts() && (f.defaulted() || f.plan.held().standIn != nil)
	if !f.optional || dependsOnOthers || mayStayNil || needsVisit {
		return
	}
	r, value := report{ctx: context.Background()}, f.plan.typ.New()
	v.panicked(at, tag, panicOf(func() {
		if f.fill(&decoder{ctx: r.ctx, budget: minBudget}, value) == nil {
			run(&r, value, at.owner.Box(at.owner.New()))
		}
	}))
	switch {
	case len(r.faults) == 0:
	case f.fallback != nil:
		v.mistake(at, "its default breaks its own rule (%s); change one of them", r.String())
	default:
		v.mistake(at, "left out, it breaks its own rule (%s); give it a default tag, or start the validate tag with omitempty or required", r.String())
	}
}
