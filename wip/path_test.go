package wip_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func TestAPathIsTheRootOrValidNamesAfterSlashes(t *testing.T) {
	var try func(text string)
	try = func(text string) {
		names := strings.Split(text, "/")
		want := text == "/" || len(names) > 1 && names[0] == "" && !slices.ContainsFunc(names[1:], func(name string) bool { return !wip.ValidName(name) })
		require.Equal(t, want, wip.Path(text).Check() == nil, "%q", text)
		if len(text) < 7 {
			for _, next := range []string{"/", ".", "a", "\xff"} {
				try(text + next)
			}
		}
	}
	try("")
}
