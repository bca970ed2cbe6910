package wipproto_test

import (
	"context"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

func TestAServiceConformsAndKeepsItsSignatures(t *testing.T) {
	host := publishShop(wipproto.Support(), &shop{})
	wiptest.Check(t, host, nil)
	wiptest.Signatures(t, host, nil, "testdata/shop.txt")
}

// Each row is what WIP sends and gets back, and what the method must see, in protobuf's JSON.
func TestEachKindOfFieldReachesTheMethodAndComesBack(t *testing.T) {
	for _, row := range []struct{ field, wire, seen string }{
		{"flag", `true`, `{"flag":true}`},
		{"small", `-2147483648`, `{"small":-2147483648}`},
		{"count", `4294967295`, `{"count":4294967295}`},
		{"nanos", `"1767225600000000001"`, `{"nanos":"1767225600000000001"}`},
		{"hash", `"18446744073709551615"`, `{"hash":"18446744073709551615"}`},
		{"ratio", `0.1`, `{"ratio":0.1}`},
		{"score", `1e+300`, `{"score":1e300}`},
		{"text", `"é\n"`, `{"text":"é\n"}`},
		{"data", `"AP8="`, `{"data":"AP8="}`},
		{"color", `"COLOR_RED"`, `{"color":1}`},
		{"limit", `0`, `{"limit":0}`},
		{"ids", `["-9223372036854775808","1"]`, `{"ids":["-9223372036854775808","1"]}`},
		{"shelves", `[{"key":-1,"value":{"id":"0","name":""}},{"key":2,"value":{"id":"7","name":"a"}},{"key":10,"value":{"id":"0","name":""}}]`,
			`{"shelves":{"-1":{},"2":{"id":"7","name":"a"},"10":{}}}`},
		{"payment", `{"$case":"card","value":""}`, `{"card":""}`},
		{"payment", `{"$case":"barter","value":{"id":"1","name":"pen"}}`, `{"barter":{"id":"1","name":"pen"}}`},
		{"payment", `{"$case":"cash"}`, `{"cash":{}}`},
		{"at", `"2026-01-31T09:30:00.250Z"`, `{"at":"2026-01-31T09:30:00.25Z"}`},
		{"took", `"-0.000001s"`, `{"took":"-0.000001s"}`},
		{"mask", `"displayName,best.id"`, `{"mask":"displayName,best.id"}`},
		{"total", `"0"`, `{"total":"0"}`},
		{"labels", `{"a":[1,null]}`, `{"labels":{"a":[1,null]}}`},
		{"extra", `null`, `{"extra":null}`},
		{"packed", `{"@type":"type.googleapis.com/wipgo.test.Item","id":"3"}`, `{"packed":{"@type":"type.googleapis.com/wipgo.test.Item","id":"3"}}`},
		{"category", `{"display_name":"a","children":[{"display_name":"b"}]}`, `{"category":{"displayName":"a","children":[{"displayName":"b"}]}}`},
	} {
		t.Run(row.field, func(t *testing.T) {
			var want testpb.Sample
			require.NoError(t, protojson.Unmarshal([]byte(row.seen), &want))
			e := serveShop(t, &shop{echo: func(r *testpb.Sample) *testpb.Sample {
				assert.True(t, proto.Equal(&want, r), "the method got %v", r)
				return r
			}})
			assert.Equal(t, row.wire, e.field("echo", `{"`+row.field+`":`+row.wire+`}`, row.field))
		})
	}
}

func TestAFieldWithPresenceIsLeftOutAndAnyOtherIsZero(t *testing.T) {
	assert.Equal(t, `{"flag":false,"small":0,"count":0,"nanos":"0","hash":"0","ratio":0,"score":0,"text":"","data":"",`+
		`"color":"COLOR_UNSPECIFIED","ids":[],"shelves":[],"items":[]}`, serveShop(t, &shop{}).result("echo", `{}`))
}

func TestANilMessageInAListIsAnEmptyOne(t *testing.T) {
	e := serveShop(t, &shop{echo: func(*testpb.Sample) *testpb.Sample { return &testpb.Sample{Items: []*testpb.Item{nil}} }})
	assert.Equal(t, `[{"id":"0","name":""}]`, e.field("echo", `{}`, "items"))
}

func TestOtherSpellingsAreRead(t *testing.T) {
	e := serveShop(t, &shop{})
	assert.Equal(t, `"COLOR_RED"`, e.field("echo", `{"color":"COLOR_CRIMSON"}`, "color"))
	assert.Equal(t, `"displayName"`, e.field("echo", `{"mask":"display_name"}`, "mask"))
	assert.Equal(t, `"2026-01-31T00:30:00Z"`, e.field("echo", `{"at":"2026-01-31T09:30:00+09:00"}`, "at"))
	assert.Equal(t, `{"$case":"card","value":"x"}`, e.field("echo", `{"payment":{"value":"x","$case":"card"}}`, "payment"))
}

func TestTimesAndDurationsAreWrittenAsProtojsonWritesThem(t *testing.T) {
	var sample *testpb.Sample
	e := serveShop(t, &shop{echo: func(*testpb.Sample) *testpb.Sample { return sample }})
	for _, seconds := range []int64{-62135596800, -1, 0, 1000, 253402300799} {
		for _, nanos := range []int32{0, 1, 1000, 1_000_000, 120_000_000, 100_001_000, 999_999_999} {
			sample = &testpb.Sample{At: &timestamppb.Timestamp{Seconds: seconds, Nanos: nanos}, Took: &durationpb.Duration{Seconds: seconds, Nanos: nanos}}
			if seconds < 0 {
				sample.Took.Nanos = -nanos
			}
			var got, want struct{ At, Took string }
			require.NoError(t, json.Unmarshal([]byte(e.result("echo", `{}`)), &got))
			require.NoError(t, json.Unmarshal([]byte(protojson.Format(sample)), &want))
			assert.Equal(t, want, got)
		}
	}
}

func TestAnArgumentThatDoesNotFitIsRefusedWithItsPlace(t *testing.T) {
	e := serveShop(t, &shop{})
	for arguments, want := range map[string]string{
		`{"small":2147483648}`:                    "small: 2147483648 is outside the range of int32",
		`{"count":-1}`:                            "count: -1 is outside the range of uint32",
		`{"nanos":1}`:                             "nanos: want an integer as text",
		`{"nanos":"9223372036854775808"}`:         "nanos: want an integer as text",
		`{"ratio":1e39}`:                          "ratio: 1e39 is outside the range",
		`{"color":"RED"}`:                         `color: unknown case "RED"`,
		`{"card":"x"}`:                            `unknown member "card"`,
		`{"best":null}`:                           "best: want an object",
		`{"items":[{},{"id":"x"}]}`:               "items[1].id: want an integer as text",
		`{"payment":{"$case":"cash","value":{}}}`: `takes no "value"`,
		`{"at":"yesterday"}`:                      "at: want an RFC 3339 time",
		`{"took":"1h"}`:                           "took: want a number of seconds",
		`{"mask":"a,,b"}`:                         "mask: want names of fields",
		`{"category":{"nope":"x"}}`:               "category: want protobuf's JSON of wipgo.test.Category",
		`{"shelves":[{"key":1,"value":{}},{"key":1,"value":{}}]}`: "shelves[1]: an earlier item has the same key",
	} {
		failure := e.call("echo", arguments).Error
		assert.Equal(t, wip.CodeInvalidArguments, failure.Code, arguments)
		assert.Contains(t, failure.Message, want)
	}
}

func TestAResultThatDoesNotFitFails(t *testing.T) {
	for _, sample := range []*testpb.Sample{{Color: 7}, {Score: math.NaN()}, {At: &timestamppb.Timestamp{Nanos: -1}}, {Text: "\xff"}} {
		e := serveShop(t, &shop{echo: func(*testpb.Sample) *testpb.Sample { return sample }})
		assert.Equal(t, wip.CodeInternal, e.call("echo", `{}`).Error.Code, "%v", sample)
	}
}

func TestEmptyIsNoParametersAndNoResultAndAWellKnownRequestIsOneParameter(t *testing.T) {
	e := serveShop(t, &shop{})
	assert.Equal(t, `null`, e.result("ping", `{}`))
	assert.Equal(t, `"1970-01-01T00:01:30Z"`, e.result("delay", `{"value":"90s"}`))
}

func TestTheLastPageHasNoToken(t *testing.T) {
	e := serveShop(t, &shop{})
	assert.Equal(t, `{"items":[],"next_page_token":"2"}`, e.result("list_items", `{}`))
	assert.Equal(t, `{"items":[]}`, e.result("list_items", `{"page_token":"2"}`))
}

// desk is no server: its methods only use messages.
type desk struct{}

type booking struct {
	Tickets []*testpb.Ticket
	Color   testpb.Color
}

func (desk) Book(ticket *testpb.Ticket) booking {
	return booking{[]*testpb.Ticket{ticket}, testpb.Color_COLOR_RED}
}

func (desk) Rebook(b booking) int32 { return b.Tickets[0].GetSeats() }

func TestOrdinaryMethodsAndStructsHoldMessages(t *testing.T) {
	e := serve(t, publish(wipproto.Support(), desk{}, desk{}))
	const ticket = `{"code":"A1","holder":{"$case":"name","value":"Al"},"flags":[true],"smalls":[-2147483648],"counts":[4294967295],` +
		`"ids":["-9223372036854775808"],"hashes":["18446744073709551615"],"ratios":[0.1],"scores":[1e+300],"blobs":["","AP8="]}`
	assert.Equal(t, `{"tickets":[`+ticket+`],"color":"COLOR_RED"}`, e.result("book", ticket))
	for _, outOfRange := range []string{`"smalls":[2147483648]`, `"counts":[-1]`, `"ids":["9223372036854775808"]`, `"hashes":["-1"]`, `"ratios":[1e39]`} {
		assert.Contains(t, e.call("book", `{"code":"",`+outOfRange+`}`).Error.Message, "the range of")
	}
	assert.Equal(t, `2`, e.result("rebook", `{"tickets":[{"code":""}],"color":"COLOR_RED"}`), "the schema's default")
	assert.Contains(t, e.call("book", `{}`).Error.Message, `missing "code"`)
}

func TestAConversionAppliesInsideAMessage(t *testing.T) {
	asCode := registry.Convert(
		func(_ context.Context, t *testpb.Ticket) (string, error) { return t.GetCode(), nil },
		func(_ context.Context, code string) (*testpb.Ticket, error) {
			return testpb.Ticket_builder{Code: &code}.Build(), nil
		})
	e := serve(t, publish(wipproto.Support(), desk{}, desk{}, asCode, registry.Params("Book", "ticket")))
	assert.Equal(t, `["A1"]`, e.field("book", `{"ticket":"A1"}`, "tickets"))

	asName := registry.Convert(func(_ context.Context, i *testpb.Item) (string, error) { return i.Name, nil }, nil)
	e = serveShop(t, &shop{}, asName, registry.Omit("Echo"))
	assert.Equal(t, `"pen"`, e.result("buy", `{}`))
	assert.Contains(t, setUpError(t, publishShop(wipproto.Support(), &shop{}, asName)), "the conversion of wipgo.test.Item cannot apply inside protobuf's JSON")
}

type hoarder struct{}

func (hoarder) Keep(struct{ Samples []*testpb.Sample }) {}

func TestSmallArgumentsCannotTakeMuchMemory(t *testing.T) {
	host := wiphost.New(wipproto.Support())
	host.Mount("/", hoarder{}, host.Register("/", "it", hoarder{}))
	failure := serve(t, host).call("keep", `{"samples":[`+strings.Repeat(`{},`, 200_000)+`{}]}`).Error
	assert.Equal(t, wip.CodeResourceLimitExceeded, failure.Code)
}
