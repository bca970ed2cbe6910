package typetest_test

import (
	"encoding/json"
	"net/url"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/guregu/null/v6"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/wip"
)

func TestTheStringOptionReachesIntoListsMapsAndWrappers(t *testing.T) {
	//nolint:staticcheck // the Host applies the option to the numbers inside
	s := plain.Serve(t, &servetest.Echo[struct {
		IDs    []int64           `json:"ids,string"`
		Owners map[uint64]uint64 `json:",string"`
		Parent null.Int          `json:",string"`
	}]{})
	assert.Contains(t, s.Signature("echo"), "{ids: [string], owners: [{key: string, value: string}], parent?: string}")
	const value = `{"ids":["9223372036854775807","1"],"owners":[{"key":"18446744073709551615","value":"2"}],"parent":"9007199254740993"}`
	assert.Equal(t, value, s.Result("echo", `{"v":`+value+`}`))
}

// card has only the methods of encoding/json/v2.
type card struct{ Number string }

func (c card) MarshalJSONTo(enc *jsontext.Encoder) error {
	return enc.WriteToken(jsontext.String("****" + c.Number[max(0, len(c.Number)-4):]))
}

func (c *card) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	c.Number = token.String()
	return err
}

func TestATypeThatMasksItselfInMarshalJSONToStaysMasked(t *testing.T) {
	assert.Equal(t, `"****1234"`, plain.Serve(t, &servetest.Echo[card]{}).Result("echo", `{"v":"4111111111111234"}`))

	inAny := servetest.Give[any](struct {
		Cards  []card
		Number json.Number
		Quoted json.Number `json:",string"`
	}{[]card{{"4111111111111234"}}, "1.50", "2"})
	assert.Equal(t, `{"Cards":["****1234"],"Number":1.50,"Quoted":"2"}`, plain.Serve(t, inAny).Result("give", `{}`))
}

func TestTheEmbedOptionPromotesFields(t *testing.T) {
	type employee struct {
		Person person `json:",embed"` //nolint:staticcheck // an option of Go 1.27
		Desk   int
	}
	const value = `{"first_name":"Al","desk":4}`
	assert.Equal(t, value, plain.Serve(t, &servetest.Echo[employee]{}).Result("echo", `{"v":`+value+`}`))
	assert.Equal(t, `{"FirstName":"Al","Desk":4}`, plain.Serve(t, servetest.Give[any](employee{person{"Al"}, 4})).Result("give", `{}`))
}

func TestAURLIsAString(t *testing.T) {
	const text = `"https://al@example.com/a%2Fb?c=d#e"`
	for _, echo := range []any{&servetest.Echo[url.URL]{}, &servetest.Echo[*url.URL]{}} {
		s := plain.Serve(t, echo)
		assert.Equal(t, text, s.Result("echo", `{"v":`+text+`}`))
		assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "echo", `{"v":"http://a b"}`), "want a URL")
	}
}
