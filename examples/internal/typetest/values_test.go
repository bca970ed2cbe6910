package typetest_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"net/mail"
	"regexp"
	"testing"
	"time"

	"github.com/Masterminds/semver/v3"
	"github.com/bwmarrin/snowflake"
	"github.com/cockroachdb/apd/v3"
	gofrs "github.com/gofrs/uuid/v5"
	govalues "github.com/govalues/decimal"
	"github.com/holiman/uint256"
	"github.com/lib/pq"
	"github.com/oklog/ulid/v2"
	"github.com/paulmach/orb"
	"github.com/rs/xid"
	"github.com/segmentio/ksuid"
	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
)

// likeJSON checks that value has the wire type, and travels as encoding/json writes it.
func likeJSON[T any](t *testing.T, wire string, value T) {
	t.Helper()
	want, err := json.Marshal(&value)
	require.NoError(t, err)
	giver := plain.Serve(t, servetest.Give(value))
	assert.Equal(t, "() "+wire, giver.Signature("give"), "%T", value)
	assert.Equal(t, string(want), giver.Result("give", `{}`))
	assert.Equal(t, string(want), plain.Serve(t, &servetest.Echo[T]{}).Result("echo", `{"v":`+string(want)+`}`))
}

func TestValueTypesTravelAsInEncodingJSON(t *testing.T) {
	likeJSON(t, "string", decimal.RequireFromString("12345678901234567890.12"))
	likeJSON(t, "string", apd.New(1990, -2))
	likeJSON(t, "string", govalues.MustParse("19.90"))
	likeJSON(t, "string", uint256.MustFromDecimal("340282366920938463463374607431768211456"))
	likeJSON(t, "string", gofrs.Must(gofrs.NewV4()))
	likeJSON(t, "string", ulid.Make())
	likeJSON(t, "string", xid.New())
	likeJSON(t, "string", ksuid.New())
	likeJSON(t, "json", snowflake.ID(1541815603606036480))
	likeJSON(t, "string", semver.MustParse("1.2.3-rc.1"))
	likeJSON(t, "string", language.BritishEnglish)
	likeJSON(t, "string", regexp.MustCompile(`^a+$`))
	likeJSON(t, "[string]", pq.StringArray{"a", "b"})
	likeJSON(t, "[[number]]", orb.LineString{{1.5, 2}, {3, 4}})
	likeJSON(t, "integer", time.March)
}

func TestValueTypesThatAreOptionalsOrRecords(t *testing.T) {
	optional(t, "string", sql.NullTime{Time: noon, Valid: true}, `"2026-03-04T12:00:00Z"`)
	id := gofrs.Must(gofrs.NewV4())
	optional(t, "string", gofrs.NullUUID{UUID: id, Valid: true}, `"`+id.String()+`"`)
	assert.Equal(t, `{"name":"Al","address":"al@example.com"}`,
		plain.Serve(t, servetest.Give(mail.Address{Name: "Al", Address: "al@example.com"})).Result("give", `{}`))
	assert.Equal(t, `"00000000000000000000"`, plain.Serve(t, servetest.Give(xid.NilID())).Result("give", `{}`), "null is no string")
}

func TestAnIDThatQuotesItselfMayHaveTheStringOption(t *testing.T) {
	s := plain.Serve(t, servetest.Give(struct {
		ID snowflake.ID `json:"id,string"`
	}{1541815603606036480}))
	assert.Equal(t, `{"id":"1541815603606036480"}`, s.Result("give", `{}`))
}

func TestATypeThatEncodingJSONWritesAsEmptyNeedsAConversion(t *testing.T) {
	assert.Contains(t, plain.Mistakes(t, servetest.Give(time.UTC)), "register a conversion")
	euro := servetest.Give(currency.EUR)
	assert.Contains(t, plain.Mistakes(t, euro), "register a conversion")
	converted := servetest.With(registry.Convert(func(_ context.Context, unit currency.Unit) (string, error) { return unit.String(), nil }, nil))
	assert.Equal(t, `"EUR"`, converted.Serve(t, euro).Result("give", `{}`))
}
