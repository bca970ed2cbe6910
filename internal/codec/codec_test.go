package codec_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
)

func TestUnmarshalReplacesAndTakesOnlyWhatItHasFieldsFor(t *testing.T) {
	type part struct {
		Wait time.Duration
		Tags []string
	}
	into := part{Tags: []string{"old"}}
	require.NoError(t, codec.Unmarshal([]byte(`{"newer":{"a":[1]},"wait":"1m"}`), &into))
	assert.Equal(t, part{Wait: time.Minute}, into)
}

func TestMarshalAndUnmarshalSayWhatIsWrong(t *testing.T) {
	_, err := codec.Marshal(Node{})
	require.ErrorContains(t, err, "Node contains itself")
	_, err = codec.Marshal([]int64{1 << 53})
	require.ErrorContains(t, err, "[0]: 9007199254740992")

	require.ErrorContains(t, codec.Unmarshal([]byte(`1`), 1), "pass a pointer")
	require.ErrorContains(t, codec.Unmarshal([]byte(`1`), (*int)(nil)), "pass a pointer")
	require.ErrorContains(t, codec.Unmarshal([]byte(`{"x":"1"}`), new(Point)), "x: want an integer")
	require.ErrorContains(t, codec.Unmarshal([]byte(`1 2`), new(int)), "more follows")
}

func TestDecodedValuesDoNotShareTheInput(t *testing.T) {
	var into struct {
		Text  string
		Bytes []byte
		JSON  any
		Pair  Pair
	}
	data := []byte(`{"text":"abc","bytes":"AQ==","json":{"k":["v",12]},"pair":[1,2]}`)
	want := string(data)
	require.NoError(t, codec.Unmarshal(data, &into))
	clear(data)
	again, err := codec.Marshal(into)
	require.NoError(t, err)
	assert.Equal(t, want, string(again))
}
