package wip_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"pgregory.net/rapid"

	"github.com/wipgo/wipgo/wip"
)

func TestOnlyKeysThatNeedItAreEscaped(t *testing.T) {
	for key, name := range map[string]string{
		"plain": "plain", "a b": "a b", "100%": "100%", "a%20b": "a%20b", "é\uFFFD": "é\uFFFD", "...": "...",
		"a/b": "a%2Fb", "": "%", ".": "%2E", "..": "%2E%2E", "\xff": "%FF", "%": "%25", "a%2Fb": "a%252Fb",
	} {
		assert.Equal(t, name, wip.EscapeName(key))
	}
	for _, name := range []string{"", ".", "a/b", "a%2Eb", "%C3%A9", "100%25"} {
		_, ok := wip.UnescapeName(name)
		assert.False(t, ok, name)
	}
}

func TestAnyKeyBecomesANameAndComesBack(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"%", "/", ".", "2", "5", "E", "F", "%2F", "%25", "%C3", "\xc3", "\xa9", "\xff", "a"})
	rapid.Check(t, func(t *rapid.T) {
		key := strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, "key"), "")
		path := wip.Path("/items").ChildFor(key)
		assert.NoError(t, path.Check())
		assert.Equal(t, wip.Path("/items"), path.Parent())
		back, ok := wip.UnescapeName(path.Name())
		assert.True(t, ok)
		assert.Equal(t, key, back)
	})
}
