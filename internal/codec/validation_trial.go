package codec

import (
	"context"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// try runs each rule alone, since one that fails or skips hides those after it.
func (v *validation) try(list []string, phrase func([]string) string, box func(mem.Ptr) any, held *plan, at site) {
	r := parseRules(strings.Join(list, ","))
	var samples []any
	for _, sample := range samplesOf(held.typ.Type) {
		samples = append(samples, box(held.typ.Copy(sample)))
	}
	v.tryOn(samples, r.own, phrase, at)
	if !r.dives {
		return
	}
	// The plan has no items here, so the validator dives by itself. It builds a
	// name for every item, which under two dives takes quadratic memory.
	t, plain := held.typ.Type, func(list []string) string { return list[0] }
	switch items := parseRules(r.items); {
	case items.dives:
		v.mistake(at, "the rules cannot dive twice into a %s; declare the types of its items", shortName(t))
	case isCollection(t) || t.Kind() == reflect.Interface && held.kind == wip.KindJSON:
		if t.Kind() != reflect.Interface {
			t = t.Elem()
		}
		v.tryOn(samplesOf(t), items.own, plain, at)
		v.tryOn([]any{""}, parseRules(r.keys).own, plain, at)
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

func (v *validation) tryOn(samples []any, list []string, phrase func([]string) string, at site) {
	for _, alternatives := range slices.DeleteFunc(slices.Clone(list), steers) {
		for rule := range strings.SplitSeq(alternatives, "|") {
			v.tryRule(samples, rule, phrase, at)
		}
	}
}

func (v *validation) tryRule(samples []any, rule string, phrase func([]string) string, at site) {
	if rule == "" {
		v.mistake(at, "its validate tag has an empty rule; drop the stray comma or bar")
		return
	}
	name, param, _ := strings.Cut(rule, "=")
	others, wanted := comparedFields(name, param)
	owner := at.owner.New()
	ask := func(sample any, rule string) any {
		return panicOf(func() { v.judge.Field(context.Background(), sample, at.owner.Box(owner), phrase([]string{rule})) })
	}
	var cause any
	for _, sample := range samples {
		if cause = ask(sample, rule); cause == nil {
			break
		}
	}
	for i, other := range others {
		f, found := at.owner.FieldByName(other[:strings.IndexAny(other+".", ".[")])
		switch {
		case !found:
			v.mistake(at, "the rule %q names no field of %s; use the field's Go name", rule, shortName(at.owner.Type))
			return
		case f.Name == other && (isNull(f.Type) || isPatch(f.Type)) && (wanted != nil || strings.Contains(name, "field")):
			v.mistake(at, "the rule %q cannot see into a %s; make %s a pointer", rule, shortName(f.Type), other)
			return
		case cause == nil && i < len(wanted):
			// A nil field or an earlier condition would hide a value that does not parse.
			if field, err := at.owner.Value(owner).FieldByIndexErr(f.Index); err == nil && field.CanSet() && field.Kind() == reflect.Pointer {
				field.Set(reflect.New(f.Type.Elem()))
			}
			cause = ask(samples[0], name+"="+other+" "+wanted[i])
		}
	}
	v.panicked(at, rule, cause)
}

var ruleParam = regexp.MustCompile(`'[^']*'|\S+`)

// comparedFields returns the other fields that a rule names, and for a
// condition the values that it wants them to have.
func comparedFields(name, param string) (fields, values []string) {
	words := ruleParam.FindAllString(param, -1)
	switch {
	case conditions[name] != "":
		for pair := range slices.Chunk(words[:len(words)&^1], 2) {
			fields, values = append(fields, pair[0]), append(values, pair[1])
		}
	case fieldComparisons[name] != "":
		fields = words
	}
	return fields, values
}

func panicOf(run func()) (cause any) {
	defer func() { cause = recover() }()
	run()
	return nil
}

func (v *validation) panicked(at site, rule string, cause any) {
	if cause != nil {
		v.mistake(at, "the rule %q cannot be applied (%v); mend the validate tag, or pass a validator that has the rule to middleware.ValidateWith", rule, cause)
	}
}

func (v *validation) mistake(at site, format string, args ...any) {
	v.errs = append(v.errs, fmt.Errorf("%s: %s", at.where, fmt.Sprintf(format, args...)))
}

// whenAbsent returns the rules that still apply to none, a value that was left
// out, or "". Only the Judge knows what an alias stands for, so it is asked: a
// rule that refuses nil for want of a value to test is dropped.
func (v *validation) whenAbsent(list []string, phrase func([]string) string, none any, at site) string {
	var kept []string
	for _, rule := range list {
		if strings.HasPrefix(rule, "omit") && steers(rule) {
			break
		}
		keep := aboutPresence(rule)
		if !keep && !steers(rule) {
			panicOf(func() {
				broken := v.judge.Field(context.Background(), none, at.owner.Box(at.owner.New()), phrase([]string{rule}))
				keep = broken == "" || aboutPresence(broken)
			})
		}
		if keep {
			kept = append(kept, rule)
		}
	}
	if kept == nil {
		return ""
	}
	return phrase(kept)
}

// tryLeftOut finds an optional field that no caller could leave out.
func (v *validation) tryLeftOut(f *field, run check, at site) {
	tag := f.source.Tag.Get("validate")
	dependent := slices.ContainsFunc(parseRules(tag).own, func(rule string) bool {
		name, _, _ := strings.Cut(rule, "=")
		return aboutPresence(name) || strings.Contains(name, "field")
	})
	if !f.optional || dependent || len(f.hops) > 0 && f.fallback == nil || f.plan.converts() && (f.defaulted() || f.plan.held().standIn != nil) {
		return
	}
	a, value := audit{ctx: context.Background()}, f.plan.typ.New()
	v.panicked(at, tag, panicOf(func() {
		if f.fill(&decoder{ctx: a.ctx, budget: minBudget}, value) == nil {
			run(&a, value, at.owner.Box(at.owner.New()))
		}
	}))
	switch {
	case len(a.breaches) == 0:
	case f.fallback != nil:
		v.mistake(at, "its default breaks its own rule (%s); change one of them", a.report())
	default:
		v.mistake(at, "left out, it breaks its own rule (%s); give it a default tag, or start the validate tag with omitempty or required", a.report())
	}
}
