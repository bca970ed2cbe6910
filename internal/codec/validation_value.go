package codec

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/rules"
	"github.com/wipgo/wipgo/wip"
)

// value compiles the check of a value of p that has the given rules, or returns nil.
func (v *validation) value(p *plan, text string, at location) check {
	if p.onlyIfSent {
		return v.ifSent(p, text, at)
	}
	tag, held := rules.Parse(text), p.held()
	if tag.Has("-") {
		return nil
	}
	if tag.Dives && held.elem == nil { // bytes or json: the validator can go in by itself
		tag = rules.Tag{Own: []string{text}}
	}
	own := v.own(p, tag.Own, at)
	var inside check
	if !tag.Has("structonly") && !tag.Has("nostructlevel") {
		inside = v.inside(held, tag, at)
	}
	switch {
	case inside == nil && own == nil:
		return nil
	case inside == nil:
		return func(r *report, value mem.Ptr, parent any) { own(r, value, parent) }
	case p.kind == wip.KindUnion && p.inner != nil: // a Patch
		inside = inPayload(inside)
	}
	skipsEmpty := tag.SkipsEmpty() && !p.nullable
	return func(r *report, value mem.Ptr, parent any) {
		if own != nil && !own(r, value, parent) {
			return
		}
		if skipsEmpty && p.typ.Value(value).IsZero() {
			return
		}
		if value, ok := p.unwrap(value); ok {
			inside(r, value, parent)
		}
	}
}

// ifSent compiles the check of a parameter of Expose's update.
func (v *validation) ifSent(p *plan, text string, at location) check {
	run := v.value(p.inner, text, at)
	if run == nil {
		return nil
	}
	return func(r *report, cell mem.Ptr, parent any) {
		if value, sent := p.open(cell); sent {
			run(r, value, parent)
		}
	}
}

// An ownCheck applies the rules on a value itself, and reports whether they hold.
type ownCheck func(r *report, value mem.Ptr, parent any) bool

// own compiles the rules on a value itself, or returns nil if they test nothing.
func (v *validation) own(p *plan, list []string, at location) ownCheck {
	testsNothing := !slices.ContainsFunc(list, func(rule string) bool { return !rules.IsDirective(rule) })
	if testsNothing || !p.held().decimal || v.comparesByItself(p) {
		return v.byValidator(p, list, at)
	}
	var comparisons, others []string
	for _, rule := range list {
		if rules.ComparesFields(rule) {
			v.mistake(at, "the rule %q cannot compare two values of %s; compare them in the method", rule, shortName(p.held().typ.Type))
		}
		if rules.IsComparison(rule) || rules.Omits(rule) {
			comparisons = append(comparisons, rule)
		}
		if !rules.IsComparison(rule) {
			others = append(others, rule)
		}
	}
	first, second := v.byValidator(p, others, at), v.asNumber(p, comparisons, at)
	switch {
	case first == nil:
		return second
	case second == nil:
		return first
	}
	return func(r *report, value mem.Ptr, parent any) bool {
		return first(r, value, parent) && second(r, value, parent)
	}
}

// comparesByItself reports whether the application has taught its validator the
// decimal type that p holds. The stock validator panics on it, or counts its words.
func (v *validation) comparesByItself(p *plan) bool {
	held := p.held()
	return held.typ.Kind() == reflect.Struct && panicOf(func() {
		v.validator.Field(context.Background(), []any{held.typ.Box(held.typ.New())}, nil, "dive,gte=0,nostructlevel")
	}) == nil
}

