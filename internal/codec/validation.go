package codec

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// A Judge knows what validate rules mean. The plan walks the arguments and asks
// it about one value at a time, so that checking can stop early and name
// places as the wire does.
type Judge struct {
	// Field returns the rule that value breaks, such as "min=3", or "". It
	// panics if the rules are malformed. Parent is the struct that holds value.
	Field func(ctx context.Context, value, parent any, rules string) string
	// BySize, which may be nil, reports whether a rule's verdict depends only on
	// an integer's value, a string's number of characters or a slice's length.
	// Field is then asked once about each small size that it accepts.
	BySize func(rule string) bool
	// Struct, which may be nil, applies rules that are not in validate tags to
	// a struct, and to those of its fields that skip does not name.
	Struct func(ctx context.Context, value any, skip map[string]bool) []Breach
}

// A Breach is a rule that a struct's field breaks.
type Breach struct {
	Field string // in Go
	Rule  string
}

const maxBreaches = 10

// An audit is the state of checking one call's arguments.
type audit struct {
	ctx      context.Context
	breaches []error
}

func (a *audit) full() bool { return len(a.breaches) >= maxBreaches }

// locate says where the breaches after the first n lie.
func (a *audit) locate(n int, at func(error) error) {
	for _, breach := range a.breaches[n:] {
		_ = at(breach) // it adds to the Fault in place
	}
}

func (a *audit) report() string {
	parts := make([]string, 0, maxBreaches)
	for _, breach := range a.breaches[:min(len(a.breaches), maxBreaches)] {
		parts = append(parts, jsonio.Clip(breach.Error(), 380))
	}
	return strings.Join(parts, "; ")
}

// A check audits the value at p, a field of parent or an item in one.
type check func(a *audit, p mem.Ptr, parent any)

// Validation returns the function that applies the validate rules to what
// [Method.Decode] returned, or nil if there are none. Each rule is tried now.
func (m *Method) Validation(judge Judge) (func(ctx context.Context, args any) error, error) {
	v := validation{judge: judge, records: map[*plan]check{}}
	run := v.record(m.args, m.where+": args")
	if run == nil || len(v.errs) > 0 {
		return nil, errors.Join(v.errs...)
	}
	return func(ctx context.Context, args any) error {
		s := scratches.Get().(*scratch)
		s.audit = audit{ctx: ctx}
		run(&s.audit, mem.Target(args), nil)
		a := s.audit
		s.release()
		if len(a.breaches) > 0 {
			return wip.InvalidArguments("%s", a.report())
		}
		return nil
	}, nil
}

// HasRules reports whether the arguments have any validate rule.
func (m *Method) HasRules() bool {
	asked := false
	// Only whether the Judge is asked matters here, not what it finds.
	_, _ = m.Validation(Judge{Field: func(context.Context, any, any, string) string { asked = true; return "" }})
	return asked
}

// A validation compiles checks, and gathers the rules' mistakes.
type validation struct {
	judge   Judge
	records map[*plan]check
	errs    []error
}

// A site is where a value lies: in which struct, and beside which fields.
type site struct {
	where    string
	owner    mem.Type
	siblings []field
}

func (s site) in(step string) site { s.where += step; return s }

func (v *validation) record(p *plan, where string) check {
	if c, done := v.records[p]; done {
		return c
	}
	type fieldCheck struct {
		*field
		owner mem.Type
		run   check
	}
	var checks []fieldCheck
	for i := range p.fields {
		f := &p.fields[i]
		at := site{where + "." + f.source.Name, mem.TypeOf(f.source.owner), p.fields}
		mistakes := len(v.errs)
		if run := v.value(f.plan, f.source.Tag.Get("validate"), at); run != nil {
			checks = append(checks, fieldCheck{f, at.owner, run})
			if len(v.errs) == mistakes {
				v.tryLeftOut(f, run, at)
			}
		}
	}
	whole := v.structRules(p)
	if len(checks) == 0 {
		v.records[p] = whole
		return whole
	}
	v.records[p] = func(a *audit, record mem.Ptr, _ any) {
		for i := range checks {
			c := &checks[i]
			at, ok := c.find(record)
			if !ok {
				continue
			}
			n := len(a.breaches)
			if c.run(a, at, c.owner.Box(c.ownerOf(record))); len(a.breaches) > n {
				if a.locate(n, func(err error) error { return jsonio.InMember(err, c.source.name) }); a.full() {
					return
				}
			}
		}
		if whole != nil {
			whole(a, record, nil)
		}
	}
	return v.records[p]
}

