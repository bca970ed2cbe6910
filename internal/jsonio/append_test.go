package jsonio_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// prefixes returns buffers that hold "x", with no room, little and plenty.
func prefixes() [][]byte {
	return [][]byte{{'x'}, append(make([]byte, 0, 10), 'x'), append(make([]byte, 0, 99), 'x')}
}

func TestAppendStringAgreesWithJSONTextOnEveryByteInEveryPlace(t *testing.T) {
	for length := 1; length <= 25; length++ {
		for at := range length {
			for c := range 256 {
				text := []byte(strings.Repeat("a", length))
				text[at] = byte(c)
				want, wantErr := jsontext.AppendQuote([]byte("x"), text)
				for _, dst := range prefixes() {
					if got, err := jsonio.AppendString(dst, string(text)); string(got) != string(want) || (err == nil) != (wantErr == nil) {
						t.Fatalf("%q: got %s, %v; want %s, %v", text, got, err, want, wantErr)
					}
				}
			}
		}
	}
}

func TestQuoteTailQuotesInPlace(t *testing.T) {
	for _, text := range []string{"", "abc", `"é"`, strings.Repeat("long\n", 40)} {
		for _, dst := range prefixes() {
			got, err := jsonio.QuoteTail(append(dst, text...), 1)
			require.NoError(t, err)
			assert.Equal(t, "x"+strconv.Quote(text), string(got))
		}
	}
	_, err := jsonio.QuoteTail([]byte("\xff"), 0)
	assert.ErrorContains(t, err, "not UTF-8")
	assert.Equal(t, "\"\ufffd\"", string(jsonio.AppendLabel(nil, "\xff")))
}

func TestAppendNumberAgreesWithEncodingJSON(t *testing.T) {
	numbers := []float64{0, 1e-4, 5e-5, 1e-7, 0.1 + 0.2, 99999999999.9999, 1e11, 1e21, math.MaxFloat64, math.SmallestNonzeroFloat64}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		digits := random.Int64N(int64(math.Pow10(1 + random.IntN(17))))
		numbers = append(numbers, float64(digits)/math.Pow10(random.IntN(7)))
	}
	for _, n := range numbers {
		for _, f := range []float64{n, -n, math.Nextafter(n, 0), math.Nextafter(n, math.MaxFloat64)} {
			got, err := jsonio.AppendNumber([]byte("0"), f, 64)
			if want, _ := json.Marshal(f); err != nil || string(got) != "0"+string(want) {
				t.Fatalf("%v: got %s, %v; want %s", f, got, err, want)
			}
		}
	}
	got, err := jsonio.AppendNumber(nil, float64(float32(0.1)), 32)
	require.NoError(t, err)
	assert.Equal(t, "0.1", string(got))
	for _, f := range []float64{math.NaN(), math.Inf(1), math.Inf(-1)} {
		_, err := jsonio.AppendNumber(nil, f, 64)
		assert.ErrorContains(t, err, "not a finite number")
	}
}

func TestAppendIntegerAgreesWithStrconv(t *testing.T) {
	for _, around := range []int64{0, 1 << 32, math.MinInt64} {
		for n := range int64(2200) {
			require.Equal(t, strconv.FormatInt(around+n-1100, 10), string(jsonio.AppendInteger(nil, around+n-1100)))
		}
	}
}

func TestALiteralIsAppendedWhateverTheRoom(t *testing.T) {
	for length := range 20 {
		text := "abcdefghijklmnopqrst"[:length]
		literal := jsonio.NewLiteral(text)
		for _, dst := range prefixes() {
			assert.Equal(t, "x"+text, string(literal.Append(dst)))
		}
	}
}
