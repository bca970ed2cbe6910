package jsonio_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/jsonio"
)

// read returns what fn makes of all of text, or its error.
func read[T any](text string, nesting int, fn func(*jsonio.Reader) (T, error)) string {
	r := jsonio.NewReader([]byte(text), nesting)
	defer r.Release()
	value, err := fn(r)
	if err == nil {
		err = r.End()
	}
	if err != nil {
		return "error: " + err.Error()
	}
	return fmt.Sprint(value)
}

// expect compares results exactly, and errors by their start.
func expect[T any](t *testing.T, fn func(*jsonio.Reader) (T, error), cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		got := read(text, 2, fn)
		if strings.HasPrefix(want, "error: ") {
			got = got[:min(len(got), len(want))]
		}
		assert.Equal(t, want, got, text)
	}
}

func TestScalarsAreAsStrictAsTheWire(t *testing.T) {
	expect(t, (*jsonio.Reader).Integer, map[string]string{
		" -9007199254740991\r\n": "-9007199254740991",
		"9007199254740992":       "error: 9007199254740992 is outside the range",
		"18446744073709551617":   "error: 18446744073709551617 is outside the range",
		"1.0":                    "error: want an integer, with no fraction",
		"-0":                     "error: want an integer, got -0",
		`"1"`:                    "error: want an integer, got a string",
		"[1]":                    "error: want an integer, got a list",
		"1 2":                    "error: more follows",
		"01":                     "error: ",
		",1":                     "error: ",
		"":                       "error: ",
	})
	expect(t, func(r *jsonio.Reader) (float64, error) { return r.Number(32) }, map[string]string{
		"-1.5E1": "-15", "1e39": "error: 1e39 is outside the range of a 32-bit number", "null": "error: want a number, got null",
	})
	expect(t, (*jsonio.Reader).Bool, map[string]string{"true": "true", "\tfalse": "false", "0": "error: want a boolean, got a number", "tru": "error: "})
	expect(t, func(r *jsonio.Reader) (string, error) {
		text, err := r.Text("a word")
		return string(text), err
	}, map[string]string{
		`",: é"`: ",: é", `"\ud83c\udf31\\\""`: `🌱\"`, `{}`: "error: want a word, got an object", `"\ud83c"`: "error: ", "\"\xff\"": "error: ", "\ufeff\"\"": "error: ",
	})
	const notBase64 = "error: want padded base64"
	expect(t, func(r *jsonio.Reader) ([]byte, error) { return r.Bytes([]byte{9}) }, map[string]string{
		`""`: "[9]", `"AQ=="`: "[9 1]", `"+\/+/"`: "[9 251 255 191]",
		`"AQ"`: notBase64, `"AR=="`: notBase64, `"-_-_"`: notBase64, `"AQ\r\n=="`: notBase64, `"\r\n\r\n"`: notBase64,
	})
}

func integers(r *jsonio.Reader) (all []int64, err error) {
	err = r.List(func() error {
		n, err := r.Integer()
		all = append(all, n)
		return err
	})
	return all, err
}

func TestAListTakesAnyWhiteSpaceAndNoStrayComma(t *testing.T) {
	expect(t, integers, map[string]string{
		"[]": "[]", "[ ]": "[]", "[1,2]": "[1 2]", "[\n1\t, 2\r]": "[1 2]", `[1,"2"]`: "error: [1]: want an integer",
		"[1,]": "error: ", "[1, ]": "error: ", "[,1]": "error: ", "[1 2]": "error: ", "[1": "error: ", "[1}": "error: ", "[": "error: ",
	})
}

func TestAnObjectIsClosed(t *testing.T) {
	record := jsonio.RecordOf("body?", "title")
	expect(t, func(r *jsonio.Reader) (order []int, err error) {
		err = r.Object(record, func(member int) error {
			order = append(order, member)
			return r.Null()
		})
		return order, err
	}, map[string]string{
		`{"title":null}`:                    "[1]",
		`{ "title" : null , "body" : null}`: "[1 0]",
		`{"body":null}`:                     `error: missing "title"`,
		`{"titel":null}`:                    `error: unknown member "titel"; declared: "title", "body"`,
		`{"title":null,"\u0074itle":null}`:  `error: duplicate member "title"`,
		`{"title":0}`:                       "error: title: want null, got a number",
		`{"title":null,}`:                   "error: ",
		`{"title" null}`:                    "error: ",
		`{1:null}`:                          "error: ",
	})
}

func TestAWideObjectTracksEveryMember(t *testing.T) {
	var names, members []string
	for i := range 70 {
		names, members = append(names, fmt.Sprint("m", i)), append(members, fmt.Sprintf(`"m%d":null`, i))
	}
	record := jsonio.RecordOf(names...)
	expect(t, func(r *jsonio.Reader) (string, error) {
		return "whole", r.Object(record, func(int) error { return r.Null() })
	}, map[string]string{
		"{" + strings.Join(members, ",") + "}":            "whole",
		"{" + strings.Join(members[:69], ",") + "}":       `error: missing "m69"`,
		"{" + strings.Join(members[:64], ",") + "}":       `error: missing "m64", "m65"`,
		"{" + strings.Join(members, ",") + `,"m64":null}`: `error: duplicate member "m64"`,
	})
}

func TestAUnionsMembersComeInEitherOrder(t *testing.T) {
	cases := jsonio.RecordOf("none?", "some")
	union := func(r *jsonio.Reader) (string, error) {
		var payload []int64
		c, err := r.Union(cases, func(_ int, r *jsonio.Reader) (err error) {
			payload, err = integers(r)
			return err
		})
		return fmt.Sprint(c, payload), err
	}
	expect(t, union, map[string]string{
		`{"$case":"none"}`:               "0 []",
		`{"$case":"some","value":[1]}`:   "1 [1]",
		`{"value":[1],"$case":"some"}`:   "1 [1]",
		`{"value":[1.5],"$case":"some"}`: "error: value[0]: want an integer",
		`{"value":null,"$case":"none"}`:  `error: case "none" takes no "value"`,
		`{"$case":"some"}`:               `error: case "some" needs a "value"`,
		`{"$case":"somme"}`:              `error: $case: unknown case "somme"; declared: "some"`,
		`{"value":[]}`:                   `error: missing "$case"`,
	})
	for _, text := range []string{`{"$case":"some","value":[1]}`, `{"value":[1],"$case":"some"}`} {
		assert.Equal(t, "error: nested too deeply", read(text, 1, union))
	}
}

func TestJSONIsCheckedForDuplicatesAndNesting(t *testing.T) {
	expect(t, func(r *jsonio.Reader) (string, error) {
		raw, err := r.JSON()
		return string(raw), err
	}, map[string]string{
		`[[],{"a":"[[["},[]]`: `[[],{"a":"[[["},[]]`, `[[[]]]`: "error: nested too deeply", `[{"a":1,"\u0061":1}]`: "error: ",
	})
	require.NoError(t, jsonio.Inspect([]byte(`[[],[],[]] `), 2))
	require.Error(t, jsonio.Inspect([]byte(`[[],[],[]] 1`), 2))
	require.Error(t, jsonio.Inspect([]byte(`[{"a":1,"a":1},[],[]]`), 2))
}
