package codec

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/rules"
	"github.com/wipgo/wipgo/wip"
)

// A Validator knows what rules mean. The plan walks the arguments and asks it
// about one value at a time, so that checking can stop early and name places as
// the wire does.
type Validator struct {
	Field FieldValidator
	// BySize, which may be nil, reports whether a rule's verdict depends only on
	// an integer's value, a string's number of characters or a slice's length.
	// Field is then asked once about each small size that it accepts.
	BySize func(rule string) bool
	// Struct, which may be nil, applies rules that are not in tags to a struct,
	// and to those of its fields that skip does not name.
	Struct func(ctx context.Context, value any, skip map[string]bool) []Violation
	// ReadsTag reports whether the validator itself takes rules from a struct tag
	// of that key. They apply as well as those under validate and binding.
	ReadsTag func(key string) bool
}

// A FieldValidator returns the rule that value breaks, such as "min=3", or "". It
// panics if the rules are malformed. Parent is the struct that holds value.
type FieldValidator func(ctx context.Context, value, parent any, rules string) string

// A Violation is a rule that a struct's field breaks.
type Violation struct {
	Field string // in Go
	Rule  string
}

const maxFaults = 10

// A report gathers the broken rules of one call's arguments.
type report struct {
	ctx    context.Context
	faults []error
}

func (r *report) full() bool { return len(r.faults) >= maxFaults }

// locate says where the faults after the first n lie.
func (r *report) locate(n int, at func(error) error) {
	for _, fault := range r.faults[n:] {
		_ = at(fault) // it adds to the Fault in place
	}
}

func (r *report) String() string {
	parts := make([]string, 0, maxFaults)
	for _, fault := range r.faults[:min(len(r.faults), maxFaults)] {
		parts = append(parts, jsonio.Clip(fault.Error(), 380))
	}
	return strings.Join(parts, "; ")
}

// A check applies rules to the value at p, a field of parent or an item in one.
type check func(r *report, p mem.Ptr, parent any)

// Validation returns the function that applies the validate rules to what
// [Method.Decode] returned, or nil if there are none. Each rule is tried now.
func (m *Method) Validation(validator Validator) (func(ctx context.Context, args any) error, error) {
	v := validation{validator: validator, records: map[*plan]check{}}
	run := v.record(m.args, m.where+": args")
	if run == nil || len(v.errs) > 0 {
		return nil, errors.Join(v.errs...)
	}
	return func(ctx context.Context, args any) error {
		s := scratches.Get().(*scratch)
		s.report = report{ctx: ctx}
		run(&s.report, mem.Target(args), nil)
		r := s.report
		s.release()
		if len(r.faults) > 0 {
			return wip.InvalidArguments("%s", r.String())
		}
		return nil
	}, nil
}

// HasRules reports whether the arguments have any validate rule.
func (m *Method) HasRules() bool {
	asked := false
	ask := func(context.Context, any, any, string) string {
		asked = true
		return ""
	}
	// Only whether the Validator is asked matters here, not what it finds.
	_, _ = m.Validation(Validator{Field: ask, ReadsTag: func(key string) bool { return slices.Contains(rules.Keys, key) }})
	return asked
}

// A validation compiles checks, and gathers the rules' mistakes.
type validation struct {
	validator Validator
	records   map[*plan]check
	errs      []error
}

// A location is where a value lies: in which struct, and beside which fields.
type location struct {
	where    string
	owner    mem.Type
	siblings []field
}

func (l location) in(step string) location {
	l.where += step
	return l
}

// rulesOf returns the rules in a field's tags.
func (v *validation) rulesOf(tags reflect.StructTag) string {
	return rules.Lookup(tags, v.ruleKeys(tags))
}

// ruleKeys returns those keys of a field's tags that hold rules.
func (v *validation) ruleKeys(tags reflect.StructTag) []string {
	keys, _ := splitTag(string(tags))
	return slices.DeleteFunc(keys, func(key string) bool { return !slices.Contains(rules.Keys, key) && !v.validator.ReadsTag(key) })
}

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
		at := location{where + "." + f.source.Name, mem.TypeOf(f.source.owner), p.fields}
		mistakes := len(v.errs)
		if run := v.value(f.plan, v.rulesOf(f.source.Tag), at); run != nil {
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
	v.records[p] = func(r *report, record mem.Ptr, _ any) {
		for i := range checks {
			c := &checks[i]
			at, ok := c.find(record)
			if !ok {
				continue
			}
			n := len(r.faults)
			c.run(r, at, c.owner.Box(c.ownerOf(record)))
			if len(r.faults) > n {
				r.locate(n, func(err error) error { return jsonio.InMember(err, c.source.name) })
				if r.full() {
					return
				}
			}
		}
		if whole != nil {
			whole(r, record, nil)
		}
	}
	return v.records[p]
}

// ownerOf returns the address of the struct that declares f, which must exist.
func (f *field) ownerOf(record mem.Ptr) mem.Ptr {
	start := place{f.pointers, f.offset - f.source.Offset}
	p, _ := start.find(record)
	return p
}
