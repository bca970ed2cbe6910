package rules

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
)

var (
	bounds = map[string]string{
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

// A Subject is the value that a rule is about.
type Subject struct {
	Type reflect.Type
	// WireName returns how callers know a field that a rule names in Go.
	WireName func(goName string) string
}

// Describe says one rule, such as "min=3", as "must have at least 3 characters".
func Describe(rule string, subject Subject) string {
	if first, others, hasAlternatives := strings.Cut(rule, "|"); hasAlternatives {
		return Describe(first, subject) + ", or " + Describe(others, subject)
	}
	rule = escapes.Replace(rule)
	name, parameter, _ := strings.Cut(rule, "=")
	switch {
	case name == "required":
		return describeRequired(subject.Type)
	case bounds[name] != "":
		return describeBound(name, parameter, subject.Type)
	case fieldComparisons[name] != "" || conditions[name] != "":
		return describeDependency(rule, subject)
	case name == "oneof" && !strings.Contains(parameter, "'"):
		return phrases[name] + " " + strings.Join(strings.Fields(parameter), ", ")
	case phrases[name] != "":
		return strings.TrimSpace(phrases[name] + " " + parameter)
	}
	return "must satisfy " + rule
}

func describeRequired(t reflect.Type) string {
	switch {
	case t.Kind() == reflect.Bool:
		return "must be true"
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Map:
		return "must be given"
	case t.ConvertibleTo(reflect.TypeFor[float64]()):
		return "must not be zero"
	}
	return "must not be empty"
}

// anyOfFields are the rules that apply when any one of their fields fits.
var anyOfFields = []string{"required_with", "required_without", "required_unless", "excluded_with", "excluded_without", "excluded_unless"}

// describeDependency says a rule that names other fields.
func describeDependency(rule string, subject Subject) string {
	others, values := OtherFields(rule)
	for i := range others {
		others[i] = subject.WireName(others[i])
		if values != nil {
			others[i] += " is " + values[i]
		}
	}
	name, conjunction := Name(rule), " and "
	if slices.Contains(anyOfFields, name) {
		conjunction = " or "
	}
	return fieldComparisons[name] + conditions[name] + " " + strings.Join(others, conjunction)
}

func describeBound(name, bound string, t reflect.Type) string {
	unit := "item"
	isLowerBound := name == "min" || name == "gt" || name == "gte"
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]() && isLowerBound:
		return "must be in the future"
	case t == reflect.TypeFor[time.Time]():
		return "must be in the past"
	case kind == reflect.String && t != reflect.TypeFor[json.Number]():
		unit = "character"
	case kind == reflect.Slice && t.Elem().Kind() == reflect.Uint8:
		unit = "byte"
	case kind != reflect.Slice && kind != reflect.Array && kind != reflect.Map:
		return "must be " + bounds[name] + " " + bound
	}
	if bound != "1" {
		unit += "s"
	}
	return "must have " + bounds[name] + " " + bound + " " + unit
}
