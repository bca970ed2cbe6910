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

// A field is a compiled member of a record.
type field struct {
	place
	plan     *plan
	label    jsonio.Literal       // the name as JSON, with its colon
	omitted  func(p mem.Ptr) bool // leaves it out of a result; may be nil
	fallback []byte               // its default, as JSON
	optional bool
	doc      string
	source   *member
}

func (c *compiler) record(t reflect.Type, where string) *plan {
	members := c.catalog.dataMembers(t)
	all := c.catalog.members(t)
	if len(all) > 0 && !slices.ContainsFunc(all, func(m member) bool { return m.IsExported() }) {
		return c.mistake(t, where, "%s has no exported fields; export some, or register a conversion for it", shortName(t))
	}
	p := c.recordOf(t, members, where)
	p.declared, p.doc = t.Name() != "", c.catalog.of(t).Doc
	return p
}

// recordOf compiles the record that has the given members of t.
func (c *compiler) recordOf(t reflect.Type, members []member, where string) *plan {
	members, clashes := dominant(members)
	for _, err := range clashes {
		c.mistake(t, where, "%v", err)
	}
	fields := make([]field, len(members))
	for i := range members {
		fields[i] = c.field(&members[i], where+"."+members[i].Name)
	}
	p := &plan{typ: mem.TypeOf(t), kind: wip.KindRecord, fields: fields, encode: recordEncoder(fields)}
	if p.decode = recordDecoder(fields); c.loose {
		p.decode = looseDecoder(fields)
	}
	c.hider.guardEmbedded(p)
	return p
}

func (c *compiler) field(m *member, where string) field {
	f := field{place: m.place, source: m, plan: c.plan(m.Type, where), doc: m.Tag.Get("doc")}
	f.label = jsonio.NewLiteral(string(jsonio.AppendLabel(nil, m.name)) + ":")
	if f.doc == "" {
		f.doc = c.catalog.of(m.owner).Fields[m.Name].Doc
	}
	if _, err := ParseTag(m.Tag); err != nil {
		c.mistake(m.Type, where, "%v", err)
	}
	if c.dir == outward && !c.loose && c.catalog.exposesCredential(m) {
		c.mistake(m.Type, where, "it looks like a credential, and results would show it; %s", credentialAdvice(m))
	}
	if problem := m.uselessJSONOption(); problem != "" && !c.loose {
		c.mistake(m.Type, where, "%s", problem)
	}
	if typo := tagTypo(m.Tag, c.tagKeys()...); typo != "" {
		c.mistake(m.Type, where, "%s", typo)
	}
	if slices.Contains(m.options, "string") {
		f.plan = c.withStringOption(f.plan, where)
	}
	tag := rules.Parse(rules.Lookup(m.Tag, rules.Keys))
	text, hasDefault := m.Tag.Lookup("default")
	if hasDefault {
		f.fallback = c.fallback(f.plan, text, where)
	}
	required := tag.Has("required")
	if !required && (!hasDefault || f.plan.nullable) { // a zero that is left out would be read as the default
		f.omitted = omission(f.plan, m.options)
	}
	f.optional = len(m.hops) > 0 || !required && (f.omitted != nil || hasDefault || tag.AllowsAbsence())
	if f.omitted == nil && !required && tag.AllowsAbsence() && f.plan.needsValue() {
		f.omitted = omission(f.plan, []string{"omitzero"})
	}
	return f
}

// omission returns the test that leaves a field out of a result, or nil.
func omission(p *plan, options []string) func(mem.Ptr) bool {
	type zeroer interface{ IsZero() bool }
	empty, zero := slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero")
	isZero := func(at mem.Ptr) bool { return p.typ.Value(at).IsZero() }
	switch kind := p.typ.Kind(); {
	case p.nullable:
		return p.absent
	case !empty && !zero:
		return nil
	case zero && has[zeroer](p.typ.Type):
		return func(at mem.Ptr) bool { return p.typ.Pointer(at).(zeroer).IsZero() }
	case kind == reflect.String:
		return func(at mem.Ptr) bool { return *mem.At[string](at) == "" }
	case empty && (kind == reflect.Slice || kind == reflect.Map):
		return func(at mem.Ptr) bool { return p.typ.Value(at).Len() == 0 }
	case !zero && (kind == reflect.Struct || kind == reflect.Array):
		return func(mem.Ptr) bool { return false } // optional, yet never empty to encoding/json
	}
	return isZero
}

