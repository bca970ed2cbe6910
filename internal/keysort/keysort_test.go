package keysort

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

func TestSortingAgreesWithTheStandardLibrary(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOf(rapid.StringMatching(`(same start )?(longer than a rank )?[ab\x00é]{0,10}`)).Draw(t, "texts")
		require.Equal(t, slices.Sorted(slices.Values(texts)), append([]string(nil), ByText(texts, func(s *string) string { return *s })...))

		numbers := rapid.SliceOf(rapid.Uint64()).Draw(t, "numbers")
		require.Equal(t, slices.Sorted(slices.Values(numbers)), append([]uint64(nil), ByRank(numbers, func(n *uint64) uint64 { return *n }, nil)...))
	})
}
