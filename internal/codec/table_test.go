package codec_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"math/big"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

type (
	Flag    bool
	Count   uint16
	Ratio   float32
	Word    string
	Digest  []byte
	Color   string
	Level   uint8
	Bag     map[string]any
	Point   struct{ X, Y int }
	Shape   interface{ shape() }
	Circle  struct{ Radius float64 }
	Square  struct{ Side int }
	Dot     struct{}
	Polygon []Point
	Blob    struct{} // a Shape that is not listed
	Cents   struct{ amount int }
	Pair    struct{ a, b int } // it has only JSON methods
	Shout   string             // it has text methods
)

func (Circle) shape()  {}
func (*Square) shape() {}
func (Dot) shape()     {}
func (Polygon) shape() {}
func (Blob) shape()    {}

func (p Pair) MarshalJSON() ([]byte, error) { return json.Marshal([2]int{p.a, p.b}) }

func (p *Pair) UnmarshalJSON(data []byte) error {
	var both [2]int
	err := json.Unmarshal(data, &both)
	p.a, p.b = both[0], both[1]
	return err
}

func (s Shout) MarshalText() ([]byte, error) { return []byte(s + "!"), nil }

func (s *Shout) UnmarshalText(text []byte) error {
	word, ok := strings.CutSuffix(string(text), "!")
	switch {
	case word == "":
		return wip.InvalidArguments("say something")
	case !ok:
		return errors.New("password=hunter2")
	}
	*s = Shout(word)
	return nil
}

// declared knows the enums, the union and the conversion of these tests.
var declared = servetest.With(
	registry.Enum[Color]("red", "very green"),
	registry.Constant(Level(1), "LevelLow", ""), registry.Constant(Level(2), "LevelHigh", ""),
	registry.Union[Shape](Circle{}, (*Square)(nil), Dot{}, Polygon{}),
	registry.Convert(
		func(_ context.Context, c Cents) (string, error) { return strconv.Itoa(c.amount) + "c", nil },
		func(_ context.Context, text string) (c Cents, err error) {
			if _, err = fmt.Sscanf(text, "%dc", &c.amount); err != nil {
				err = wip.InvalidArguments("want cents, such as 5c")
			}
			return c, err
		}),
)

func echo[T any]() any { return &servetest.Echo[T]{} }

