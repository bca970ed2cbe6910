package wip

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// A form narrows a string or json. A Descriptor has no type for that, so a wipgo
// Host says it in the documentation of the field, in fixed words.
type form uint8

const (
	noForm form = iota
	timeForm
	objectForm
	quotedIntegerForm
)

// formWords recognise the forms, whether they start a sentence or follow "Each is".
var formWords = []struct {
	kind  Kind
	words string
	form  form
}{
	{KindString, " RFC 3339 time, such as ", timeForm},
	{KindJSON, "A JSON object.", objectForm},
	{KindJSON, "ach is a JSON object.", objectForm},
	{KindJSON, " integer as text, such as ", quotedIntegerForm},
}

// documented returns s, or a copy with the form that doc gives it or its items.
func (s *compiledType) documented(doc *Doc) *compiledType {
	if s == nil || doc == nil {
		return s
	}
	for _, known := range formWords {
		if s.kind == known.kind && strings.Contains(doc.Summary, known.words) {
			return &compiledType{kind: s.kind, form: known.form, hasForms: true}
		}
	}
	if s.kind == KindList {
		if item := s.parts[0].typ.documented(doc); item != s.parts[0].typ {
			return &compiledType{kind: s.kind, parts: []part{{typ: item}}, hasForms: true}
		}
	}
	return s
}

// looseTime has the groups date, hour and minute, seconds, and the zone's two parts.
var looseTime = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[Tt ](\d\d:\d\d)(:\d\d(?:\.\d+)?)? ?(?:[Zz]|UTC|([+-]\d\d):?(\d\d)?)$`)

// rfc3339 rewrites a time as databases and the date command print it. A time
// without a zone is left for the Host to refuse, since any zone would be a guess.
func rfc3339(text string) string {
	match := looseTime.FindStringSubmatch(text)
	if match == nil {
		return text
	}
	date, clock, seconds, zone := match[1], match[2], cmp.Or(match[3], ":00"), "Z"
	if match[4] != "" {
		zone = match[4] + ":" + cmp.Or(match[5], "00")
	}
	return date + "T" + clock + seconds + zone
}

// cleanPath drops the empty names and the "." of a path that starts at the root.
// It leaves ".." to be refused, since the parent of an alias is not in its path.
func cleanPath(text string) string {
	names := strings.Split(text, "/")
	if text == "" || names[0] != "" && names[0] != "." {
		return text
	}
	return "/" + strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" || name == "." }), "/")
}

// looksRounded reports whether a number is written as a program prints a float64
// that may have held more digits. JavaScript, which many MCP clients run on, turns
// the id 1234567890123456789 into 1234567890123456800.
func looksRounded(number string) bool {
	const exactDigits = 15 // that any float64 keeps
	f, err := strconv.ParseFloat(number, 64)
	if err != nil {
		return false
	}
	if strings.ContainsAny(number, "eE") {
		return true
	}
	digits := strings.TrimLeft(strings.ReplaceAll(number, ".", ""), "-0")
	exactInteger := f == math.Trunc(f) && math.Abs(f) <= jsonio.MaxInteger
	return len(digits) > exactDigits && !exactInteger && number == strconv.FormatFloat(f, 'f', -1, 64)
}

// numeral returns text as a JSON number. It takes "+5" and ".5", and refuses
// "010" and "1,000", which mean different things to different people.
func numeral(text string) (string, bool) {
	sign := ""
	if strings.HasPrefix(text, "-") {
		sign, text = "-", text[1:]
	} else {
		text = strings.TrimPrefix(text, "+")
	}
	if strings.HasPrefix(text, ".") {
		text = "0" + text
	}
	return sign + text, text != "" && '0' <= text[0] && text[0] <= '9' && jsontext.Value(text).IsValid()
}

// plainInteger writes a number that is exactly an integer, such as 1.0 or 1e2,
// as one. It returns anything else as it is.
func plainInteger(number string) string {
	f, err := strconv.ParseFloat(number, 64)
	if err != nil || math.Abs(f) > jsonio.MaxInteger {
		return number
	}
	plain := strconv.FormatInt(int64(f), 10)
	mantissa, _, _ := strings.Cut(strings.ToLower(number), "e")
	significant := func(digits string) string { return strings.Trim(strings.ReplaceAll(digits, ".", ""), "-0") }
	if f != math.Trunc(f) || significant(mantissa) != significant(plain) {
		return number
	}
	return plain
}
