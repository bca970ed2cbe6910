package rules

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// Keys are the struct tag keys that always hold rules: validator's own, and gin's.
var Keys = []string{"validate", "binding"}

// A Tag is a list of rules, cut where "dive" turns to a collection's keys and items.
type Tag struct {
	Own         []string // on the value itself
	Dives       bool
	Keys, Items string // each to be parsed again
}

// Parse divides the text of a tag.
func Parse(text string) Tag {
	if text == "" {
		return Tag{}
	}
	all := strings.Split(text, ",")
	dive := slices.Index(all, "dive")
	if dive < 0 {
		return Tag{Own: all}
	}
	tag, rest := Tag{Own: all[:dive], Dives: true}, all[dive+1:]
	if end := slices.Index(rest, "endkeys"); end > 0 && rest[0] == "keys" {
		tag.Keys, rest = strings.Join(rest[1:end], ","), rest[end+1:]
	}
	tag.Items = strings.Join(rest, ",")
	return tag
}

// Lookup returns the rules that a field has under any of the keys, as one text.
func Lookup(tags reflect.StructTag, keys []string) string {
	var text string
	for _, key := range keys {
		text = merge(text, tags.Get(key))
	}
	return text
}

// merge returns rules that hold where both a and b do.
func merge(a, b string) string {
	switch {
	case b == "" || a == b || b == "-" && a != "":
		return a
	case a == "" || a == "-":
		return b
	}
	first, second := Parse(a), Parse(b)
	// An omitempty skips all that follows it, so it must not come before the other tag's rules.
	firstAlways, firstOptional := cutAtOmit(first.Own)
	secondAlways, secondOptional := cutAtOmit(second.Own)
	var all []string
	for _, rule := range slices.Concat(firstAlways, secondAlways, firstOptional, secondOptional) {
		if !slices.Contains(all, rule) {
			all = append(all, rule)
		}
	}
	if first.Dives || second.Dives {
		all = append(all, "dive")
	}
	if keys := merge(first.Keys, second.Keys); keys != "" {
		all = append(all, "keys", keys, "endkeys")
	}
	if items := merge(first.Items, second.Items); items != "" {
		all = append(all, items)
	}
	return strings.Join(all, ",")
}

func cutAtOmit(list []string) (before, from []string) {
	if i := slices.IndexFunc(list, Omits); i >= 0 {
		return list[:i], list[i:]
	}
	return list, nil
}

// Has reports whether rule is one of the value's own.
func (t Tag) Has(rule string) bool { return slices.Contains(t.Own, rule) }

// SkipsEmpty reports whether the rules do not apply to a zero value.
func (t Tag) SkipsEmpty() bool { return t.Has("omitempty") || t.Has("omitzero") }

// AllowsAbsence reports whether the rules expect that a value may be left out,
// always or depending on other fields.
func (t Tag) AllowsAbsence() bool {
	isConditional := func(rule string) bool { return rule != "required" && AboutPresence(rule) }
	return t.SkipsEmpty() || slices.ContainsFunc(t.Own, isConditional)
}

// Name returns a rule without its parameter: "min" of "min=3".
func Name(rule string) string {
	name, _, _ := strings.Cut(rule, "=")
	return name
}

// Omits reports whether a rule makes the validator skip those after it for an empty value.
func Omits(rule string) bool { return rule == "omitempty" || rule == "omitzero" || rule == "omitnil" }

// IsDirective reports whether a rule directs the validator and tests nothing.
func IsDirective(rule string) bool {
	return Omits(rule) || rule == "-" || rule == "structonly" || rule == "nostructlevel"
}

// AboutPresence reports whether a rule has something to say of a missing value.
func AboutPresence(rule string) bool {
	return strings.HasPrefix(rule, "required") || strings.HasPrefix(rule, "excluded") || strings.HasPrefix(rule, "skip_unless")
}

// ComparesFields reports whether a rule compares the value with another field's, as gtfield does.
func ComparesFields(rule string) bool { return strings.Contains(Name(rule), "field") }

// IsComparison reports whether a rule compares the value with a constant, as gt=0
// does. Of alternatives, each must.
func IsComparison(rule string) bool {
	for alternative := range strings.SplitSeq(rule, "|") {
		if name := Name(alternative); bounds[name] == "" && name != "eq" && name != "ne" {
			return false
		}
	}
	return true
}

var parameterWord = regexp.MustCompile(`'[^']*'|\S+`)

// OtherFields returns the fields that a rule names. For a condition such as
// required_if it also returns the values that it wants them to have.
func OtherFields(rule string) (fields, values []string) {
	name, parameter, _ := strings.Cut(rule, "=")
	words := parameterWord.FindAllString(parameter, -1)
	switch {
	case conditions[name] != "":
		for i := 0; i+1 < len(words); i += 2 {
			fields, values = append(fields, words[i]), append(values, words[i+1])
		}
	case fieldComparisons[name] != "":
		fields = words
	}
	return fields, values
}

// FirstField cuts a path of Go names, such as Period.Start or Items[0], after its first name.
func FirstField(path string) (name, rest string) {
	if end := strings.IndexAny(path, ".["); end >= 0 {
		return path[:end], path[end:]
	}
	return path, ""
}