func TestEachGoTypeHasItsWireType(t *testing.T) {
	const shape = "Shape<union circle(Circle{radius: number}) | square(Square{side: integer}) | dot | polygon([Point{x: integer, y: integer}])>"
	type list = []string
	for _, row := range []struct {
		echo          any
		wire          string
		same, refused list
	}{
		{echo[bool](), "boolean", list{`true`, `false`}, list{`0`, `"true"`, `null`}},
		{echo[Flag](), "boolean", list{`true`}, nil},
		{echo[int](), "integer", list{`0`, `-2147483648`}, list{`1.5`, `1.0`, `"1"`}},
		{echo[int8](), "integer", list{`-128`, `127`}, list{`-129`, `128`}},
		{echo[int16](), "integer", list{`-32768`, `32767`}, list{`-32769`, `32768`}},
		{echo[int32](), "integer", list{`-2147483648`, `2147483647`}, list{`-2147483649`, `2147483648`}},
		{echo[int64](), "integer", list{`-9007199254740991`, `9007199254740991`}, list{`9007199254740992`}},
		{echo[uint](), "integer", list{`0`}, list{`-1`}},
		{echo[uint8](), "integer", list{`255`}, list{`256`, `300`, `-1`}},
		{echo[Count](), "integer", list{`65535`}, list{`65536`}},
		{echo[uint32](), "integer", list{`4294967295`}, list{`4294967296`}},
		{echo[uint64](), "integer", list{`9007199254740991`}, list{`-1`, `18446744073709551615`}},
		{echo[float64](), "number", list{`0.1`, `1e+308`, `5e-324`}, list{`1e309`, `"NaN"`}},
		{echo[Ratio](), "number", list{`0.1`}, list{`1e39`}},
		{echo[json.Number](), "number", list{`12345678901234567890.50`}, list{`"1"`, `1e999`}},
		{echo[string](), "string", list{`""`, `"a\"\\\n<é>🌱"`}, list{`1`, `null`}},
		{echo[Word](), "string", list{`"a"`}, nil},
		{echo[[]byte](), "bytes", list{`""`, `"AQ=="`}, list{`"AQ"`, `[1]`, `null`}},
		{echo[Digest](), "bytes", list{`"+/+/"`}, nil},

		{echo[Point](), "Point{x: integer, y: integer}", list{`{"x":1,"y":2}`}, list{`{"x":1}`, `{"X":1,"y":2}`, `[1,2]`}},
		{echo[struct{ A bool }](), "{a: boolean}", list{`{"a":true}`}, nil},
		{echo[struct{}](), "{}", list{`{}`}, list{`{"a":1}`, `null`}},

		{echo[[]int](), "[integer]", list{`[]`, `[1,2,3,4,5,6,7,8,9]`}, list{`null`, `[null]`, `{}`}},
		{echo[[][]string](), "[[string]]", list{`[[],["a"]]`}, nil},
		{echo[[]*Point](), "[Point{x: integer, y: integer}]", list{`[{"x":1,"y":2}]`}, list{`[null]`}},
		{echo[[]sql.NullInt32](), "[integer]", list{`[0]`}, list{`[null]`}},
		{echo[[]struct{}](), "[{}]", list{`[{},{},{},{},{}]`}, nil},
		{echo[[2]uint8](), "[integer]", list{`[1,2]`}, list{`[1]`, `[1,2,3]`}},
		{echo[[0]int](), "[integer]", list{`[]`}, list{`[1]`}},
		{
			echo[map[string]int](), "[{key: string, value: integer}]", list{`[]`, `[{"key":"a","value":1},{"key":"b","value":0}]`},
			list{`{"a":1}`, `[{"key":"a"}]`, `[{"key":"a","value":1},{"key":"a","value":2}]`},
		},
		{echo[map[int][]int](), "[{key: integer, value: [integer]}]", list{`[{"key":-1,"value":[1]},{"key":2,"value":[2]},{"key":10,"value":[]}]`}, nil},
		{echo[map[Point]bool](), "[{key: Point{x: integer, y: integer}, value: boolean}]", list{`[{"key":{"x":1,"y":2},"value":true}]`}, nil},

		{echo[any](), "json", list{`null`, `12345678901234567890`, `1.10`, `{"a":[1e400,{"b":null}],"z":"/x"}`}, nil},
		{echo[map[string]any](), "json", list{`{}`, `{"n":12345678901234567890}`}, list{`[]`}},
		{echo[Bag](), "json", list{`{"a":true}`}, nil},
		{echo[json.RawMessage](), "json", list{`null`, `{"z":12345678901234567890,"a":1}`}, nil},
		{echo[Pair](), "json", list{`[1,2]`}, list{`"x"`}},

		{echo[time.Time](), "string", list{`"2026-01-31T09:30:00.5+09:00"`}, list{`"2026-01-31"`, `0`}},
		{echo[time.Duration](), "string", list{`"1h30m"`, `"2h"`, `"10m"`, `"0s"`, `"250ms"`, `"-1m"`, `"1h0m10s"`}, list{`90`, `"90"`, `"1d"`}},
		{echo[uuid.UUID](), "string", list{`"0b5e3c1a-7f64-4d29-9c80-52a1e6d4f7b3"`}, list{`"0b5e"`}},
		{echo[netip.Addr](), "string", list{`"2001:db8::1"`}, list{`"300.0.0.1"`}},
		{echo[net.IP](), "string", list{`"192.0.2.1"`}, list{`"AQIDBA=="`}},
		{echo[big.Int](), "string", list{`"-123456789012345678901234567890"`}, list{`1`, `"0x10"`, `"` + strings.Repeat("7", 10_001) + `"`}},
		{echo[slog.Level](), "string", list{`"WARN"`}, list{`4`}},
		{echo[Shout](), "string", list{`"\"hi\"!"`}, list{`"hi"`}},
		{
			echo[struct {
				I int64    `json:",string"`
				U *uint64  `json:",string"`
				F *float32 `json:",string"`
				B *bool    `json:",string"`
				S *string  `json:",string"`

				N sql.NullInt64 `json:",string"` //nolint:staticcheck // it applies to the number held
				D *json.Number  `json:",string"`
			}](), "{i: string, u?: string, f?: string, b?: string, s?: string, n?: string, d?: string}",
			list{`{"i":"-9223372036854775808"}`, `{"i":"0","u":"18446744073709551615","f":"0.1","b":"true","s":"x","n":"0","d":"1.50"}`},
			list{`{"i":1}`, `{"i":"9223372036854775808"}`, `{"i":"1.5"}`, `{"i":"0","f":"NaN"}`, `{"i":"0","b":"1"}`, `{"i":"0","d":"x"}`},
		},

		{echo[wip.Path](), "entry", list{`"/"`, `"/a b/%61"`}, list{`""`, `"a"`, `"/a/"`, `"/a/.."`}},
		{echo[Color](), "Color<enum red | very green>", list{`"red"`, `"very green"`}, list{`"Red"`, `""`, `0`}},
		{echo[[]Level](), "[Level<enum low | high>]", list{`["high","low"]`}, list{`"AQ=="`, `[1]`}},
		{
			echo[Shape](), shape,
			list{`{"$case":"circle","value":{"radius":1.5}}`, `{"$case":"square","value":{"side":2}}`, `{"$case":"dot"}`, `{"$case":"polygon","value":[]}`},
			list{`{"$case":"blob"}`, `{"$case":"circle"}`, `{"$case":"dot","value":{}}`, `"dot"`, `null`},
		},
		{echo[Cents](), "string", list{`"5c"`}, list{`"five"`, `5`}},
		{echo[[]*Cents](), "[string]", list{`["5c","6c"]`}, nil},
	} {
		t.Run(fmt.Sprintf("%.60T", row.echo), func(t *testing.T) {
			s := declared.Serve(t, row.echo)
			assert.Equal(t, fmt.Sprintf("(v: %s) %[1]s", row.wire), s.Signature("echo"))
			for _, value := range row.same {
				assert.Equal(t, value, s.Result("echo", `{"v":`+value+`}`))
			}
			for _, value := range row.refused {
				assert.Regexp(t, `\bv[.\[:]`, s.Failure(wip.CodeInvalidArguments, "echo", `{"v":`+value+`}`))
			}
		})
	}
}

