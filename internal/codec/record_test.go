package codec_test

import (
	"context"
	"database/sql"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/codec/testdata/billing"
	"github.com/wipgo/wipgo/internal/codec/testdata/stock"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

var validated = servetest.Setup{Options: declared.Options, Middleware: []wiphost.Middleware{middleware.Validate()}}

// taken returns what a method gets for the arguments.
func taken[T any](t *testing.T, arguments string) T {
	t.Helper()
	taker := &servetest.Taker[T]{}
	validated.Serve(t, taker).Result("take", arguments)
	return taker.Got
}

func parameters[T any](t *testing.T) string {
	t.Helper()
	signature := validated.Serve(t, &servetest.Taker[T]{}).Signature("take")
	return signature[1 : len(signature)-len(") unit")]
}

func given[T any](t *testing.T, value T) string {
	t.Helper()
	return declared.Serve(t, servetest.Give(value)).Result("give", `{}`)
}

type (
	Base struct {
		ID   int
		Name string
	}
	Audit struct {
		By string
		At int
	}
	hidden struct{ Shown int }
)

func TestTheOuterFieldHidesAnEmbeddedOne(t *testing.T) {
	type outer struct {
		Base
		Name string
	}
	assert.Equal(t, "id: integer, name: string", parameters[outer](t))
	assert.Equal(t, outer{Base{ID: 1}, "out"}, taken[outer](t, `{"id":1,"name":"out"}`))
	assert.Equal(t, `{"id":1,"name":"out"}`, given(t, outer{Base{1, "in"}, "out"}))
}

func TestATaggedFieldWinsAtEqualDepth(t *testing.T) {
	type Titled struct {
		Title string `json:"name"`
	}
	type outer struct {
		Base
		Titled
	}
	assert.Equal(t, `{"id":1,"name":"title"}`, given(t, outer{Base{1, "base"}, Titled{"title"}}))
}

func TestAnEmbeddedPointerIsLeftOutOrAllocated(t *testing.T) {
	type Middle struct {
		N *int
		*Audit
	}
	type outer struct {
		Title string
		*Middle
	}
	assert.Equal(t, "title: string, n?: integer, by?: string, at?: integer", parameters[outer](t))
	assert.Equal(t, `{"title":"t"}`, given(t, outer{Title: "t"}))
	assert.Equal(t, `{"title":"t"}`, given(t, outer{"t", &Middle{}}))
	assert.Equal(t, `{"title":"t","by":"me","at":0}`, given(t, outer{"t", &Middle{Audit: &Audit{By: "me"}}}))
	assert.Equal(t, outer{Title: "t"}, taken[outer](t, `{"title":"t"}`))
	assert.Equal(t, outer{"t", &Middle{Audit: &Audit{At: 7}}}, taken[outer](t, `{"title":"t","at":7}`))
}

func TestFieldsAreThoseOfEncodingJSON(t *testing.T) {
	type promoted struct{ hidden }
	type named struct {
		hidden `json:"inner"`
	}
	type assorted struct {
		Audit `json:"audit"`
		Word
		sync.Mutex
		UserID  int
		Renamed int `json:"Other-Name"`
		Dash    int `json:"-,"` //nolint:staticcheck // encoding/json names it "-"
		Skipped int `json:"-"`
		Kept    int `wip:"-"`
		_       int
	}
	assert.Equal(t, `{"shown":1}`, given(t, promoted{hidden{1}}))
	assert.Equal(t, `{"inner":{"shown":1}}`, given(t, named{hidden{1}}))
	assert.Equal(t, named{hidden{2}}, taken[named](t, `{"inner":{"shown":2}}`))
	assert.Equal(t, `{"audit":{"by":"","at":0},"word":"","user_id":0,"Other-Name":0,"-":0}`, given(t, &assorted{}))
}

func TestAnEmbeddedTypeKeepsItsConversion(t *testing.T) {
	type Account struct{ Name, Password string }
	type post struct {
		*Account
		Title string
	}
	byName := registry.Convert(func(_ context.Context, a *Account) (string, error) { return a.Name, nil }, nil)
	s := servetest.With(byName).Serve(t, servetest.Give(post{&Account{"ann", "hunter2"}, "t"}))
	assert.Equal(t, `{"account":"ann","title":"t"}`, s.Result("give", `{}`))
}

func TestWhatMakesAFieldOptional(t *testing.T) {
	type args struct {
		Plain    int
		Pointer  *int
		Null     sql.NullString
		Generic  sql.Null[Point]
		UUID     uuid.NullUUID
		Empty    []int     `json:",omitempty"`
		Zero     time.Time `json:",omitzero"`
		Default  int       `default:"3"`
		Bio      string    `validate:"omitempty,max=99"`
		Phone    string    `validate:"required_without=Bio"`
		Age      *int      `validate:"required"`
		Insisted string    `json:",omitempty" validate:"required"`
		Items    []string  `validate:"dive,omitempty,max=3"`
	}
	assert.Equal(t, "plain: integer, pointer?: integer, null?: string, generic?: Point{x: integer, y: integer}, uuid?: string, "+
		"empty?: [integer], zero?: string, default?: integer, bio?: string, phone?: string, age: integer, insisted: string, items: [string]",
		parameters[args](t))
}

func TestLeftOutDiffersFromZero(t *testing.T) {
	type args struct {
		Note *string
		Null sql.NullString
		List []int `json:",omitempty"`
	}
	assert.Equal(t, args{}, taken[args](t, `{}`))
	assert.Equal(t, args{new(""), sql.NullString{Valid: true}, []int{}}, taken[args](t, `{"note":"","null":"","list":[]}`))
	assert.Equal(t, `{}`, given(t, args{Null: sql.NullString{String: "stale"}, List: []int{}}))
	assert.Equal(t, `{"note":"","null":""}`, given(t, args{Note: new(""), Null: sql.NullString{Valid: true}}))
	validated.Serve(t, &servetest.Taker[args]{}).Failure(wip.CodeInvalidArguments, "take", `{"note":null}`)
}

func TestOmissionFollowsEncodingJSON(t *testing.T) {
	type result struct {
		EmptyStruct Point          `json:",omitempty"`
		EmptyMap    map[string]int `json:",omitempty"`
		EmptyAny    any            `json:",omitempty"`
		ZeroStruct  Point          `json:",omitzero"`
		ZeroList    []int          `json:",omitzero"`
		ZeroTime    time.Time      `json:",omitzero"`
	}
	value := result{EmptyMap: map[string]int{}, ZeroList: []int{}, ZeroTime: time.Time{}.In(time.FixedZone("east", 3600))}
	assert.Equal(t, `{"empty_struct":{"x":0,"y":0},"zero_list":[]}`, given(t, value))
}

func TestAnOptionalFieldWithNoWireValueIsLeftOut(t *testing.T) {
	type result struct {
		Parent wip.Path `validate:"omitempty"`
		Color  Color    `validate:"omitempty"`
		Shape  Shape    `validate:"omitempty"`
	}
	assert.Equal(t, `{}`, given(t, result{}))
}

func TestADefaultAppliesOnlyWhenLeftOut(t *testing.T) {
	type options struct {
		Depth int `default:"2"`
	}
	type args struct {
		Retries int           `default:"3"`
		Name    string        `default:"a \"b\""`
		Wait    time.Duration `default:"1m"`
		On      *bool         `default:"true"`
		Color   Color         `default:"red"`
		Big     int64         `json:",string" default:"7"`
		Fees    []Cents       `default:"[\"5c\"]"`
		Options options       `json:",omitempty"`
		Maybe   *options
	}
	assert.Equal(t, args{3, `a "b"`, time.Minute, new(true), "red", 7, []Cents{{5}}, options{2}, nil}, taken[args](t, `{}`))
	assert.Equal(t, args{0, "", 0, new(false), "very green", 0, []Cents{}, options{0}, &options{2}}, taken[args](t,
		`{"retries":0,"name":"","wait":"0s","on":false,"color":"very green","big":"0","fees":[],"options":{"depth":0},"maybe":{}}`))
}

func TestCallsDoNotShareADefault(t *testing.T) {
	taker := &servetest.Taker[struct {
		Tags []string `default:"[\"a\"]"`
	}]{}
	s := declared.Serve(t, taker)
	s.Result("take", `{}`)
	taker.Got.Tags[0] = "changed"
	s.Result("take", `{}`)
	assert.Equal(t, []string{"a"}, taker.Got.Tags)
}

func TestADefaultIsConvertedOnlyInACall(t *testing.T) {
	conversions := 0
	setup := validated
	setup.Options = []registry.Option{registry.Convert(nil, func(_ context.Context, n int) (Cents, error) {
		conversions++
		return Cents{n}, nil
	})}
	s := setup.Serve(t, &servetest.Taker[struct {
		One  Cents   `default:"1"`
		Many []Cents `default:"[2]" validate:"min=1"`
	}]{})
	assert.Zero(t, conversions)
	s.Result("take", `{}`)
	assert.Equal(t, 2, conversions)
}

func TestAMisspeltMemberIsNamedWithTheDeclaredOne(t *testing.T) {
	type task struct{ Body, Title string }
	s := declared.Serve(t, &servetest.Taker[struct {
		Tasks []task `json:",omitempty"`
		Title *string
	}]{})
	assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "take", `{"titel":"x"}`), `"titel"; declared: "title"`)
	assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "take", `{"tasks":[{"titel":"x"}]}`), `tasks[0]: unknown member "titel"; declared: "title"`)
}

