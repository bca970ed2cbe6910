package codec_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/wip"
)

type profileEdit struct {
	Bio  wip.Patch[string]
	Home wip.Patch[Point]
	ID   wip.Patch[int64] `json:",string"` //nolint:staticcheck // it applies to the number held
}

func TestAPatchIsLeftOutClearedOrSet(t *testing.T) {
	s := servetest.With().Serve(t, echo[profileEdit]())
	assert.Contains(t, s.Signature("echo"), "bio?: <union clear | set(string)>")
	for text, want := range map[string]profileEdit{
		`{}`:                                 {},
		`{"bio":{"$case":"clear"}}`:          {Bio: wip.Clear[string]()},
		`{"bio":{"$case":"set","value":""}}`: {Bio: wip.Set("")},
		`{"home":{"$case":"set","value":{"x":1,"y":2}},"id":{"$case":"set","value":"9007199254740993"}}`: {
			Home: wip.Set(Point{1, 2}), ID: wip.Set[int64](1<<53 + 1),
		},
	} {
		assert.Equal(t, text, s.Result("echo", `{"v":`+text+`}`))
		var got profileEdit
		require.NoError(t, codec.Unmarshal([]byte(text), &got))
		assert.Equal(t, want, got)
		written, err := codec.Marshal(want)
		require.NoError(t, err)
		assert.Equal(t, text, string(written))
	}
	for _, bio := range []string{`null`, `"text"`, `{"$case":"set"}`, `{"$case":"clear","value":""}`, `{"$case":"set","value":1}`} {
		assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "echo", `{"v":{"bio":`+bio+`}}`), "v.bio")
	}
}
