package codec

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

// rules is a validate tag, cut where it turns to a collection's keys and items.
// What a rule means is the validator's business; this file only words it.
type rules struct {
	own         []string
	keys, items string
	dives       bool
}

func parseRules(tag string) rules {
	if tag == "" {
		return rules{}
	}
	all := strings.Split(tag, ",")
	dive := slices.Index(all, "dive")
	if dive < 0 {
		return rules{own: all}
	}
	r, rest := rules{own: all[:dive], dives: true}, all[dive+1:]
	if end := slices.Index(rest, "endkeys"); end > 0 && rest[0] == "keys" {
		r.keys, rest = strings.Join(rest[1:end], ","), rest[end+1:]
	}
	r.items = strings.Join(rest, ",")
	return r
}

func (r rules) has(rule string) bool { return slices.Contains(r.own, rule) }

func (r rules) skipsEmpty() bool { return r.has("omitempty") || r.has("omitzero") }

// allowsAbsence reports whether the rules expect that a value may be left out,
// always or as other fields have it.
func (r rules) allowsAbsence() bool {
	return r.skipsEmpty() || slices.ContainsFunc(r.own, func(rule string) bool { return rule != "required" && aboutPresence(rule) })
}

// steers reports whether a rule directs the validator and tests nothing.
func steers(rule string) bool {
	return slices.Contains([]string{"-", "omitempty", "omitzero", "omitnil", "structonly", "nostructlevel"}, rule)
}

// aboutPresence reports whether a rule has something to say of a missing value.
func aboutPresence(rule string) bool {
	return strings.HasPrefix(rule, "required") || strings.HasPrefix(rule, "excluded") || strings.HasPrefix(rule, "skip_unless")
}

// words spells out the rules of a value of p, whose record has the given fields.
func (r rules) words(p *plan, siblings []field) string {
	var parts []string
	for _, rule := range r.own {
		// On a pointer, "required" says no more than the Descriptor does.
		if !steers(rule) && (rule != "required" || !p.nullable) {
			parts = append(parts, ruleWords(rule, p, siblings))
		}
	}
	if p = p.held(); p.elem != nil {
		if words := parseRules(r.items).words(p.elem, siblings); words != "" {
			parts = append(parts, "each item "+words)
		}
	}
	if p.elem == nil && r.items != "" {
		parts = append(parts, "each item must satisfy "+r.items)
	}
	if p.elem == nil && r.keys != "" {
		parts = append(parts, "each key must satisfy "+r.keys)
	}
	if p.key != nil {
		if words := parseRules(r.keys).words(p.key, siblings); words != "" {
			parts = append(parts, "each key "+words)
		}
	}
	return strings.Join(parts, "; ")
}

// breachWords words the rule, one of r, that a value of p breaks. Where the
// validator dives by itself, into bytes or json, an item may be what broke it.
func (r rules) breachWords(broken string, p *plan, siblings []field) string {
	if r.dives && !r.has(broken) {
		return "a part of it must satisfy " + broken
	}
	return ruleWords(broken, p, siblings)
}

// held returns the plan of the Go value behind pointers and sql.Null types.
func (p *plan) held() *plan {
	for p.inner != nil {
		p = p.inner
	}
	return p
}

