package wip

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// Text returns the JSON that text stands for as a value of type t, the way a
// command line gives one. A string is the text itself, whatever it looks like;
// json is read as JSON if it is JSON or opens like it, and is otherwise a
// string; the rest is converted as by [Walk.Lenient]. t must come from the
// Schema's Descriptor.
func (s *Schema) Text(t *Type, text string) ([]byte, error) {
	value, err := jsonio.AppendString(nil, text)
	if err != nil {
		return nil, jsonio.Faultf("%s is not UTF-8", jsonio.Show(text))
	}
	if s.Resolve(t).Kind == KindJSON {
		if raw := jsontext.Value(trim([]byte(text))); raw.IsValid() || len(raw) > 0 && strings.IndexByte(`{["`, raw[0]) >= 0 {
			value = raw
		}
	}
	return s.Value(t, value, Walk{Lenient: true})
}

// trim removes white space, and the byte order mark that some editors save.
func trim(text []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF"))) }

func standsForNothing(arguments []byte) bool {
	switch string(trim(arguments)) {
	case "", "null", `""`, `"null"`:
		return true
	}
	return false
}

// A converter mends what it can be sure of and copies the rest, for the check
// that follows to refuse.
type converter struct {
	rewriter
	nesting int
}

func convertValue(s *shape, value []byte, nesting int) ([]byte, error) {
	c := converter{nesting: nesting}
	if value = trim(value); len(value) == 0 {
		return nil, nil
	}
	err := c.whole(value, s)
	return c.out, err
}

func (c *converter) whole(value []byte, s *shape) error {
	return read(value, c.nesting, func(r *jsonio.Reader) error { return c.convert(r, s) })
}

func (c *converter) convert(r *jsonio.Reader, s *shape) error {
	switch next := r.Peek(); {
	case s.kind == KindJSON || s.kind == KindBytes:
	case next == '[' && s.kind == KindList:
		return c.list(r, s, c.convert)
	case next == '{' && s.kind == KindRecord:
		return c.record(r, s, c.convert)
	case next == '{' && s.kind == KindUnion:
		return c.union(r, s)
	case next == '"' && s.kind != KindString:
		text, err := r.Text("a string")
		if err != nil {
			return err
		}
		return c.text(string(text), s)
	case next == '0' || next == 't' || next == 'f':
		raw, err := r.Raw()
		if err == nil {
			c.literal(string(raw), s)
		}
		return err
	}
	return c.copy(r)
}

// literal converts a number or a boolean.
func (c *converter) literal(raw string, s *shape) {
	// A fraction or a long number may have lost digits on its way here.
	asTyped := raw == "true" || raw == "false" || len(raw) <= 15 && !strings.ContainsAny(raw, ".eE")
	switch {
	case s.kind == KindInteger:
		c.out = append(c.out, plainInteger(raw)...)
	case asTyped && (s.kind == KindString || s.kind == KindEnum):
		c.out = jsonio.AppendLabel(c.out, s.caseLike(raw))
	default:
		c.out = append(c.out, raw...)
	}
}

// text converts a string that stands for something else.
func (c *converter) text(text string, s *shape) error {
	bare := string(trim([]byte(text)))
	switch s.kind {
	case KindUnit, KindBoolean:
		if word := strings.ToLower(bare); s.kind == KindUnit && word == "null" || s.kind == KindBoolean && (word == "true" || word == "false") {
			c.out = append(c.out, word...)
			return nil
		}
	case KindInteger, KindNumber:
		number, ok := numeral(bare)
		if !ok {
			return jsonio.Faultf("want a number such as 12, got %s", jsonio.Show(text))
		}
		c.literal(number, s)
		return nil
	case KindEntry:
		if shorter := Path(strings.TrimSuffix(text, "/")); shorter != Root && shorter.Check() == nil {
			text = string(shorter)
		}
	case KindEnum:
		text = s.caseLike(text)
	case KindList, KindRecord, KindUnion:
		return c.composite(text, bare, s)
	}
	if s.kind == KindBoolean {
		return jsonio.Faultf("want true or false, got %s", jsonio.Show(text))
	}
	c.out = jsonio.AppendLabel(c.out, text)
	return nil
}

func (c *converter) composite(text, bare string, s *shape) error {
	opener, want := "{", `a JSON object such as {"name": "value"}`
	if s.kind == KindList {
		opener, want = "[", `a JSON list such as ["a", "b"]`
	}
	switch {
	case strings.HasPrefix(bare, opener):
		err := c.whole([]byte(bare), s)
		if _, broken := errors.AsType[*jsontext.SyntacticError](err); broken {
			return jsonio.Faultf("the text is not JSON: %v", err)
		}
		return err
	case s.kind == KindUnion:
		c.openUnion(s.caseLike(text))
		c.out = append(c.out, '}')
		return nil
	}
	return jsonio.Faultf("want %s, got %s", want, jsonio.Show(text))
}

var looseUnion = jsonio.RecordOf("$case", "value?")

// union cannot use the Reader's own, which refuses what is to be mended here.
func (c *converter) union(r *jsonio.Reader, s *shape) error {
	var name string
	var payload []byte
	err := r.Object(looseUnion, func(member int) (err error) {
		if member == 1 {
			payload, err = r.Raw()
			return err
		}
		text, err := r.Text("the name of a case")
		name = s.caseLike(string(text))
		return err
	})
	if err != nil {
		return err
	}
	c.openUnion(name)
	of := &shape{kind: KindJSON}
	for _, p := range s.parts {
		if p.name == name {
			of = p.shape
		}
	}
	if payload != nil && (of != nil || string(payload) != "null") {
		if c.out = append(c.out, `,"value":`...); of == nil {
			c.out = append(c.out, payload...)
		} else {
			err = jsonio.InMember(c.whole(payload, of), "value")
		}
	}
	c.out = append(c.out, '}')
	return err
}

// caseLike returns the one case that text can mean, or else text.
func (s *shape) caseLike(text string) string {
	bare, like, likes := strings.TrimSpace(text), text, 0
	for _, p := range s.parts {
		if p.name == text {
			return text
		}
		if strings.EqualFold(p.name, bare) {
			like = p.name
			likes++
		}
	}
	if likes > 1 {
		return text
	}
	return like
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
