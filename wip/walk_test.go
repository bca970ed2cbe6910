package wip_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func listOf(t wip.Type) wip.Type { return wip.Type{Kind: wip.KindList, Items: &t} }

func named(name string) wip.Type { return wip.Type{Kind: wip.KindNamed, Name: name} }

// everything declares "run", with an optional parameter of each kind, named for it.
func everything(t testing.TB) (*wip.Schema, map[string]*wip.Type) {
	entry := wip.Type{Kind: wip.KindEntry}
	types := map[string]*wip.Type{
		"enum":  {Kind: wip.KindEnum, Cases: []wip.Case{{Name: "low"}, {Name: "mb"}, {Name: "Mb"}, {Name: "1"}}},
		"union": {Kind: wip.KindUnion, Cases: []wip.Case{{Name: "none"}, {Name: "at", Payload: &entry}, {Name: "n", Payload: &wip.Type{Kind: wip.KindInteger}}}},
		"tasks": new(listOf(named("Task"))),
	}
	for _, kind := range strings.Fields("unit boolean integer number string bytes json entry") {
		types[kind] = &wip.Type{Kind: wip.Kind(kind)}
	}
	op := wip.Operation{Name: "run", Returns: wip.Returns{Type: *types["tasks"]}}
	for name, typ := range types {
		op.Parameters = append(op.Parameters, wip.Field{Name: name, Type: *typ})
	}
	d := &wip.Descriptor{Operations: []wip.Operation{op}, Types: []wip.TypeDecl{{Name: "Task", Definition: wip.Type{
		Kind:   wip.KindRecord,
		Fields: []wip.Field{{Name: "id", Required: true, Type: *types["integer"]}, {Name: "path", Type: entry}},
	}}}}
	require.NoError(t, d.Check())
	return wip.NewSchema(d), types
}

func TestTheZeroWalkReturnsTheValueItself(t *testing.T) {
	schema, _ := everything(t)
	value := []byte(` {"tasks": [{"id": 1, "path": "/a"}]} `)
	got, err := schema.Arguments("run", value, wip.Walk{})
	require.NoError(t, err)
	assert.Len(t, got, len(value))
	assert.Same(t, &value[0], &got[0])
}

func TestErrorsNameThePlace(t *testing.T) {
	schema, _ := everything(t)
	for value, want := range map[string]string{
		`{"tasks":[{"id":1},{"id":"2"}]}`:       `tasks[1].id: want an integer, got a string`,
		`{"tasks":[{"id":1,"path":"a"}]}`:       `tasks[0].path: "a" is not a path`,
		`{"tasks":[{"id":1,"id":1}]}`:           `tasks[0]: duplicate member "id"`,
		`{"tasks":[{}]}`:                        `tasks[0]: missing "id"`,
		`{"taks":[]}`:                           `unknown member "taks"; declared: "tasks"`,
		`{"union":{"value":"1","$case":"n"}}`:   `union.value: want an integer`,
		`{"json":[{"a":1,"a":2}]}`:              `duplicate`,
		`{"number":1e999}`:                      `number: 1e999 is outside`,
		`{} {}`:                                 `more follows`,
		``:                                      `got nothing`,
		`{"integer":null}`:                      `integer: want an integer, got null`,
		`{"union":{"$case":"none","value":[]}}`: `takes no "value"`,
	} {
		_, err := schema.Arguments("run", []byte(value), wip.Walk{})
		assert.ErrorContains(t, err, want)
	}
	_, err := schema.Result("rnu", []byte("[]"), wip.Walk{})
	assert.EqualError(t, err, `unknown operation "rnu"; declared: "run"`)
}

func TestOnlyTypedEntriesAreTranslated(t *testing.T) {
	schema, _ := everything(t)
	outside := errors.New("outside")
	walk := wip.Walk{Entry: func(p wip.Path) (wip.Path, error) {
		switch p {
		case "/out":
			return "", outside
		case "/bad":
			return "bad", nil
		}
		return `/"m"` + p, nil
	}}
	const rest = `"string":"/a","json":{"path":"/a"},"number":9007199254740993.10,"unit":null`
	for value, want := range map[string]string{
		`{"entry":"\/a",` + rest + `}`:                `{"entry":"/\"m\"/a",` + rest + `}`,
		`{"tasks":[{"id":1},{"path":"/b", "id":2}]}`:  `{"tasks":[{"id":1},{"path":"/\"m\"/b","id":2}]}`,
		`{"union":{"value":"/c","$case":"at"}}`:       `{"union":{"$case":"at","value":"/\"m\"/c"}}`,
		`{"union":{"$case":"none"},"tasks":[]}`:       `{"union":{"$case":"none"},"tasks":[]}`,
		`{"union":{"$case":"n","value":1},"json":[]}`: `{"union":{"$case":"n","value":1},"json":[]}`,
	} {
		got, err := schema.Arguments("run", []byte(value), walk)
		require.NoError(t, err)
		assert.Equal(t, want, string(got))
	}
	_, err := schema.Result("run", []byte(`[{"id":1,"path":"/out"}]`), walk)
	require.ErrorIs(t, err, outside)
	require.EqualError(t, err, "[0].path: outside")
	_, err = schema.Arguments("run", []byte(`{"entry":"/bad"}`), walk)
	assert.ErrorContains(t, err, `entry: "bad" is not a path`)
}

