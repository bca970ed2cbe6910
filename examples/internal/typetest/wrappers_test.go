package typetest_test

import (
	"math/big"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/guregu/null/v6"
	"github.com/guregu/null/v6/zero"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/oapi-codegen/nullable"
	"github.com/samber/mo"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/wip"
)

var plain = servetest.With()

// optional checks that a T is an optional field of the wire type, that value
// travels as text in both directions, and that the zero T is left out.
func optional[T any](t *testing.T, wire string, value T, text string) {
	t.Helper()
	type record = struct{ V T }
	taker := &servetest.Taker[record]{}
	s := plain.Serve(t, taker)
	assert.Equal(t, "(v?: "+wire+") unit", s.Signature("take"), "%T", value)
	s.Result("take", `{"v":`+text+`}`)
	assert.Equal(t, value, taker.Got.V)
	s.Result("take", `{}`)
	assert.Zero(t, taker.Got.V)

	assert.Equal(t, `{"v":`+text+`}`, plain.Serve(t, servetest.Give(record{value})).Result("give", `{}`))
	assert.Equal(t, `{}`, plain.Serve(t, servetest.Give(record{})).Result("give", `{}`))
}

type person struct{ FirstName string }

var noon = time.Date(2026, time.March, 4, 12, 0, 0, 0, time.UTC)

func TestGureguNull(t *testing.T) {
	optional(t, "string", null.StringFrom(""), `""`)
	optional(t, "integer", null.IntFrom(3), `3`)
	optional(t, "number", null.FloatFrom(0), `0`)
	optional(t, "boolean", null.BoolFrom(false), `false`)
	optional(t, "string", null.TimeFrom(noon), `"2026-03-04T12:00:00Z"`)
	optional(t, "Person{first_name: string}", null.ValueFrom(person{"Al"}), `{"first_name":"Al"}`)
	optional(t, "integer", zero.IntFrom(3), `3`)
}

func TestMoOption(t *testing.T) {
	optional(t, "string", mo.Some("Al"), `"Al"`)
	optional(t, "boolean", mo.Some(false), `false`)
	optional(t, "string", mo.Some(90*time.Minute), `"1h30m"`)
	optional(t, "[Person{first_name: string}]", mo.Some([]person{{"Al"}}), `[{"first_name":"Al"}]`)
}

func TestPgtype(t *testing.T) {
	id := uuid.MustParse("0b5e3c1a-7f64-4d29-9c80-52a1e6d4f7b3")
	optional(t, "string", pgtype.Timestamptz{Time: noon, Valid: true}, `"2026-03-04T12:00:00Z"`)
	optional(t, "string", pgtype.Timestamptz{InfinityModifier: pgtype.Infinity, Valid: true}, `"infinity"`)
	optional(t, "string", pgtype.Date{Time: noon.Truncate(24 * time.Hour), Valid: true}, `"2026-03-04"`)
	optional(t, "string", pgtype.UUID{Bytes: id, Valid: true}, `"`+id.String()+`"`)
	optional(t, "string", pgtype.Text{Valid: true}, `""`)
	optional(t, "integer", pgtype.Int8{Int64: 7, Valid: true}, `7`)
	optional(t, "Interval{microseconds: integer, days: integer, months: integer}",
		pgtype.Interval{Days: 2, Valid: true}, `{"microseconds":0,"days":2,"months":0}`)
	digits, _ := new(big.Int).SetString("1234567890123456789012", 10)
	optional(t, "number", pgtype.Numeric{Int: digits, Exp: -2, Valid: true}, `12345678901234567890.12`)

	s := plain.Serve(t, &servetest.Echo[pgtype.Timestamptz]{})
	assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "echo", `{"v":"soon"}`), "RFC 3339")
	assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "echo", `{"v":null}`), "got null")

	nan := plain.Serve(t, servetest.Give(pgtype.Numeric{NaN: true, Valid: true}))
	nan.Failure(wip.CodeOperationOutcomeUnknown, "give", `{}`)
	assert.Contains(t, nan.Log.String(), "which is no number")
}

func TestOtherWrappers(t *testing.T) {
	optional(t, "string", decimal.NewNullDecimal(decimal.RequireFromString("19.9")), `"19.9"`)
	optional(t, "json", nullable.NewNullableWithValue("Al"), `"Al"`)
	optional(t, "json", nullable.NewNullNullable[string](), `null`)
}