// fallback returns the text of a default tag as JSON.
func (c *compiler) fallback(p *plan, text, where string) []byte {
	raw := []byte(text)
	if wire := p.wire(); wire.kind != wip.KindJSON && wire.isString() {
		raw = jsonio.AppendLabel(nil, text)
	}
	// A conversion needs a visit, so only its stand-in can be tried now.
	if c.dir == inward && !p.broken && p.wire().decode != nil && !p.wire().converts() {
		if err := decodeInto(context.Background(), p.wire(), p.wire().typ.New(), raw, maxResultNesting); err != nil {
			c.mistake(p.typ.Type, where, "the default %q does not fit: %v", text, err)
		}
	}
	return raw
}

func recordEncoder(fields []field) func(context.Context, []byte, mem.Ptr) ([]byte, error) {
	return func(ctx context.Context, b []byte, p mem.Ptr) (_ []byte, err error) {
		b = append(b, '{')
		for i := range fields {
			f := &fields[i]
			var at mem.Ptr
			ok := true
			if f.hops == nil {
				at = p.Add(f.offset)
			} else {
				at, ok = f.find(p)
			}
			if !ok || f.omitted != nil && f.omitted(at) {
				continue
			}
			start := len(b)
			b, err = f.plan.encode(ctx, f.label.Append(b), at)
			switch {
			case err == nil:
				b = append(b, ',')
			case isHidden(err) && f.optional:
				b = b[:start]
			default:
				return b, jsonio.InMember(cannotLeaveOut(err), f.source.name)
			}
		}
		return closeWith(b, '}'), nil
	}
}

func recordDecoder(fields []field) func(*decoder, mem.Ptr) error {
	names, optional := make([]string, len(fields)), make([]bool, len(fields))
	var defaulted []int
	for i, f := range fields {
		names[i], optional[i] = f.source.name, f.optional
		if f.defaulted() {
			defaulted = append(defaulted, i)
		}
	}
	members := jsonio.NewRecord(names, optional)
	return func(d *decoder, p mem.Ptr) error {
		if err := d.OpenObject(); err != nil {
			return err
		}
		var seen jsonio.Seen
		for {
			i, err := d.Member(members, &seen)
			if err != nil {
				return err
			}
			if i < 0 {
				break
			}
			f := &fields[i]
			var at mem.Ptr
			if f.hops == nil {
				at = p.Add(f.offset)
			} else {
				at = f.reach(p)
			}
			if err := f.plan.decode(d, at); err != nil {
				return jsonio.InMember(err, names[i])
			}
		}
		for _, i := range defaulted {
			if at, ok := fields[i].find(p); ok && !seen.Has(i) {
				if err := fields[i].fill(d, at); err != nil {
					return jsonio.InMember(err, names[i])
				}
			}
		}
		return nil
	}
}

// looseDecoder reads the members that the struct has, and skips the rest.
func looseDecoder(fields []field) func(*decoder, mem.Ptr) error {
	return func(d *decoder, p mem.Ptr) error {
		if err := d.OpenObject(); err != nil {
			return err
		}
		for {
			name, more, err := d.Name()
			if !more {
				return err
			}
			var f *field
			for i := 0; f == nil && i < len(fields); i++ {
				if fields[i].source.name == string(name) {
					f = &fields[i]
				}
			}
			if f == nil {
				_, err = d.Raw()
			} else if err = f.plan.decode(d, f.reach(p)); err != nil {
				err = jsonio.InMember(err, f.source.name)
			}
			if err != nil {
				return err
			}
		}
	}
}

// documentation spells out, in the summary, what a Descriptor cannot declare.
func (f *field) documentation(siblings []field) *wip.Doc {
	var facts []string
	if form := formOf(f.plan); form != "" {
		facts = append(facts, sentence(form))
	}
	if text := describeRules(rules.Lookup(f.source.Tag, rules.Keys), f.plan, siblings); text != "" {
		facts = append(facts, sentence(text))
	}
	if f.fallback != nil {
		facts = append(facts, "Default: "+string(f.fallback)+".")
	}
	return docOf(f.doc, strings.Join(facts, " "))
}
