package jsonio

import (
	"encoding/base64"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
)

// AppendString appends s as a JSON string. Text that is not UTF-8 is a Fault;
// the output then has U+FFFD in place of the bad bytes.
func AppendString(dst []byte, s string) ([]byte, error) {
	if len(dst)+len(s)+2 > cap(dst) {
		dst = slices.Grow(dst, len(s)+2)
	}
	out := dst[len(dst) : len(dst)+len(s)+2]
	if copyPlain(out[1:], s) {
		out[0], out[len(out)-1] = '"', '"'
		return dst[:len(dst)+len(out)], nil
	}
	dst, err := jsontext.AppendQuote(dst, s)
	if err != nil {
		return dst, Faultf("the text is not UTF-8; use []byte for other data")
	}
	return dst, nil
}

// copyPlain copies s a word at a time, and reports whether it is ASCII that
// needs no escape, as most text is. The last word overlaps the one before.
func copyPlain(dst []byte, s string) bool {
	le, n := binary.LittleEndian, len(s)
	switch {
	case n >= 8:
		for i := 0; i < n-8; i += 8 {
			word := le.Uint64([]byte(s[i : i+8]))
			le.PutUint64(dst[i:], word)
			if !plain(word) {
				return false
			}
		}
		word := le.Uint64([]byte(s[n-8:]))
		le.PutUint64(dst[n-8:], word)
		return plain(word)
	case n >= 4:
		head, tail := le.Uint32([]byte(s[:4])), le.Uint32([]byte(s[n-4:]))
		le.PutUint32(dst, head)
		le.PutUint32(dst[n-4:], tail)
		return plain(uint64(head)<<32 | uint64(tail))
	case n > 0:
		dst[0], dst[n/2], dst[n-1] = s[0], s[n/2], s[n-1]
		const padding = (ones * ' ') &^ 0xFFFFFF // spaces in the five bytes that are unused
		return plain(padding | uint64(s[0])<<16 | uint64(s[n/2])<<8 | uint64(s[n-1]))
	}
	return true
}

// ones times a byte repeats that byte through a word.
const ones = 0x0101010101010101

// plain reports whether no byte of word is a control character, a quote, a
// backslash or outside ASCII. Subtracting sets the top bit of a byte that is less.
func plain(word uint64) bool {
	control := word - ones*' '
	quote := (word ^ ones*'"') - ones
	backslash := (word ^ ones*'\\') - ones
	return (word|control|quote|backslash)&(ones*0x80) == 0
}

// AppendLabel appends s as a JSON string where it is only read by people, so
// that U+FFFD may stand for bytes that are not UTF-8.
func AppendLabel(dst []byte, s string) []byte {
	dst, _ = AppendString(dst, s)
	return dst
}

// QuoteTail turns the text in b[start:] into a JSON string.
func QuoteTail(b []byte, start int) ([]byte, error) {
	var room [48]byte
	return AppendString(b[:start], string(append(room[:0], b[start:]...)))
}

// AppendBytes appends data as a base64 string.
func AppendBytes(dst, data []byte) []byte {
	return append(base64.StdEncoding.AppendEncode(append(dst, '"'), data), '"')
}

// AppendInteger appends n, without a call for the small ones that are most common.
func AppendInteger(dst []byte, n int64) []byte {
	switch u := uint32(n); {
	case uint64(n) < 10:
		return append(dst, '0'+byte(u))
	case uint64(n) < 100:
		return append(dst, '0'+byte(u/10), '0'+byte(u%10))
	case uint64(n) < 1000:
		return append(dst, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(dst, n, 10)
}

// AppendNumber appends the shortest number that reads back as f, a float of
// the given size.
func AppendNumber(dst []byte, f float64, bits int) ([]byte, error) {
	// Prices, scores and measurements have few decimals. Up to 15 digits only one
	// decimal reads back as f, so one that does is the shortest.
	const scale = 10_000
	if size := math.Abs(f); size < 1e11 && f != 0 && bits == 64 {
		if n := int64(size*scale + 0.5); float64(n)/scale == size {
			if f < 0 {
				dst = append(dst, '-')
			}
			return appendDecimals(AppendInteger(dst, n/scale), uint32(n%scale)), nil
		}
	}
	if math.IsNaN(f) || math.IsInf(f, 0) {
		return dst, Faultf("%v is not a finite number", f)
	}
	return appendFloat(dst, f, bits), nil
}

// appendFloat writes a finite number as encoding/json and JavaScript do: with an
// exponent only if it is very small or very large.
func appendFloat(dst []byte, f float64, bits int) []byte {
	size := math.Abs(f)
	needsExponent := size < 1e-6 || size >= 1e21
	if bits == 32 {
		needsExponent = float32(size) < 1e-6 || float32(size) >= 1e21
	}
	if size == 0 || !needsExponent {
		return strconv.AppendFloat(dst, f, 'f', -1, bits)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, bits)
	if n := len(dst); string(dst[n-4:n-1]) == "e-0" { // strconv writes e-7 as e-07
		return append(dst[:n-2], dst[n-1])
	}
	return dst
}

// appendDecimals appends ten-thousandths, without trailing zeros.
func appendDecimals(dst []byte, n uint32) []byte {
	if n == 0 {
		return dst
	}
	dst = append(dst, '.', '0'+byte(n/1000), '0'+byte(n/100%10), '0'+byte(n/10%10), '0'+byte(n%10))
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

// A Literal is text that is appended again and again, such as a member's name.
type Literal struct {
	short [16]byte // moved whole, which is cheaper than a copy of unknown length
	text  string
}

// NewLiteral returns the Literal of text.
func NewLiteral(text string) Literal {
	l := Literal{text: text}
	copy(l.short[:], text)
	return l
}

// Append appends the text.
func (l *Literal) Append(dst []byte) []byte {
	if len(l.text) > len(l.short) || cap(dst)-len(dst) < len(l.short) {
		return append(dst, l.text...)
	}
	*(*[16]byte)(dst[len(dst):cap(dst)]) = l.short
	return dst[:len(dst)+len(l.text)]
}
