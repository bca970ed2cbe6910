package codec

import (
	"reflect"
	"strings"

	"github.com/wipgo/wipgo/internal/rules"
)

// describeRules spells out the rules of a value of p, whose record has the given fields.
func describeRules(text string, p *plan, siblings []field) string {
	tag := rules.Parse(text)
	var parts []string
	for _, rule := range tag.Own {
		// On a pointer, "required" says no more than the Descriptor does.
		saysNothing := rules.IsDirective(rule) || rule == "required" && p.nullable
		if !saysNothing {
			parts = append(parts, describeRule(rule, p, siblings))
		}
	}
	describePart := func(name, text string, part *plan) {
		switch {
		case text == "":
		case part == nil: // bytes or json, whose parts have no plans
			parts = append(parts, "each "+name+" must satisfy "+text)
		default:
			if words := describeRules(text, part, siblings); words != "" {
				parts = append(parts, "each "+name+" "+words)
			}
		}
	}
	describePart("item", tag.Items, p.held().elem)
	describePart("key", tag.Keys, p.held().key)
	return strings.Join(parts, "; ")
}

func describeRule(rule string, p *plan, siblings []field) string {
	subject := rules.Subject{Type: p.held().typ.Type, WireName: func(name string) string { return wireName(name, siblings) }}
	if p.held().decimal && rules.IsComparison(rule) {
		subject.Type = reflect.TypeFor[float64]()
	}
	return rules.Describe(rule, subject)
}

// wireName returns a path of Go names, such as Period.Start, as the wire has
// it. It leaves alone what it does not find.
func wireName(goPath string, fields []field) string {
	name, rest := rules.FirstField(goPath)
	for _, f := range fields {
		if f.source.Name != name {
			continue
		}
		if inner, ok := strings.CutPrefix(rest, "."); ok {
			return f.source.name + "." + wireName(inner, f.plan.held().fields)
		}
		return f.source.name + rest
	}
	return goPath
}