// ownerOf returns the address of the struct that declares f, which must exist.
func (f *field) ownerOf(record mem.Ptr) mem.Ptr {
	start := place{f.hops, f.offset - f.source.Offset}
	p, _ := start.find(record)
	return p
}

// nests reports whether the validator, given a value of p, would go into a struct.
func nests(p *plan) bool {
	kind := Pointee(p.held().typ.Type).Kind()
	return kind == reflect.Struct || kind == reflect.Interface
}

// value compiles the check of a value of p that has the given tag, or returns nil.
func (v *validation) value(p *plan, tag string, at site) check {
	r, held := parseRules(tag), p.held()
	if r.has("-") {
		return nil
	}
	if r.dives && held.elem == nil { // bytes or json: the validator can go in by itself
		r = rules{own: []string{tag}}
	}
	own := v.own(p, r.own, at)
	var inside check
	if !r.has("structonly") && !r.has("nostructlevel") {
		inside = v.inside(held, r, at)
	}
	if inside != nil && isPatch(p.typ.Type) {
		inside = inPayload(inside)
	}
	if inside == nil && own == nil {
		return nil
	}
	if inside == nil {
		return func(a *audit, value mem.Ptr, parent any) { own(a, value, parent) }
	}
	skipsEmpty := r.skipsEmpty() && !p.nullable
	return func(a *audit, value mem.Ptr, parent any) {
		if own != nil && !own(a, value, parent) || skipsEmpty && p.typ.Value(value).IsZero() {
			return
		}
		if value, ok := p.unwrap(value); ok {
			inside(a, value, parent)
		}
	}
}

// unwrap returns the address of the held value, or false if there is none.
func (p *plan) unwrap(value mem.Ptr) (mem.Ptr, bool) {
	for ; p.inner != nil; p = p.inner {
		var ok bool
		if value, ok = p.open(value); !ok {
			return value, false
		}
	}
	return value, p.absent == nil || !p.absent(value)
}

// own compiles the rules on a value itself. The result reports whether they hold.
func (v *validation) own(p *plan, list []string, at site) func(a *audit, value mem.Ptr, parent any) bool {
	if !slices.ContainsFunc(list, func(rule string) bool { return !steers(rule) || rule == "structonly" && nests(p) }) {
		return nil
	}
	held := p.held()
	// The validator treats a pointer to zero as present, as a sent value is.
	box, none := held.typ.Box, any(nil)
	if p.inner != nil {
		box, none = held.typ.Pointer, held.typ.Pointer(mem.Ptr{})
	}
	phrase := func(list []string) string { return strings.Join(list, ",") }
	if nests(p) {
		// Given a struct, the validator ignores the rules and checks the fields.
		// Given one as an item, it does the reverse when told to.
		plain := box
		box = func(value mem.Ptr) any { return []any{plain(value)} }
		if p.inner == nil {
			single := mem.TypeOf(reflect.ArrayOf(1, held.typ.Type))
			box = single.Box
		}
		none = []any{none}
		phrase = func(list []string) string { return "dive," + strings.Join(list, ",") + ",nostructlevel" }
	}
	v.try(list, phrase, box, held, at)
	all := phrase(list)
	whenAbsent := v.whenAbsent(list, phrase, none, at)
	judge := v.judge.Field
	if held.kind == wip.KindJSON {
		judge = wary(judge, list)
	}
	var known *verdicts
	if v.judge.BySize != nil && !slices.ContainsFunc(list, func(rule string) bool { return !steers(rule) && !v.judge.BySize(rule) }) {
		known = newVerdicts(&held.typ)
	}
	return func(a *audit, value mem.Ptr, parent any) bool {
		var broken string
		if value, ok := p.unwrap(value); ok {
			accepted, bit := known.of(value)
			if accepted != nil && accepted.Load()&bit != 0 {
				return true
			}
			if broken = judge(a.ctx, box(value), parent, all); broken == "" && accepted != nil {
				accepted.Or(bit)
			}
		} else if whenAbsent != "" {
			broken = judge(a.ctx, none, parent, whenAbsent)
		}
		if broken != "" {
			a.breaches = append(a.breaches, jsonio.Faultf("%s", parseRules(strings.Join(list, ",")).breachWords(broken, p, at.siblings)))
		}
		return broken == ""
	}
}

// wary serves json values, whose sender picks their Go type: a rule that
// panics on that type is broken.
func wary(judge func(context.Context, any, any, string) string, list []string) func(context.Context, any, any, string) string {
	return func(ctx context.Context, value, parent any, rules string) (broken string) {
		defer func() {
			if recover() != nil {
				broken = list[len(list)-1]
			}
		}()
		return judge(ctx, value, parent, rules)
	}
}
