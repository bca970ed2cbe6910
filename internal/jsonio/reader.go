package jsonio

import (
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// ErrTooDeep reports nesting past a Reader's limit.
var ErrTooDeep = errors.New("nested too deeply")

// A Reader reads one JSON text that is already in memory.
//
// It leaves duplicate names to [Reader.Member] and [Reader.JSON], because a
// closed object finds them with one bit each, and jsontext needs a set.
type Reader struct {
	dec       jsontext.Decoder
	source    bytes.Buffer
	data      []byte
	escapes   bool // data has a backslash
	scratch   []byte
	depthLeft int // levels of nesting still allowed
}

var (
	readers        = sync.Pool{New: func() any { return new(Reader) }}
	skipDuplicates = []jsontext.Options{jsontext.AllowDuplicateNames(true)}
)

// NewReader returns a Reader of data that allows the given levels of nesting.
// Call Release when done.
func NewReader(data []byte, nesting int) *Reader {
	return newReader(data, nesting, skipDuplicates)
}

func newReader(data []byte, nesting int, options []jsontext.Options) *Reader {
	r := readers.Get().(*Reader)
	r.source = *bytes.NewBuffer(data) // jsontext reads a bytes.Buffer in place
	r.dec.Reset(&r.source, options...)
	r.data, r.depthLeft = data, nesting
	r.escapes = bytes.IndexByte(data, '\\') >= 0
	return r
}

// Release gives the Reader back. Text that it returned is no longer valid.
func (r *Reader) Release() {
	const keep = 64 << 10 // a pooled Reader holds on to its input
	if len(r.data) <= keep {
		readers.Put(r)
	}
}

// Unread returns how many bytes are left.
func (r *Reader) Unread() int { return len(r.data) - int(r.dec.InputOffset()) }

// Peek returns the kind of the next value.
func (r *Reader) Peek() jsontext.Kind { return r.dec.PeekKind() }

// End checks that nothing but white space is left.
func (r *Reader) End() error {
	if r.Unread() == 0 {
		return nil
	}
	if _, err := r.dec.ReadToken(); !errors.Is(err, io.EOF) {
		return Faultf("more follows the JSON value")
	}
	return nil
}

// Raw returns the next value as it stands in the input. It has been checked
// for syntax and UTF-8, and not for duplicate names or nesting.
func (r *Reader) Raw() ([]byte, error) { return r.dec.ReadValue() }

// JSON returns the next value as it stands in the input, fully checked.
func (r *Reader) JSON() ([]byte, error) {
	raw, err := r.dec.ReadValue()
	if err == nil && (raw[0] == '{' || raw[0] == '[') {
		err = Inspect(raw, r.depthLeft)
	}
	return raw, err
}

// OpenObject enters an object.
func (r *Reader) OpenObject() error { return r.open('{', "an object") }

// OpenList enters a list. Call More before each item.
func (r *Reader) OpenList() error { return r.open('[', "a list") }

// token returns the text of the next token, which is what jsontext has passed
// over, less the separators before it.
func (r *Reader) token() ([]byte, error) {
	start := r.dec.InputOffset()
	if _, err := r.dec.ReadToken(); err != nil {
		return nil, err
	}
	text := r.data[start:r.dec.InputOffset()]
	for text[0] == ',' || text[0] == ':' || text[0] <= ' ' {
		text = text[1:]
	}
	return text, nil
}

func (r *Reader) open(bracket byte, want string) error {
	token, err := r.token()
	if err != nil {
		return err
	}
	if token[0] != bracket {
		return mismatch(want, token)
	}
	r.depthLeft--
	if r.depthLeft < 0 {
		return ErrTooDeep
	}
	return nil
}

// More reports whether the open list has another item, and leaves the list if
// it has none. A syntax error counts as an item, so that reading it fails.
func (r *Reader) More() bool {
	// Looking at the input spares jsontext's peek, which does the work of a read.
	if next := int(r.dec.InputOffset()); next < len(r.data) && r.data[next] > ' ' {
		if r.data[next] != ']' {
			return true
		}
	} else if r.dec.PeekKind() != ']' {
		return true
	}
	if _, err := r.dec.ReadToken(); err != nil {
		return true
	}
	r.depthLeft++
	return false
}

// Name returns the next name in the open object, valid until the next read,
// or leaves the object and returns false. The caller must refuse duplicates.
func (r *Reader) Name() ([]byte, bool, error) {
	token, err := r.token()
	if err != nil {
		return nil, false, err
	}
	if token[0] == '}' {
		r.depthLeft++
		return nil, false, nil
	}
	name, err := r.unquote(token)
	return name, err == nil, err
}

// Inspect checks that data is one JSON value, with no duplicate names and at
// most the given nesting.
func Inspect(data []byte, nesting int) error {
	r := newReader(data, nesting, nil)
	defer r.Release()
	// With few brackets it cannot be too deep, and reading it whole is faster than by tokens.
	fewBrackets := len(data) <= nesting || bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) <= nesting
	if fewBrackets {
		if _, err := r.dec.ReadValue(); err != nil {
			return err
		}
		return r.End()
	}
	for {
		if _, err := r.dec.ReadToken(); err != nil {
			return err
		}
		switch depth := r.dec.StackDepth(); {
		case depth > nesting:
			return ErrTooDeep
		case depth == 0:
			return r.End()
		}
	}
}

func mismatch(want string, token []byte) error {
	found := "a boolean"
	switch jsontext.Value(token).Kind() {
	case 'n':
		found = "null"
	case '"':
		found = "a string"
	case '0':
		found = "a number"
	case '{':
		found = "an object"
	case '[':
		found = "a list"
	}
	return Faultf("want %s, got %s", want, found)
}
