package jsonio

import (
	"bytes"
	"encoding/base64"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxInteger is the largest magnitude of an integer on the wire, 2^53-1.
const MaxInteger = 1<<53 - 1

// Null reads null.
func (r *Reader) Null() error {
	token, err := r.token()
	if err == nil && token[0] != 'n' {
		return mismatch("null", token)
	}
	return err
}

// Bool reads a boolean.
func (r *Reader) Bool() (bool, error) {
	token, err := r.token()
	if err != nil {
		return false, err
	}
	kind := token[0]
	if kind != 't' && kind != 'f' {
		return false, mismatch("a boolean", token)
	}
	return kind == 't', nil
}

// Numeral reads a number and returns its digits.
func (r *Reader) Numeral(want string) ([]byte, error) {
	raw, err := r.token()
	if err == nil && raw[0] != '-' && (raw[0] < '0' || raw[0] > '9') {
		return nil, mismatch(want, raw)
	}
	return raw, err
}

// Integer reads an integer literal within ±MaxInteger.
func (r *Reader) Integer() (int64, error) {
	raw, err := r.Numeral("an integer")
	if err != nil {
		return 0, err
	}
	digits := raw
	if raw[0] == '-' {
		digits = raw[1:]
	}
	var n int64
	for _, c := range digits {
		if c < '0' || c > '9' {
			return 0, Faultf("want an integer, with no fraction or exponent, got %s", Clip(string(raw), 40))
		}
		n = n*10 + int64(c-'0')
		if n > MaxInteger {
			return 0, Faultf("%s is outside the range of integers, ±%d", Clip(string(raw), 40), int64(MaxInteger))
		}
	}
	if raw[0] != '-' {
		return n, nil
	}
	if n == 0 {
		return 0, Faultf("want an integer, got -0")
	}
	return -n, nil
}

// Number reads a number that is finite as a float of the given size.
func (r *Reader) Number(bits int) (float64, error) {
	raw, err := r.Numeral("a number")
	if err != nil {
		return 0, err
	}
	return ParseNumber(raw, bits)
}

// ParseNumber returns the value of a JSON number, if a float of that size can hold it.
func ParseNumber(raw []byte, bits int) (float64, error) {
	f, err := strconv.ParseFloat(string(raw), bits)
	if err != nil {
		return 0, Faultf("%s is outside the range of a %d-bit number", Clip(string(raw), 40), bits)
	}
	return f, nil
}

// Text reads a string and returns it unescaped, valid until the next read.
// want says what the string stands for, should something else be there.
func (r *Reader) Text(want string) ([]byte, error) {
	raw, err := r.token()
	if err != nil {
		return nil, err
	}
	if raw[0] != '"' {
		return nil, mismatch(want, raw)
	}
	return r.unquote(raw)
}

func (r *Reader) unquote(raw []byte) ([]byte, error) {
	if !r.escapes {
		return raw[1 : len(raw)-1], nil
	}
	return r.unescape(raw)
}

func (r *Reader) unescape(raw []byte) (text []byte, err error) {
	text = raw[1 : len(raw)-1]
	if bytes.IndexByte(text, '\\') < 0 {
		return text, nil
	}
	r.scratch, err = jsontext.AppendUnquote(r.scratch[:0], raw)
	return r.scratch, err
}

var strictBase64 = base64.StdEncoding.Strict()

// Bytes reads canonical, padded base64 and appends what it holds to dst.
func (r *Reader) Bytes(dst []byte) ([]byte, error) {
	text, err := r.Text("a base64 string")
	if err != nil {
		return nil, err
	}
	return AppendUnbase64(dst, text)
}

// AppendUnbase64 appends what the canonical, padded base64 text holds.
func AppendUnbase64(dst, text []byte) ([]byte, error) {
	out, err := strictBase64.AppendDecode(dst, text)
	// Even the strict decoder skips CR and LF; the length gives them away.
	if err != nil || strictBase64.EncodedLen(len(out)-len(dst)) != len(text) {
		return nil, Faultf("want padded base64 in the standard alphabet, got %s", Show(text))
	}
	return out, nil
}
