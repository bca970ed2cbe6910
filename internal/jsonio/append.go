package jsonio

import (
	"encoding/base64"
	"math"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendString appends s as a JSON string. Text that is not UTF-8 is a Fault;
// the output then has U+FFFD in place of the bad bytes.
func AppendString(dst []byte, s string) ([]byte, error) {
	dst, err := jsontext.AppendQuote(dst, s)
	if err != nil {
		return dst, notUTF8()
	}
	return dst, nil
}

// QuoteTail turns the text in b[start:] into a JSON string.
func QuoteTail(b []byte, start int) ([]byte, error) {
	end := len(b)
	b, err := jsontext.AppendQuote(b, b[start:])
	if err != nil {
		return b, notUTF8()
	}
	return append(b[:start], b[end:]...), nil
}

func notUTF8() error { return Faultf("the text is not UTF-8; use []byte for other data") }

// AppendLabel appends s as a JSON string where it is only read by people, so
// that U+FFFD may stand for bytes that are not UTF-8.
func AppendLabel(dst []byte, s string) []byte {
	dst, _ = AppendString(dst, s)
	return dst
}

// AppendBytes appends data as a base64 string.
func AppendBytes(dst, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), data), '"')
}

// AppendNumber appends the shortest number that reads back as f, a float of
// the given size.
func AppendNumber(dst []byte, f float64, bits int) ([]byte, error) {
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return dst, Faultf("%v is not a finite number", f)
	}
	return jsontext.AppendFloat(dst, f, bits), nil
}
