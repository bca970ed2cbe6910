package wip

import (
	"bytes"
	"errors"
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

func convertValue(s *compiledType, value []byte, nesting int) ([]byte, error) {
	c := converter{nesting: nesting}
	value = trim(value)
	if len(value) == 0 {
		return nil, nil
	}
	err := c.whole(value, s)
	return c.out, err
}

func (c *converter) whole(value []byte, s *compiledType) error {
	return read(value, c.nesting, func(r *jsonio.Reader) error { return c.convert(r, s) })
}

func (c *converter) convert(r *jsonio.Reader, s *compiledType) error {
	next := r.Peek()
	asItStands := s.form == noForm && (s.kind == KindJSON || s.kind == KindBytes || s.kind == KindString && next == '"')
	switch {
	case asItStands:
	case next == '[' && s.kind == KindList:
		return c.list(r, s, c.convert)
	case next == '{' && s.isMap():
		return c.pairs(r, s.parts[0].typ)
	case next == '{' && s.kind == KindRecord:
		return c.record(r, s)
	case next == '{' && s.kind == KindUnion:
		return c.union(r, s)
	case next == '"':
		text, err := r.Text("a string")
		if err != nil {
			return err
		}
		return c.text(string(text), s)
	case next == '0' || next == 't' || next == 'f':
		raw, err := r.Raw()
		if err != nil {
			return err
		}
		return c.literal(string(raw), s)
	}
	return c.copy(r)
}

func (c *converter) record(r *jsonio.Reader, s *compiledType) error {
	c.out = append(c.out, '{')
	err := r.Object(s.members, func(i int) error {
		field := s.parts[i]
		next := r.Peek()
		if !field.optional || next != 'n' && next != '"' {
			c.openMember(field.name)
			return c.convert(r, field.typ)
		}
		raw, err := r.Raw()
		if err != nil || field.typ.meansLeftOut(string(raw)) {
			return err
		}
		c.openMember(field.name)
		return c.whole(raw, field.typ)
	})
	c.out = append(c.out, '}')
	return err
}

// meansLeftOut reports whether raw is what models send for an optional member
// that they have no value for, and is not itself a value of the type.
func (s *compiledType) meansLeftOut(raw string) bool {
	if raw == "null" {
		return s.kind != KindUnit && s.kind != KindJSON
	}
	if raw != `""` && raw != `"null"` {
		return false
	}
	switch s.kind {
	case KindString, KindJSON:
		return s.form != noForm
	case KindEnum, KindUnion:
		return s.part(strings.Trim(raw, `"`)) == nil
	}
	return s.kind != KindUnit && s.kind != KindBytes
}

// part returns the field or the case of that name, or nil.
func (s *compiledType) part(name string) *part {
	for i := range s.parts {
		if s.parts[i].name == name {
			return &s.parts[i]
		}
	}
	return nil
}

// isMap reports whether s is a list of {key, value}, as a Go map travels.
func (s *compiledType) isMap() bool {
	if s.kind != KindList {
		return false
	}
	item := s.parts[0].typ
	return item.kind == KindRecord && len(item.parts) == 2 && item.part("key") != nil && item.part("value") != nil
}

// pairs writes an object as a list of {key, value}.
func (c *converter) pairs(r *jsonio.Reader, pair *compiledType) error {
	if err := r.OpenObject(); err != nil {
		return err
	}
	c.out = append(c.out, '[')
	seen := map[string]bool{}
	for {
		name, more, err := r.Name()
		if err != nil || !more {
			c.out = append(c.out, ']')
			return err
		}
		key := string(name)
		if seen[key] {
			return jsonio.Faultf("duplicate member %s", jsonio.Show(key))
		}
		seen[key] = true
		c.separate()
		c.out = append(c.out, `{"key":`...)
		if err := c.whole(jsonio.AppendLabel(nil, key), pair.part("key").typ); err != nil {
			return jsonio.InKey(err, key)
		}
		c.out = append(c.out, `,"value":`...)
		if err := c.convert(r, pair.part("value").typ); err != nil {
			return jsonio.InKey(err, key)
		}
		c.out = append(c.out, '}')
	}
}

// literal converts a number or a boolean.
func (c *converter) literal(raw string, s *compiledType) error {
	switch {
	case s.kind == KindInteger:
		c.out = append(c.out, plainInteger(raw)...)
	case s.kind != KindString && s.kind != KindEnum && s.form != quotedIntegerForm:
		c.out = append(c.out, raw...)
	case looksRounded(raw):
		return jsonio.Faultf("want a string; put %s in quotes, since as a number it may have lost digits", jsonio.Clip(raw, 40))
	default:
		c.out = jsonio.AppendLabel(c.out, s.caseLike(raw))
	}
	return nil
}

var booleans = map[string]string{"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false"}

// text converts a string that stands for something else.
func (c *converter) text(text string, s *compiledType) error {
	bare := string(trim([]byte(text)))
	switch s.kind {
	case KindUnit:
		if strings.EqualFold(bare, "null") {
			c.out = append(c.out, "null"...)
			return nil
		}
	case KindBoolean:
		value, ok := booleans[strings.ToLower(bare)]
		if !ok {
			return jsonio.Faultf("want true or false, got %s", jsonio.Show(text))
		}
		c.out = append(c.out, value...)
		return nil
	case KindInteger, KindNumber:
		number, ok := numeral(bare)
		if !ok {
			return jsonio.Faultf("want a number such as 12, got %s", jsonio.Show(text))
		}
		return c.literal(number, s)
	case KindString:
		if s.form == timeForm {
			text = rfc3339(bare)
		}
	case KindJSON:
		if s.form == objectForm && strings.HasPrefix(bare, "{") && jsontext.Value(bare).IsValid() {
			c.out = append(c.out, bare...)
			return nil
		}
	case KindEntry:
		text = cleanPath(text)
	case KindEnum:
		text = s.caseLike(text)
	case KindList, KindRecord, KindUnion:
		return c.composite(text, bare, s)
	}
	c.out = jsonio.AppendLabel(c.out, text)
	return nil
}

func (c *converter) composite(text, bare string, s *compiledType) error {
	opener, want := "{", `a JSON object such as {"name": "value"}`
	if s.kind == KindList {
		opener, want = "[", `a JSON list such as ["a", "b"]`
	}
	switch {
	case strings.HasPrefix(bare, opener), s.isMap() && strings.HasPrefix(bare, "{"):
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
func (c *converter) union(r *jsonio.Reader, s *compiledType) error {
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
	chosen := s.part(name)
	takesPayload := chosen != nil && chosen.typ != nil
	switch {
	case payload == nil, !takesPayload && string(payload) == "null":
	case takesPayload:
		c.out = append(c.out, `,"value":`...)
		err = jsonio.InMember(c.whole(payload, chosen.typ), "value")
	default: // for the check to refuse
		c.out = append(append(c.out, `,"value":`...), payload...)
	}
	c.out = append(c.out, '}')
	return err
}

// caseLike returns the one case that text can mean, or else text.
func (s *compiledType) caseLike(text string) string {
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
