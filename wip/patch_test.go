package wip_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func TestAPatchLeavesClearsOrSetsAField(t *testing.T) {
	for _, c := range []struct {
		patch   wip.Patch[string]
		value   string
		pointer *string
		json    string
	}{
		{wip.Patch[string]{}, "old", new("old"), `null`},
		{wip.Clear[string](), "", nil, `{"$case":"clear"}`},
		{wip.Set(""), "", new(""), `{"$case":"set","value":""}`},
		{wip.Set("new"), "new", new("new"), `{"$case":"set","value":"new"}`},
	} {
		value, pointer := "old", new("old")
		c.patch.Apply(&value)
		c.patch.ApplyPointer(&pointer)
		assert.Equal(t, c.value, value)
		assert.Equal(t, c.pointer, pointer)

		text, err := json.Marshal(c.patch)
		require.NoError(t, err)
		assert.Equal(t, c.json, string(text))
		back := wip.Set("other")
		require.NoError(t, json.Unmarshal(text, &back))
		assert.Equal(t, c.patch, back)
	}
}
