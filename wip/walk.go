package wip

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// DefaultNesting is the nesting that a [Walk] allows unless it says otherwise.
// It has room for the deepest json that a wipgo Host sends, inside the deepest type.
const DefaultNesting = 9500

// ErrTooDeep reports a value or a Descriptor that is nested past a limit.
var ErrTooDeep = jsonio.ErrTooDeep

// A Walk says what a [Schema] does to a value besides checking it. The zero
// Walk only checks, and returns the value itself. Every Walk refuses duplicate
// members and trailing data, and its errors name the place, such as
// "tasks[3].title".
type Walk struct {
	// Entry is called for each typed entry of a value that has passed the
	// check, and never for a string or inside json. It returns the entry to put
	// there, or an error that ends the walk.
	Entry func(Path) (Path, error)

	// Lenient first converts what people and models type, by the declared type:
	//
	//   - "10", 10.0 or 1e1 for an integer, "1.5" for a number
	//   - "true", "yes" or "on" for a boolean, and their opposites
	//   - a number or a boolean for a string, as written, unless it looks rounded
	//   - a case in other letter case or with spaces around it, if only one fits
	//   - an entry with "." or doubled slashes in it, or a slash at its end
	//   - an object for a map, which is a list of {key, value}
	//   - JSON in a string for a list, a record, a union, unit or all the arguments
	//   - the bare name of a union's case that has no payload
	//   - null, "null" or "" for a member that may be left out and has no such
	//     value, and any of them or nothing for all the arguments
	//
	// What is valid as it stands keeps its meaning, except in three forms that a
	// wipgo Host names in a field's documentation. A time may have a space for its
	// "T" and an offset such as +0000, a JSON object may come in a string, and an
	// integer that travels as text may lack its quotes.
	Lenient bool

	// Nesting is how many lists and objects may lie inside each other; 0 means
	// [DefaultNesting]. Past it, the error matches [ErrTooDeep].
	Nesting int
}

func (w Walk) run(s *compiledType, value []byte) ([]byte, error) {
	nesting := cmp.Or(w.Nesting, DefaultNesting)
	err := checkValue(s, value, nesting)
	if w.Lenient && (err != nil || s.hasForms) {
		value, err = convertValue(s, value, nesting)
		if err == nil {
			err = checkValue(s, value, nesting)
		}
	}
	switch {
	case errors.Is(err, ErrTooDeep):
		return nil, fmt.Errorf("%w: the limit is %d levels", ErrTooDeep, nesting)
	case err != nil:
		return nil, err
	case w.Entry == nil || !s.hasEntries:
		return value, nil
	}
	return translateValue(s, value, nesting, w.Entry)
}

// read gives all of value to one, which must leave nothing unread.
func read(value []byte, nesting int, one func(*jsonio.Reader) error) error {
	r := jsonio.NewReader(value, nesting)
	defer r.Release()
	if err := one(r); err != nil {
		return err
	}
	return r.End()
}

func checkValue(s *compiledType, value []byte, nesting int) error {
	if len(value) == 0 {
		return jsonio.Faultf("want JSON, got nothing")
	}
	var c checker
	return read(value, nesting, func(r *jsonio.Reader) error { return c.check(r, s) })
}

type checker struct {
	scratch []byte // for decoded bytes, which nobody wants
}

func (c *checker) check(r *jsonio.Reader, s *compiledType) (err error) {
	switch s.kind {
	case KindUnit:
		err = r.Null()
	case KindBoolean:
		_, err = r.Bool()
	case KindInteger:
		_, err = r.Integer()
	case KindNumber:
		_, err = r.Number(64)
	case KindString:
		_, err = r.Text("a string")
	case KindBytes:
		c.scratch, err = r.Bytes(c.scratch[:0])
	case KindEntry:
		err = checkEntry(r)
	case KindEnum:
		_, err = r.Case(s.members)
	case KindList:
		err = r.List(func() error { return c.check(r, s.parts[0].typ) })
	case KindRecord:
		err = r.Object(s.members, func(i int) error { return c.check(r, s.parts[i].typ) })
	case KindUnion:
		_, err = r.Union(s.members, func(i int, r *jsonio.Reader) error { return c.check(r, s.parts[i].typ) })
	default:
		_, err = r.JSON()
	}
	return err
}

