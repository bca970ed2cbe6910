package typetest_test

import (
	"math/big"
	"reflect"
	"testing"

	"github.com/cockroachdb/apd/v3"
	"github.com/go-playground/validator/v10"
	"github.com/guregu/null/v6"
	"github.com/holiman/uint256"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/oapi-codegen/nullable"
	"github.com/samber/mo"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func using(m wiphost.Middleware) servetest.Setup {
	return servetest.Setup{Middleware: []wiphost.Middleware{m}}
}

// judges checks what is said of each text of arguments; "" means that the call runs.
func judges[Args any](t *testing.T, m wiphost.Middleware, verdicts map[string]string) {
	t.Helper()
	s := using(m).Serve(t, &servetest.Taker[Args]{})
	for arguments, want := range verdicts {
		if want == "" {
			s.Result("take", arguments)
		} else {
			assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "take", arguments), want)
		}
	}
}

func TestRulesJudgeWhatAWrapperHolds(t *testing.T) {
	judges[struct {
		Nullable nullable.Nullable[string] `validate:"max=3"`
		Option   mo.Option[string]         `validate:"max=3"`
		Null     null.Int                  `validate:"min=1"`
		Due      pgtype.Timestamptz        `validate:"gt"`
	}](t, middleware.Validate(), map[string]string{
		`{}`:                "",
		`{"nullable":null}`: "",
		`{"nullable":"abc","option":"abc","null":1,"due":"9000-01-01T00:00:00Z"}`: "",
		`{"nullable":"abcdefgh"}`:        "nullable: must have at most 3 characters",
		`{"option":"abcdefgh"}`:          "option: must have at most 3 characters",
		`{"null":0}`:                     "null: must be at least 1",
		`{"due":"2001-01-01T00:00:00Z"}`: "due: must be in the future",
	})
}

func TestRulesJudgeADecimalsNumber(t *testing.T) {
	judges[struct {
		Price decimal.Decimal `validate:"required,gt=0,lte=100"`
	}](t, middleware.Validate(), map[string]string{
		`{"price":"0.01"}`:                      "",
		`{"price":"1e-400"}`:                    "",
		`{"price":"100.00"}`:                    "",
		`{"price":"0"}`:                         "price: must be more than 0",
		`{"price":"-5"}`:                        "price: must be more than 0",
		`{"price":"100.000000000000000000001"}`: "price: must be at most 100",
		`{"price":"1e999999999"}`:               "exponent",
	})
	judges[struct {
		Fee     decimal.NullDecimal `validate:"omitempty,gt=0"`
		Numeric pgtype.Numeric      `validate:"gte=0.1"`
		Exact   *apd.Decimal        `validate:"lt=5"`
		Big     *big.Int            `validate:"min=1"`
		Wei     *uint256.Int        `validate:"max=9"`
		Parts   []decimal.Decimal   `validate:"omitempty,dive,gt=0"`
	}](t, middleware.Validate(), map[string]string{
		`{}`: "",
		`{"fee":"1","numeric":0.1,"exact":"4.9","big":"1","wei":"9","parts":["1"]}`: "",
		`{"fee":"0"}`:         "fee: must be more than 0",
		`{"numeric":0.09}`:    "numeric: must be at least 0.1",
		`{"exact":"NaN"}`:     "exact: must be less than 5",
		`{"big":"0"}`:         "big: must be at least 1",
		`{"wei":"10"}`:        "wei: must be at most 9",
		`{"parts":["1","0"]}`: "parts[1]: must be more than 0",
	})
}

func TestDecimalsAreComparedWithEachOtherOnlyByAValidatorThatKnowsThem(t *testing.T) {
	type bounds struct {
		Low  decimal.Decimal
		High decimal.Decimal `validate:"gtfield=Low"`
	}
	assert.Contains(t, using(middleware.Validate()).Mistakes(t, &servetest.Taker[bounds]{}), "compare them in the method")

	v := validator.New()
	v.RegisterCustomTypeFunc(func(field reflect.Value) any { return field.Interface().(decimal.Decimal).InexactFloat64() }, decimal.Decimal{})
	judges[bounds](t, middleware.ValidateWith(v), map[string]string{
		`{"low":"1","high":"2"}`: "",
		`{"low":"2","high":"1"}`: "high: must be more than low",
	})
}

func TestGinsBindingTagsAreRules(t *testing.T) {
	type transfer struct {
		Amount int64  `json:"amount" binding:"required,gt=0"`
		Note   string `json:"note" binding:"omitempty,max=3"`
	}
	judges[transfer](t, middleware.Validate(), map[string]string{
		`{"amount":5}`:               "",
		`{"amount":-500}`:            "amount: must be more than 0",
		`{"amount":5,"note":"long"}`: "note: must have at most 3 characters",
	})
	assert.Contains(t, plain.Mistakes(t, &servetest.Taker[transfer]{}), "middleware.Validate()")
}

func TestAValidatorsOwnTagNameIsRead(t *testing.T) {
	type item struct {
		Count int `binding:"min=1" check:"min=1"`
	}
	named := func(tag string) wiphost.Middleware {
		v := validator.New()
		v.SetTagName(tag)
		return middleware.ValidateWith(v)
	}
	verdicts := map[string]string{`{"item":{"count":1}}`: "", `{}`: "item", `{"item":{"count":0}}`: "item.count: must be at least 1"}
	judges[struct {
		Item *item `binding:"required"`
	}](t, named("binding"), verdicts)
	judges[struct {
		Item *item `check:"required"`
	}](t, named("check"), verdicts)
}
