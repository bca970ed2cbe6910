package codec_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/servetest"
)

func TestTheWordsOfAWIPTag(t *testing.T) {
	for tags, want := range map[reflect.StructTag]codec.Tag{
		`json:"a"`:                        {},
		`wip:"-"`:                         {Role: codec.RoleOmitted},
		`wip:"volatile, reveal"`:          {Volatile: true, Reveal: true},
		`wip:"reveal,key"`:                {Role: codec.RoleKey, Reveal: true},
		`wip:"child,name=in box"`:         {Role: codec.RoleChild, Name: "in box"},
		`wip:"children,key=SKU,unlisted"`: {Role: codec.RoleChildren, KeyField: "SKU", Unlisted: true},
	} {
		got, err := codec.ParseTag(tags)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for tags, want := range map[reflect.StructTag]string{
		`wip:"volatil"`:       "unknown tag",
		`wip:"child,label=a"`: "unknown option",
		`wip:"child,-"`:       "keep one",
		`wip:"name=a"`:        "only to children",
		`wpi:"-"`:             `spell it "wip"`,
	} {
		_, err := codec.ParseTag(tags)
		assert.ErrorContains(t, err, want)
	}
}

func TestAVolatileFieldIsPublishedAsAnyOther(t *testing.T) {
	type job struct {
		Point    `wip:"volatile"`
		Progress int    `wip:"volatile"`
		Password string `wip:"volatile,reveal"`
	}
	s := servetest.With().Serve(t, servetest.Give(job{Point{1, 2}, 3, "p"}))
	assert.Equal(t, `{"x":1,"y":2,"progress":3,"password":"p"}`, s.Result("give", `{}`))
}