func declarations(t *testing.T, value any) map[string]string {
	t.Helper()
	s := declared.Serve(t, value)
	all := map[string]string{}
	for _, decl := range s.Descriptor.Types {
		all[decl.Name] = s.Spell(&decl.Definition)
	}
	require.Len(t, s.Descriptor.Types, len(all))
	return all
}

func TestNamesakesAreNamedWhateverTheirOrder(t *testing.T) {
	want := map[string]string{"BillingItem": "{cents: integer}", "StockItem": "{count: integer}"}
	assert.Equal(t, want, declarations(t, echo[struct {
		A, Again billing.Item
		B        stock.Item
	}]()))
	assert.Equal(t, want, declarations(t, echo[map[stock.Item]billing.Item]()))
	assert.Equal(t, map[string]string{"Item": "{count: integer}"}, declarations(t, echo[stock.Item]()))
}

func TestNamesakesInOnePackageAreNumbered(t *testing.T) {
	type outer = Point
	type Point struct{ Z int }
	want := map[string]string{"Point_1": "{x: integer, y: integer}", "Point_2": "{z: integer}"}
	assert.Equal(t, want, declarations(t, echo[map[outer]Point]()))
	assert.Equal(t, want, declarations(t, echo[map[Point]outer]()))
}

type Page[T any] struct{ Items []T }

