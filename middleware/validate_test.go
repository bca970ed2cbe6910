package middleware_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-playground/validator/v10"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type (
	lineItem struct {
		Name string `validate:"min=2"`
	}
	payment interface{ pay() }
	card    struct {
		Number string `validate:"len=4"`
	}
	cash struct{}
	// settings reads itself, so the wire has it as json.
	settings struct {
		Theme string `validate:"oneof=dark light"`
	}
)

func (card) pay() {}
func (cash) pay() {}

func (s *settings) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.Theme) }

func validatedBy(m wiphost.Middleware, options ...registry.Option) servetest.Setup {
	return servetest.Setup{Middleware: []wiphost.Middleware{m}, Options: append(options, registry.Union[payment](card{}, cash{}))}
}

var validated = validatedBy(middleware.Validate())

func taker[T any]() any { return &servetest.Taker[T]{} }

// breaches returns what validation says of the arguments, or "" if the call ran.
func breaches(t *testing.T, s *servetest.Served, arguments string) string {
	t.Helper()
	_, failure := s.Call("take", arguments)
	if failure == nil {
		return ""
	}
	require.Equal(t, wip.CodeInvalidArguments, failure.Code, "%s\n%s", arguments, &s.Log)
	return failure.Message
}

func TestValidateNamesEachBreachInWords(t *testing.T) {
	type answers = map[string]string
	for name, c := range map[string]struct {
		taker   any
		answers answers
	}{
		"zero values with no rules": {taker[struct {
			Count int
			On    bool
			Name  *string `validate:"min=1"`
		}](), answers{`{"count":0,"on":false}`: ""}},
		"items with no dive": {taker[struct{ Items []lineItem }](), answers{
			`{"items":[{"name":"ab"},{"name":"ab"},{"name":"a"}]}`: "items[2].name: must have at least 2 characters",
		}},
		"items at any depth": {taker[struct{ Rows [][1]*lineItem }](), answers{
			`{"rows":[[{"name":"ab"}],[{"name":""}]]}`: "rows[1][0].name: must have at least 2 characters",
		}},
		"a pointer and a sql.Null": {taker[struct {
			Note *string        `validate:"max=3"`
			Null sql.NullString `validate:"max=3"`
			When sql.NullTime   `validate:"gt"`
		}](), answers{
			`{}`:                              "",
			`{"note":"abc","null":""}`:        "",
			`{"note":"abcd"}`:                 "note: must have at most 3 characters",
			`{"null":"abcd"}`:                 "null: must have at most 3 characters",
			`{"when":"2001-01-01T00:00:00Z"}`: "when: must be in the future",
		}},
		"three fields": {taker[struct {
			UserName string        `validate:"required"`
			Email    string        `json:"mail" validate:"email"`
			Wait     time.Duration `validate:"lte=1m"`
		}](), answers{
			`{"user_name":"","mail":"x","wait":"2m"}`: "user_name: must not be empty; mail: must be an email address; wait: must be at most 1m",
		}},
		"other fields": {taker[struct {
			StartsAt int
			EndsAt   int    `validate:"gtfield=StartsAt"`
			Reason   string `validate:"required_if=StartsAt 0"`
		}](), answers{
			`{"starts_at":1,"ends_at":2}`: "",
			`{"starts_at":0,"ends_at":0}`: "ends_at: must be more than starts_at; reason: is required if starts_at is 0",
		}},
		"maps": {taker[struct {
			ByName map[string]lineItem `json:",omitempty" validate:"dive,keys,alpha,endkeys"`
			ByID   map[int]int         `json:",omitempty" validate:"dive,min=1"`
		}](), answers{
			`{"by_name":[{"key":"a\n","value":{"name":""}}]}`: `by_name["a\n"].key: must have only letters; by_name["a\n"].name: must have at least 2 characters`,
			`{"by_id":[{"key":7,"value":0}]}`:                 "by_id[7]: must be at least 1",
		}},
		"a union": {taker[struct{ With payment }](), answers{
			`{"with":{"$case":"cash"}}`:                        "",
			`{"with":{"$case":"card","value":{"number":"1"}}}`: "with.value.number: must have exactly 4 characters",
		}},
		"a type that reads itself": {taker[struct{ Settings *settings }](), answers{
			`{}`:                  "",
			`{"settings":"dark"}`: "",
			`{"settings":"pink"}`: "settings: a part of it must satisfy oneof=dark light",
		}},
		"json of a type that the rule cannot test": {taker[struct {
			V any `validate:"min=2"`
		}](), answers{`{"v":"ab"}`: "", `{"v":true}`: "v: must be at least 2"}},
		"numbers that keep their digits": {taker[struct {
			Any    any            `validate:"omitempty,max=10"`
			Number *json.Number   `validate:"max=10"`
			Object map[string]any `validate:"omitempty,dive,max=10"`
		}](), answers{
			`{"any":9.000000000001,"number":10,"object":{"a":-1e400}}`: "",

			`{"any":11}`:          "any: must be at most 10",
			`{"number":11}`:       "number: must be at most 10",
			`{"object":{"a":11}}`: "object: a part of it must satisfy max=10",
		}},
		"a bar in a parameter": {taker[struct {
			V string `validate:"excludesall=0x7C"`
		}](), answers{`{"v":"|"}`: "v: must satisfy excludesall=|"}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, setup := range []servetest.Setup{validated, validatedBy(middleware.ValidateWith(validator.New()))} {
				s := setup.Serve(t, c.taker)
				for arguments, want := range c.answers {
					assert.Equal(t, want, breaches(t, s, arguments), arguments)
				}
			}
		})
	}
}