// asNumber compiles comparisons, such as gt=0, on the value of a decimal.
func (v *validation) asNumber(p *plan, list []string, at location) ownCheck {
	firstComparison := slices.IndexFunc(list, rules.IsComparison)
	if firstComparison < 0 {
		return nil
	}
	v.tryOn([]any{0.0}, list, joinRules, at)
	all, held := joinRules(list), p.held()
	return func(r *report, value mem.Ptr, parent any) bool {
		value, present := p.unwrap(value)
		if !present {
			return true
		}
		broken := list[firstComparison] // NaN satisfies none
		if number, ok := held.decimalAsFloat(r.ctx, value); ok {
			var asked any = number
			if p.inner != nil {
				asked = &number // so that omitempty does not skip a zero that was sent
			}
			broken = v.validator.Field(r.ctx, asked, parent, all)
		}
		if broken != "" {
			r.add(describeRule(broken, p, at.siblings))
		}
		return broken == ""
	}
}

func joinRules(list []string) string { return strings.Join(list, ",") }

// A question is how the validator is asked about the values of one plan.
type question struct {
	present func(held mem.Ptr) any // the argument for a value
	absent  any                    // the argument for none
	text    func(list []string) string
}

// holdsStruct reports whether the validator, given a value of p, would go into a struct.
func holdsStruct(p *plan) bool {
	kind := Pointee(p.held().typ.Type).Kind()
	return kind == reflect.Struct || kind == reflect.Interface
}

func questionFor(p *plan) question {
	held := p.held()
	q := question{present: held.typ.Box, text: joinRules}
	if p.inner != nil {
		// The validator treats a pointer to zero as present, as a sent value is.
		q.present, q.absent = held.typ.Pointer, held.typ.Pointer(mem.Ptr{})
	}
	if !holdsStruct(p) {
		return q
	}
	// Given a struct, the validator ignores the rules and checks the fields. Given
	// one as the item of a list, it does the reverse when told to.
	if p.inner != nil {
		q.present = func(value mem.Ptr) any { return []any{held.typ.Pointer(value)} }
	} else {
		listOfOne := mem.TypeOf(reflect.ArrayOf(1, held.typ.Type))
		q.present = listOfOne.Box
	}
	q.absent = []any{q.absent}
	q.text = func(list []string) string { return "dive," + joinRules(list) + ",nostructlevel" }
	return q
}

// byValidator compiles rules that the validator applies to the Go value as it is.
func (v *validation) byValidator(p *plan, list []string, at location) ownCheck {
	tests := func(rule string) bool { return !rules.IsDirective(rule) || rule == "structonly" && holdsStruct(p) }
	if !slices.ContainsFunc(list, tests) {
		return nil
	}
	held, q := p.held(), questionFor(p)
	v.try(list, q, held, at)
	all, whenAbsent := q.text(list), v.whenAbsent(list, q, at)
	ask := v.validator.Field
	if held.kind == wip.KindJSON {
		ask = panicBreaks(ask, list[len(list)-1])
	}
	cache := v.sizeCacheFor(held, list)
	tag := rules.Parse(joinRules(list))
	return func(r *report, value mem.Ptr, parent any) bool {
		var broken string
		if value, present := p.unwrap(value); present {
			accepted, bit := cache.slot(value)
			if accepted != nil && accepted.Load()&bit != 0 {
				return true
			}
			broken = ask(r.ctx, q.present(value), parent, all)
			if broken == "" && accepted != nil {
				accepted.Or(bit)
			}
		} else if whenAbsent != "" {
			broken = ask(r.ctx, q.absent, parent, whenAbsent)
		}
		switch {
		case broken == "":
			return true
		case tag.Dives && !tag.Has(broken): // the validator went into bytes or json by itself
			r.add("a part of it must satisfy " + broken)
		default:
			r.add(describeRule(broken, p, at.siblings))
		}
		return false
	}
}

// panicBreaks serves json values, whose sender picks their Go type. A panic on
// that type counts as breaking rule.
func panicBreaks(ask FieldValidator, rule string) FieldValidator {
	return func(ctx context.Context, value, parent any, text string) (broken string) {
		defer func() {
			if recover() != nil {
				broken = rule
			}
		}()
		return ask(ctx, value, parent, text)
	}
}

func (r *report) add(problem string) { r.faults = append(r.faults, jsonio.Faultf("%s", problem)) }