func checkEntry(r *jsonio.Reader) error {
	text, err := r.Text("a path")
	if err != nil || wellFormed(text) { // the Reader has checked the UTF-8
		return err
	}
	return jsonio.Faultf("%v", Path(text).Check())
}

// A rewriter writes a value out again while it is read.
type rewriter struct {
	out []byte
}

func (w *rewriter) copy(r *jsonio.Reader) error {
	raw, err := r.Raw()
	w.out = append(w.out, raw...)
	return err
}

// separate adds a comma unless the list or object has just been opened.
func (w *rewriter) separate() {
	if last := w.out[len(w.out)-1]; last != '[' && last != '{' {
		w.out = append(w.out, ',')
	}
}

func (w *rewriter) list(r *jsonio.Reader, s *compiledType, item func(*jsonio.Reader, *compiledType) error) error {
	w.out = append(w.out, '[')
	err := r.List(func() error {
		w.separate()
		return item(r, s.parts[0].typ)
	})
	w.out = append(w.out, ']')
	return err
}

func (w *rewriter) openMember(name string) {
	w.separate()
	w.out = append(jsonio.AppendLabel(w.out, name), ':')
}

func (w *rewriter) openUnion(name string) {
	w.out = jsonio.AppendLabel(append(w.out, `{"$case":`...), name)
}

// A translator replaces the entries of a valid value, and copies the rest.
type translator struct {
	rewriter
	entry   func(Path) (Path, error)
	refusal error
}

func translateValue(s *compiledType, value []byte, nesting int, entry func(Path) (Path, error)) ([]byte, error) {
	t := translator{rewriter: rewriter{make([]byte, 0, len(value)+len(value)/4)}, entry: entry}
	err := read(value, nesting, func(r *jsonio.Reader) error { return t.translate(r, s) })
	if err == nil {
		return t.out, nil
	}
	if fault, ok := errors.AsType[*jsonio.Fault](err); ok && t.refusal != nil {
		if where := fault.Where(); where != "" {
			return nil, fmt.Errorf("%s: %w", where, t.refusal)
		}
		return nil, t.refusal
	}
	return nil, err
}

func (t *translator) translate(r *jsonio.Reader, s *compiledType) error {
	switch {
	case !s.hasEntries:
		return t.copy(r)
	case s.kind == KindList:
		return t.list(r, s, t.translate)
	case s.kind == KindRecord:
		return t.record(r, s)
	case s.kind == KindUnion:
		return t.union(r, s)
	}
	text, err := r.Text("a path")
	if err != nil {
		return err
	}
	path, err := t.entry(Path(text))
	if err == nil {
		err = path.Check()
	}
	if err != nil {
		t.refusal = err
		return jsonio.Faultf("refused") // gathers the place on its way up
	}
	t.out = jsonio.AppendLabel(t.out, string(path))
	return nil
}

func (t *translator) record(r *jsonio.Reader, s *compiledType) error {
	t.out = append(t.out, '{')
	err := r.Object(s.members, func(i int) error {
		t.openMember(s.parts[i].name)
		return t.translate(r, s.parts[i].typ)
	})
	t.out = append(t.out, '}')
	return err
}

func (t *translator) union(r *jsonio.Reader, s *compiledType) error {
	i, err := r.Union(s.members, func(i int, r *jsonio.Reader) error {
		t.openUnion(s.parts[i].name)
		t.out = append(t.out, `,"value":`...)
		return t.translate(r, s.parts[i].typ)
	})
	if err == nil && s.parts[i].optional {
		t.openUnion(s.parts[i].name)
	}
	t.out = append(t.out, '}')
	return err
}