var (
	comparisons = map[string]string{
		"min": "at least", "gte": "at least", "max": "at most", "lte": "at most",
		"gt": "more than", "lt": "less than", "len": "exactly",
	}
	fieldComparisons = map[string]string{
		"eqfield": "must equal", "nefield": "must differ from",
		"gtfield": "must be more than", "gtefield": "must be at least",
		"ltfield": "must be less than", "ltefield": "must be at most",
		"required_with": "is required with", "required_without": "is required without",
		"required_with_all": "is required with all of", "required_without_all": "is required with none of",
		"excluded_with": "must be left out with", "excluded_without": "must be left out without",
		"excluded_with_all": "must be left out with all of", "excluded_without_all": "must be left out with none of",
		"eqcsfield": "must equal", "necsfield": "must differ from",
		"gtcsfield": "must be more than", "gtecsfield": "must be at least",
		"ltcsfield": "must be less than", "ltecsfield": "must be at most",
		"fieldcontains": "must contain the text of", "fieldexcludes": "must not contain the text of",
	}
	conditions = map[string]string{
		"required_if": "is required if", "required_unless": "is required unless", "skip_unless": "is required if",
		"excluded_if": "must be left out if", "excluded_unless": "must be left out unless",
	}
	phrases = map[string]string{
		"eq": "must equal", "ne": "must differ from", "oneof": "must be one of",
		"contains": "must contain", "excludes": "must not contain", "startswith": "must start with", "endswith": "must end with",
		"email": "must be an email address", "url": "must be a URL", "http_url": "must be an HTTP URL", "uri": "must be a URI",
		"uuid": "must be a UUID", "ip": "must be an IP address", "hostname": "must be a host name",
		"alpha": "must have only letters", "alphanum": "must have only letters and digits", "ascii": "must be ASCII",
		"numeric": "must be a number", "lowercase": "must be in lower case", "uppercase": "must be in upper case",
		"unique": "must have no repeats", "datetime": "must be a time laid out like",
	}
	escapes = strings.NewReplacer("0x2C", ",", "0x7C", "|")
)

// ruleWords words one rule, such as "min=3", as "must have at least 3 characters".
func ruleWords(rule string, p *plan, siblings []field) string {
	if first, others, ok := strings.Cut(rule, "|"); ok {
		return ruleWords(first, p, siblings) + ", or " + ruleWords(others, p, siblings)
	}
	name, param, _ := strings.Cut(escapes.Replace(rule), "=")
	t := p.held().typ.Type
	switch {
	case name == "required" && t.Kind() == reflect.Bool:
		return "must be true"
	case name == "required" && (t.Kind() == reflect.Slice || t.Kind() == reflect.Map):
		return "must be given"
	case name == "required" && t.ConvertibleTo(reflect.TypeFor[float64]()):
		return "must not be zero"
	case name == "required":
		return "must not be empty"
	case comparisons[name] != "":
		return comparisonWords(name, param, t)
	case fieldComparisons[name] != "" || conditions[name] != "":
		return dependencyWords(name, param, siblings)
	case name == "oneof" && !strings.Contains(param, "'"):
		return phrases[name] + " " + strings.Join(strings.Fields(param), ", ")
	case phrases[name] != "":
		return strings.TrimSpace(phrases[name] + " " + param)
	}
	return "must satisfy " + escapes.Replace(rule)
}

// dependencyWords words a rule that names other fields.
func dependencyWords(name, param string, siblings []field) string {
	others, values := comparedFields(name, param)
	for i := range others {
		if others[i] = wireName(others[i], siblings); values != nil {
			others[i] += " is " + values[i]
		}
	}
	joint := " and "
	if slices.Contains([]string{"required_with", "required_without", "required_unless", "excluded_with", "excluded_without", "excluded_unless"}, name) {
		joint = " or "
	}
	return fieldComparisons[name] + conditions[name] + " " + strings.Join(others, joint)
}

func comparisonWords(name, bound string, t reflect.Type) string {
	unit := "item"
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]() && (name == "min" || name[0] == 'g'):
		return "must be in the future"
	case t == reflect.TypeFor[time.Time]():
		return "must be in the past"
	case kind == reflect.String && t != reflect.TypeFor[json.Number]():
		unit = "character"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		unit = "byte"
	case kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map:
		return "must be " + comparisons[name] + " " + bound
	}
	return "must have " + comparisons[name] + " " + counted(bound, unit)
}

// wireName returns a path of Go names, such as Period.Start, as the wire has
// it. It leaves alone what it does not find.
func wireName(goName string, fields []field) string {
	end := strings.IndexAny(goName+".", ".[")
	for _, f := range fields {
		if f.source.Name != goName[:end] {
			continue
		}
		if inner, ok := strings.CutPrefix(goName[end:], "."); ok {
			return f.source.name + "." + wireName(inner, f.plan.held().fields)
		}
		return f.source.name + goName[end:]
	}
	return goName
}
