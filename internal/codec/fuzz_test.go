package codec_test

import (
	"database/sql"
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// FuzzArguments holds the decoder to the Descriptor on any bytes. What it
// accepts must be written back, and read again as the same text.
func FuzzArguments(f *testing.F) {
	type exact struct {
		*Audit
		Flag   *bool
		N      int64 `default:"3"`
		Ratio  *float64
		Text   sql.NullString
		Data   Digest   `json:",omitempty"`
		Entry  wip.Path `json:",omitempty"`
		Color  *Color
		Shapes []Shape         `json:",omitempty"`
		Any    any             `json:",omitempty"`
		Raw    json.RawMessage `json:",omitempty"`
		Number *json.Number
		Rows   [][]struct{ A *Level } `json:",omitempty"`
	}
	type narrow struct {
		Small  *uint8
		Single *float32
		Big    *int64 `json:",string"`
		Two    *[2]int16
		Map    map[string][]Point `json:",omitempty"`
		Object map[string]any     `json:",omitempty"`
		Wait   *time.Duration
		ID     *uuid.UUID
	}
	for _, value := range []string{
		`{}`,
		`{"by":"me","at":1,"flag":true,"n":-9007199254740991,"ratio":1e-3,"text":"\u00e9\ud83c\udf31","data":"AQ==","entry":"/a/b"}`,
		`{"color":"red","shapes":[{"$case":"dot"},{"value":{"radius":2},"$case":"circle"}],"rows":[[{"a":"low"},{}],[]]}`,
		`{"any":{"a":[1e400,null,"x"]},"raw":{"b":{}},"number":1.50}`,
		`{"small":255,"single":0.1,"big":"-9223372036854775808","two":[1,2],"wait":"1h30m","object":{"a":1}}`,
		`{"map":[{"key":"a","value":[{"x":1,"y":2}]}],"id":"0b5e3c1a-7f64-4d29-9c80-52a1e6d4f7b3"}`,
	} {
		f.Add(argumentsOf([]byte(value)))
	}
	codecs := map[bool]echoOperation{false: codecOf(f, reflect.TypeFor[exact]()), true: codecOf(f, reflect.TypeFor[narrow]())}
	f.Fuzz(func(t *testing.T, arguments []byte) {
		for isNarrow, c := range codecs {
			value := c.agree(t, arguments, isNarrow)
			if !value.IsValid() {
				continue
			}
			written := c.encode(t, value)
			again, err := c.decode(argumentsOf(written))
			require.NoError(t, err, "%s", written)
			require.Equal(t, string(written), string(c.encode(t, again)))
		}
	})
}