func TestValidateKeepsTheMethodFromRunning(t *testing.T) {
	value := &servetest.Taker[lineItem]{}
	validated.Serve(t, value).Failure(wip.CodeInvalidArguments, "take", `{"name":"a"}`)
	assert.Zero(t, value.Got)
}

func TestValidateStopsAtTenBreachesInLittleMemory(t *testing.T) {
	s := validated.Serve(t, taker[struct {
		Lists map[string][]int `validate:"dive,dive,min=1"`
	}]())
	arguments := fmt.Sprintf(`{"lists":[{"key":%q,"value":[%s0]}]}`, strings.Repeat("k", 50<<10), strings.Repeat("0,", 9999))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	message := breaches(t, s, arguments)
	runtime.ReadMemStats(&after)
	assert.Equal(t, 10, strings.Count(message, "must be at least 1"))
	assert.Less(t, len(message), 4096)
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(3<<20))
}

func TestValidateFindsUnsoundRulesAtSetUp(t *testing.T) {
	const cannot = "cannot be applied"
	for want, takers := range map[string][]any{
		`args.V: the rule "requird" ` + cannot: {taker[struct {
			V string `validate:"requird"`
		}](), taker[struct {
			V *lineItem `validate:"omitempty,requird"`
		}](), taker[struct {
			V any `validate:"requird"`
		}]()},
		`the rule "min=x" ` + cannot: {taker[struct {
			V int `validate:"min=x"`
		}](), taker[struct {
			V string `validate:"omitempty,min=x"`
		}](), taker[struct {
			V *int `validate:"required,min=x"`
		}](), taker[struct {
			V []string `validate:"dive,min=x"`
		}](), taker[struct {
			V map[string]int `validate:"dive,keys,min=x,endkeys"`
		}](), taker[struct {
			V sql.NullString `validate:"max=9|min=x"`
		}](), taker[struct {
			V any `validate:"min=x"`
		}](), taker[struct {
			V []byte `validate:"omitempty,dive,min=x"`
		}](), taker[struct {
			V map[string]any `validate:"dive,min=x"`
		}](), taker[struct {
			V []map[int]*struct {
				W int `validate:"min=x"`
			}
		}]()},
		`the rule "min=1" ` + cannot: {taker[struct {
			V bool `validate:"min=1"`
		}]()},
		`the rule "required_if=W 0 N x" ` + cannot: {taker[struct {
			V *int `validate:"required_if=W 0 N x"`
			W string
			N *int
		}]()},
		"an empty rule": {taker[struct {
			V int `validate:"min=1,"`
		}]()},
		`"dive" needs a slice or a map`: {taker[struct {
			V string `validate:"omitempty,dive,min=1"`
		}]()},
		"cannot dive twice": {taker[struct {
			V map[string]any `validate:"dive,dive,required"`
		}]()},
		"names no field": {taker[struct {
			V, Other int `validate:"eqfield=other"`
		}](), taker[struct {
			V *int `validate:"required_with=V Typo"`
		}](), taker[struct {
			V *int `validate:"excluded_unless=Typo 1"`
		}]()},
		"make Null a pointer": {taker[struct {
			V    int64 `validate:"gtfield=Null"`
			Null sql.NullInt64
		}]()},
		"args.Limit: left out, it breaks its own rule (must be at least 1); give it a default tag, or start the validate tag with omitempty": {
			taker[struct {
				Limit int `json:",omitempty" validate:"min=1"`
			}](),
		},
		"args.Item: left out, it breaks its own rule (name: must": {taker[struct {
			Item lineItem `json:",omitzero"`
		}]()},
		"its default breaks its own rule": {taker[struct {
			Limit int `default:"0" validate:"min=1"`
		}]()},
		`args.lineItem: the rules "required" cannot be applied to an embedded struct`: {taker[struct {
			*lineItem `validate:"required"`
		}]()},
	} {
		for _, value := range takers {
			assert.Contains(t, validated.Mistakes(t, value), want, "%T", value)
		}
	}
}