func TestNestingIsLimited(t *testing.T) {
	schema, _ := everything(t)
	nested := func(levels int) []byte {
		return []byte(`{"json":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + "}")
	}
	for walk, limit := range map[*wip.Walk]int{{}: wip.DefaultNesting, {Nesting: 5}: 5, {Nesting: 5, Lenient: true}: 5} {
		_, err := schema.Arguments("run", nested(limit), *walk)
		require.NoError(t, err)
		_, err = schema.Arguments("run", nested(limit+1), *walk)
		require.ErrorIs(t, err, wip.ErrTooDeep)
	}
}

func TestALenientWalkConvertsByTheDeclaredType(t *testing.T) {
	schema, _ := everything(t)
	for value, want := range map[string]string{
		``:                               `{}`,
		` null `:                         `{}`,
		"\uFEFF{}\r\n":                   `{}`,
		`"{\"integer\":\"10\"}"`:         `{"integer":10}`,
		`{"integer":" +10 "}`:            `{"integer":10}`,
		`{"integer":10.0}`:               `{"integer":10}`,
		`{"integer":"-1.5e1"}`:           `{"integer":-15}`,
		`{"integer":-0}`:                 `{"integer":0}`,
		`{"number":"-.5"}`:               `{"number":-0.5}`,
		`{"boolean":"True"}`:             `{"boolean":true}`,
		`{"string":12345}`:               `{"string":"12345"}`,
		`{"enum":" LOW"}`:                `{"enum":"low"}`,
		`{"enum":1}`:                     `{"enum":"1"}`,
		`{"entry":"/a/"}`:                `{"entry":"/a"}`,
		`{"entry":"."}`:                  `{"entry":"/"}`,
		`{"entry":"./files/docs"}`:       `{"entry":"/files/docs"}`,
		`{"entry":"/files//docs"}`:       `{"entry":"/files/docs"}`,
		`{"boolean":"yes"}`:              `{"boolean":true}`,
		`{"boolean":"No"}`:               `{"boolean":false}`,
		`{"string":19.90}`:               `{"string":"19.90"}`,
		`{"string":1234567890123456789}`: `{"string":"1234567890123456789"}`,
		`{"integer":"","boolean":"null","enum":"","tasks":"null","union":"","entry":""}`: `{}`,
		`{"integer":"null","string":"null","bytes":"","json":""}`:                        `{"string":"null","bytes":"","json":""}`,
		`{"unit":"null"}`:                            `{"unit":null}`,
		`{"union":"none"}`:                           `{"union":{"$case":"none"}}`,
		`{"union":{"$case":"none","value":null}}`:    `{"union":{"$case":"none"}}`,
		`{"union":{"value":"1","$case":"n"}}`:        `{"union":{"$case":"n","value":1}}`,
		`{"tasks":"[{\"id\":\"1\"}]"}`:               `{"tasks":[{"id":1}]}`,
		`{"tasks":[{"path":null,"id":1}]}`:           `{"tasks":[{"id":1}]}`,
		`{"integer":null,"json":null}`:               `{"json":null}`,
		`{"entry":null,"json":"[1]","string":" 1 "}`: `{"json":"[1]","string":" 1 "}`,
	} {
		got, err := schema.Arguments("run", []byte(value), wip.Walk{Lenient: true})
		if assert.NoError(t, err, value) {
			assert.Equal(t, want, string(got))
		}
	}
}

func TestOnlyADocumentedFormChangesWhatIsValid(t *testing.T) {
	text, when := wip.Type{Kind: wip.KindString}, &wip.Doc{Summary: "Each is an RFC 3339 time, such as 2026-01-31T09:30:00Z."}
	schema := wip.NewSchema(&wip.Descriptor{Operations: []wip.Operation{{Name: "run", Returns: wip.Returns{Type: text}, Parameters: []wip.Field{
		{Name: "note", Type: text}, {Name: "times", Type: listOf(text), Documentation: when},
	}}}})
	for typed, want := range map[string]string{
		"2026-03-04 05:06:07Z":            "2026-03-04T05:06:07Z",
		"2026-03-04T05:06:07+0000":        "2026-03-04T05:06:07+00:00",
		"2026-03-04 05:06:07.123456-08":   "2026-03-04T05:06:07.123456-08:00",
		"2026-03-04 05:06:07 +0530":       "2026-03-04T05:06:07+05:30",
		"2026-03-04t05:06 UTC":            "2026-03-04T05:06:00Z",
		"2026-03-04T05:06:07.10000+01:00": "2026-03-04T05:06:07.10000+01:00",
		"2026-03-04 05:06:07":             "2026-03-04 05:06:07",
	} {
		const arguments = `{"note":%q,"times":[%q]}`
		got, err := schema.Arguments("run", fmt.Appendf(nil, arguments, typed, typed), wip.Walk{Lenient: true})
		require.NoError(t, err)
		assert.Equal(t, fmt.Sprintf(arguments, typed, want), string(got))
	}
}

func TestALenientWalkNeverGuesses(t *testing.T) {
	schema, _ := everything(t)
	for member, values := range map[string][]string{
		"integer": {`1.5`, `"010"`, `"1,000"`, `true`, `1.0000000000000000001`, `1e-999`, `1e30`, `"9007199254740993"`, `"1 2"`, `"--1"`},
		"number":  {`"NaN"`, `"1,5"`},
		"boolean": {`1`, `"maybe"`},
		"string":  {`1e21`, `1234567890123456800`, `0.12345678901234568`, `[]`},
		"bytes":   {`"hello"`, `1234`},
		"enum":    {`"MB"`, `"lo"`},
		"entry":   {`"a"`, `"/a/../b"`},
		"union":   {`"n"`, `"other"`, `{"$case":"none","value":1}`},
		"tasks":   {`"a,b"`, `{"id":1}`, `"[{"`, `"[] []"`, `[{"id":null}]`, `[{"id":1,"path":null,"path":"/"}]`},
	} {
		for _, value := range values {
			_, err := schema.Arguments("run", fmt.Appendf(nil, `{%q:%s}`, member, value), wip.Walk{Lenient: true})
			if assert.Error(t, err, "%s for %s", value, member) {
				assert.True(t, strings.HasPrefix(err.Error(), member), err.Error())
			}
		}
	}
}

func TestTextIsReadByItsDeclaredType(t *testing.T) {
	schema, types := everything(t)
	for _, row := range [][3]string{
		{"string", ` "10" `, `" \"10\" "`}, {"string", "null", `"null"`}, {"string", "\xff", ""},
		{"integer", "10\r", "10"}, {"integer", "ten", ""},
		{"json", "10", "10"}, {"json", "ten", `"ten"`}, {"json", ` {"a":1}`, `{"a":1}`}, {"json", `{"a":1`, ""}, {"json", "", `""`},
		{"tasks", `[{"id":1}]`, `[{"id":1}]`}, {"union", "none", `{"$case":"none"}`}, {"entry", "/", `"/"`},
	} {
		got, err := schema.Text(types[row[0]], row[1])
		assert.Equal(t, row[2], string(got), row)
		assert.Equal(t, row[2] == "", err != nil, row)
	}
}

func FuzzALenientWalkGivesAValidValue(f *testing.F) {
	schema, _ := everything(f)
	f.Add([]byte(`{"tasks":"[{\"id\":\"1\",\"path\":\"/a/\"}]","union":{"value":1.0,"$case":"N"},"enum":"Low","json":[{}],"unit":null}`))
	f.Fuzz(func(t *testing.T, value []byte) {
		got, err := schema.Arguments("run", value, wip.Walk{Lenient: true, Entry: func(p wip.Path) (wip.Path, error) { return p.Child("x"), nil }})
		if err == nil {
			_, err = schema.Arguments("run", got, wip.Walk{})
			require.NoError(t, err)
		}
	})
}

func BenchmarkWalk(b *testing.B) {
	schema, _ := everything(b)
	value := []byte("[" + strings.Repeat(`{"id":12345,"path":"/todos/12345"},`, 999) + `{"id":1}]`)
	for name, walk := range map[string]wip.Walk{
		"check": {}, "translate": {Entry: func(p wip.Path) (wip.Path, error) { return "/m" + p, nil }},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := schema.Result("run", value, walk)
				require.NoError(b, err)
			}
		})
	}
}