func TestGenericTypesHaveReadableNames(t *testing.T) {
	var names []string
	for name := range declarations(t, echo[struct {
		A Page[Point]
		B Page[Audit]
		C Page[[]string]
		D Page[Page[time.Time]]
		E Page[map[string]int]
		F Page[billing.Item]
		G Page[stock.Item]
	}]()) {
		names = append(names, name)
	}
	assert.Subset(t, names, []string{"PageOfPoint", "PageOfAudit", "PageOfListOfString", "PageOfPageOfTime", "PageOfTime", "PageOfMapOfStringInt"})
	assert.Len(t, names, 12)
	for _, name := range names {
		assert.Regexp(t, `^[A-Za-z]+$`, name)
		assert.NotContains(t, name, "Github")
	}
}

func TestSnakeCase(t *testing.T) {
	for name, want := range map[string]string{
		"ID": "id", "UserID": "user_id", "UserIDs": "user_ids", "HTTPServer": "http_server", "IPv4Addr": "ipv4_addr",
		"SHA256Sum": "sha256_sum", "ReadText": "read_text", "Already_Cut": "already_cut", "ÉtéChaud": "été_chaud", "limit": "limit",
	} {
		assert.Equal(t, want, codec.SnakeCase(name))
	}
}

func TestDocumentationSpellsOutDefaultsAndRules(t *testing.T) {
	type period struct{ StartsAt time.Time }
	type args struct {
		Limit  int               `doc:"How many" default:"10" validate:"min=1,max=100"`
		Title  string            `doc:"A title.\n\nIt is shown on top." validate:"required,max=1"`
		Tags   []string          `validate:"max=3,dive,oneof=a b"`
		Labels map[string]string `validate:"dive,keys,alpha,endkeys,email|url"`
		Times  []time.Duration
		Period period
		Ends   time.Time      `validate:"gtcsfield=Period.StartsAt"`
		Reason *string        `validate:"required_if=Title Tags Limit 2"`
		Code   string         `validate:"excludesall=0x2C"`
		Age    *int           `validate:"required"`
		Extra  map[string]any `validate:"dive,keys,alpha,endkeys,required"`
	}
	docs := map[string]wip.Doc{}
	for _, f := range validated.Serve(t, &servetest.Taker[args]{}).Descriptor.Operation("take").Parameters {
		if f.Documentation != nil {
			docs[f.Name] = *f.Documentation
		}
	}
	assert.Equal(t, map[string]wip.Doc{
		"limit":  {Summary: "How many. Must be at least 1; must be at most 100. Default: 10."},
		"title":  {Summary: "A title. Must not be empty; must have at most 1 character.", Details: wip.Some("It is shown on top.")},
		"tags":   {Summary: "Must have at most 3 items; each item must be one of a, b."},
		"labels": {Summary: "Each item must be an email address, or must be a URL; each key must have only letters."},
		"times":  {Summary: "Each is a duration, such as 1h30m or 250ms."},
		"ends":   {Summary: "An RFC 3339 time, such as 2026-01-31T09:30:00Z. Must be more than period.starts_at."},
		"reason": {Summary: "Is required if title is Tags and limit is 2."},
		"extra":  {Summary: "A JSON object. Each item must satisfy required; each key must satisfy alpha."},
		"code":   {Summary: "Must satisfy excludesall=,."},
	}, docs)
}

func TestAZeroIsNotLeftOutWhereItWouldBeReadAsTheDefault(t *testing.T) {
	type lamp struct {
		On bool `json:"on,omitempty" default:"true"`
	}
	assert.Equal(t, `{"on":false}`, servetest.With().Serve(t, servetest.Give(lamp{})).Result("give", `{}`))
}