func TestValidateTagsNeedValidation(t *testing.T) {
	for _, value := range []any{taker[lineItem](), taker[struct{ Items map[string][]*lineItem }](), taker[struct{ S settings }]()} {
		assert.Contains(t, servetest.With().Mistakes(t, value), "add host.Use(middleware.Validate())")
	}
	assert.Equal(t, `{"name":""}`, servetest.With().Serve(t, servetest.Give(lineItem{})).Result("give", `{}`), "results are not validated")
}

func TestValidateAppliesRulesToTheConvertedValue(t *testing.T) {
	type cents int
	setup := validatedBy(middleware.Validate(), registry.Convert(nil, func(_ context.Context, whole float64) (cents, error) { return cents(whole * 100), nil }))
	s := setup.Serve(t, taker[struct {
		Price cents `validate:"min=50"`
	}]())
	assert.Empty(t, breaches(t, s, `{"price":0.5}`))
	assert.Equal(t, "price: must be at least 50", breaches(t, s, `{"price":0.25}`))

	setup = validatedBy(middleware.Validate(), registry.Convert(nil, func(context.Context, lineItem) (cents, error) { return 0, nil }))
	assert.Contains(t, setup.Mistakes(t, taker[struct{ Price cents }]()), "the validate tags of lineItem cannot be applied")
}

func TestValidateWithSeesRequiredInsideAnAlias(t *testing.T) {
	own := validator.New()
	own.RegisterAlias("name", "required,max=3")
	mistakes := validatedBy(middleware.ValidateWith(own)).Mistakes(t, taker[struct {
		Name *string `validate:"name"`
	}]())
	assert.Contains(t, mistakes, "args.Name: left out, it breaks its own rule")
}

func TestValidateWithLeavesTheValidatorAsItIs(t *testing.T) {
	type args struct {
		UserName string `json:"name" validate:"here"`
	}
	own := validator.New()
	require.NoError(t, own.RegisterValidationCtx("here", func(ctx context.Context, fl validator.FieldLevel) bool {
		return fl.Field().String() == tree.Path(ctx).Name()
	}))
	s := validatedBy(middleware.ValidateWith(own)).Serve(t, taker[args]())
	assert.Empty(t, breaches(t, s, `{"name":"it"}`))
	assert.Equal(t, "name: must satisfy here", breaches(t, s, `{"name":"other"}`))
	assert.EqualError(t, own.Struct(args{"other"}), "Key: 'args.UserName' Error:Field validation for 'UserName' failed on the 'here' tag")

	assert.Contains(t, validated.Mistakes(t, taker[args]()), "middleware.ValidateWith")
	assert.Contains(t, validatedBy(middleware.ValidateWith(nil)).Mistakes(t, taker[args]()), "got no validator")
}

func TestRulesJudgeTheValueThatAPatchSets(t *testing.T) {
	s := validated.Serve(t, taker[struct {
		Bio  wip.Patch[string]   `validate:"min=1,max=3"`
		Tags wip.Patch[[]string] `validate:"dive,alpha"`
		Item wip.Patch[lineItem]
	}]())
	for arguments, want := range map[string]string{
		`{}`: "",
		`{"bio":{"$case":"clear"},"item":{"$case":"clear"}}`: "",
		`{"bio":{"$case":"set","value":"abc"}}`:              "",
		`{"bio":{"$case":"set","value":""}}`:                 "bio: must have at least 1 character",
		`{"bio":{"$case":"set","value":"abcd"}}`:             "bio: must have at most 3 characters",
		`{"tags":{"$case":"set","value":["1"]}}`:             "tags.value[0]: must have only letters",
		`{"item":{"$case":"set","value":{"name":"a"}}}`:      "item.value.name: must have at least 2 characters",
	} {
		assert.Equal(t, want, breaches(t, s, arguments), arguments)
	}
}
