package codec

import (
	"bytes"
	"context"
	"encoding"
	"math"
	"math/big"
	"reflect"
	"regexp"
	"strconv"

	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// isDecimal reports whether t is a library's number of any size or precision, such
// as decimal.Decimal or big.Int. They all have text and a Sign method.
func isDecimal(t reflect.Type) bool {
	isComposite := t.Kind() == reflect.Struct || t.Kind() == reflect.Array
	return isComposite && has[interface {
		encoding.TextMarshaler
		Sign() int
	}](t)
}

const maxDecimalText = 10_000

// longExponent matches an exponent of 1000 or more, in a decimal or a hexadecimal number.
var longExponent = regexp.MustCompile(`^[^xX]*[eE][+-]?[0_]*[1-9](_?\d){3}|[pP][+-]?[0_]*[1-9](_?\d){3}`)

// checkDecimalSize protects against text that is cheap to send and dear to work with.
// Parsing takes quadratic time, and 1e999999999 has a billion digits once it is
// compared or written.
func checkDecimalSize(text []byte) error {
	if len(text) > maxDecimalText {
		return wip.InvalidArguments("a number may have at most %d characters", maxDecimalText)
	}
	if bytes.ContainsAny(text, "eEpP") && longExponent.Match(text) {
		return wip.InvalidArguments("a number's exponent must be less than 1000")
	}
	return nil
}

// decimalAsFloat returns the decimal at value as a float64 that compares with a
// rule's bound as the decimal itself would. It returns false if that is no finite number.
func (p *plan) decimalAsFloat(ctx context.Context, value mem.Ptr) (float64, bool) {
	text, err := p.encode(ctx, nil, value)
	if err != nil {
		return 0, false
	}
	exact, ok := new(big.Rat).SetString(string(bytes.Trim(text, `"`)))
	if !ok {
		return 0, false
	}
	nearest, _ := exact.Float64()
	if math.IsInf(nearest, 0) {
		return nearest, true
	}
	// 100.000000000000000001 rounds to 100, and would pass lte=100. So a number that
	// is not the one that its float is written as moves to the next float on its side.
	written, _ := new(big.Rat).SetString(strconv.FormatFloat(nearest, 'e', -1, 64))
	if side := exact.Cmp(written); side != 0 {
		return math.Nextafter(nearest, math.Inf(side)), true
	}
	return nearest, true
}