func TestBadTextShowsTheExpectedForm(t *testing.T) {
	for form, value := range map[string]any{
		"2026-01-31T09:30:00Z":   echo[time.Time](),
		"1h30m":                  echo[time.Duration](),
		"0b5e3c1a-7f64":          echo[uuid.UUID](),
		"192.0.2.1":              echo[netip.Addr](),
		"192.0.2.0/24":           echo[netip.Prefix](),
		"the text form of Shout": echo[Shout](),
	} {
		s := declared.Serve(t, value)
		message := s.Failure(wip.CodeInvalidArguments, "echo", `{"v":"soon"}`)
		assert.Contains(t, message, form)
		assert.NotContains(t, message, "hunter2")
		op := s.Descriptor.Operation("echo")
		assert.Contains(t, strings.ToLower(op.Parameters[0].Documentation.Summary), strings.ToLower(form))
		assert.Equal(t, op.Parameters[0].Documentation, op.Returns.Documentation)
	}
}

func TestAnUnmarshalersRefusalReachesTheCaller(t *testing.T) {
	s := declared.Serve(t, echo[[]Shout]())
	assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "echo", `{"v":["a!",""]}`), "v[1]: say something")
}

func TestResultsTakeOneForm(t *testing.T) {
	type collections struct {
		List  []int
		Map   map[string]int
		Bytes []byte
		JSON  map[string]any
	}
	for want, giver := range map[string]any{
		`{"list":[],"map":[],"bytes":"","json":{}}`: servetest.Give(collections{}),
		`[]`: servetest.Give([]Point(nil)),
		`{"$case":"circle","value":{"radius":1}}`:  servetest.Give[Shape](&Circle{1}),
		`{"a":{"X":1,"Y":2},"b":9007199254740993}`: servetest.Give[any](map[string]any{"b": int64(1<<53 + 1), "a": Point{1, 2}}),

		`[{"key":"B","value":1},{"key":"a","value":2},{"key":"b","value":3}]`: servetest.Give(map[string]int{"b": 3, "a": 2, "B": 1}),
		`[{"key":9,"value":true},{"key":10,"value":true}]`:                    servetest.Give(map[uint]bool{10: true, 9: true}),
		`[{"key":-0.5,"value":1},{"key":2,"value":2},{"key":10,"value":3}]`:   servetest.Give(map[float64]int{10: 3, 2: 2, -0.5: 1}),
		`[{"key":false,"value":0},{"key":true,"value":1}]`:                    servetest.Give(map[bool]int{true: 1, false: 0}),
	} {
		assert.Equal(t, want, declared.Serve(t, giver).Result("give", `{}`))
	}
}

