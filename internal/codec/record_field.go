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

func (c *compiler) field(m *member, where string) field {
	f := field{place: m.place, source: m, plan: c.plan(m.Type, where), doc: m.Tag.Get("doc")}
	f.label = jsonio.NewLiteral(string(jsonio.AppendLabel(nil, m.name)) + ":")
	if f.doc == "" {
		f.doc = c.catalog.of(m.owner).Fields[m.Name].Doc
	}
	c.checkField(m, where)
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
		f.omitted = emptyTest(f.plan, m.options)
	}
	behindPointer := len(m.pointers) > 0
	mayBeLeftOut := f.omitted != nil || hasDefault || tag.AllowsAbsence()
	f.optional = behindPointer || mayBeLeftOut && !required
	// An enum, an entry or a union that was left out has no form in which to come back.
	if f.omitted == nil && !required && tag.AllowsAbsence() && f.plan.needsValue() {
		f.omitted = emptyTest(f.plan, []string{"omitzero"})
	}
	return f
}

// checkField reports the mistakes in a field's name and tags.
func (c *compiler) checkField(m *member, where string) {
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
}

// emptyTest returns the test that leaves a field out of a result, or nil.
func emptyTest(p *plan, options []string) func(mem.Ptr) bool {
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