func TestAResultThatItsTypeForbidsFailsAndIsLogged(t *testing.T) {
	type row struct{ ID int64 }
	cycle := map[string]any{}
	cycle["self"] = cycle
	for _, c := range []struct {
		giver  any
		logged []string
	}{
		{servetest.Give([]row{{1}, {1 << 53}}), []string{"[1].id", "9007199254740992", `json:\",string\"`}},
		{servetest.Give(int64(-1 << 53)), []string{"-9007199254740992"}},
		{servetest.Give(uint64(math.MaxUint64)), []string{"18446744073709551615"}},
		{servetest.Give([]float64{1, math.NaN()}), []string{"[1]", "NaN"}},
		{servetest.Give(float32(math.Inf(1))), []string{"+Inf"}},
		{servetest.Give[any]([]any{math.NaN()}), []string{"NaN"}},
		{servetest.Give[any](make(chan int)), []string{"chan int"}},
		{servetest.Give(cycle), []string{"cycle"}},
		{servetest.Give(json.RawMessage(`{"a":1,"a":2}`)), []string{"duplicate"}},
		{servetest.Give(json.RawMessage(`{`)), []string{"JSON"}},
		{servetest.Give("\xff"), []string{"not UTF-8"}},
		{servetest.Give(Shout("\xff")), []string{"not UTF-8"}},
		{servetest.Give(time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC)), []string{"year"}},
		{servetest.Give(wip.Path("a/b")), []string{"a/b"}},
		{servetest.Give(Color("blue")), []string{"blue", "Color"}},
		{servetest.Give[Shape](Blob{}), []string{"Blob", "Shape"}},
		{servetest.Give[Shape](nil), []string{"nil", "Shape"}},
		{servetest.Give[Shape]((*Square)(nil)), []string{"no value"}},
		{servetest.Give((*Point)(nil)), []string{"registry.Optional"}},
		{servetest.Give([]*Point{{}, nil}), []string{"[1]", "no value"}},
		{servetest.Give(sql.NullString{}), []string{"no value"}},
	} {
		t.Run(fmt.Sprintf("%T", c.giver), func(t *testing.T) {
			s := declared.Serve(t, c.giver)
			s.Failure(wip.CodeOperationOutcomeUnknown, "give", `{}`)
			for _, text := range c.logged {
				assert.Contains(t, s.Log.String(), text)
			}
			readOnly := servetest.With(registry.Options(declared.Options...), registry.ReadOnly("Give"))
			readOnly.Serve(t, c.giver).Failure(wip.CodeInternal, "give", `{}`)
		})
	}
}

func TestSmallArgumentsCannotStandForHugeValues(t *testing.T) {
	type wide struct {
		Cells [4096]int64 `json:",omitempty"`
	}
	items := `{"v":[` + strings.Repeat(`{},`, 5000) + `{}]}`
	for _, value := range []any{echo[[]wide](), echo[[]*wide]()} {
		assert.Contains(t, declared.Serve(t, value).Failure(wip.CodeResourceLimitExceeded, "echo", items), "memory")
	}
}
