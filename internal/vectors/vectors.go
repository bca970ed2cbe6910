// Package vectors loads the protocol's test vectors for the tests of any
// package in this module.
package vectors

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"
)

// Load returns the vectors in testdata/vectors/NAME.json. Members are matched
// to fields whatever their letter case and underscores.
func Load[T any](t testing.TB, name string) []T {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	data, err := os.ReadFile(filepath.Join(filepath.Dir(source), "..", "..", "testdata", "vectors", name+".json"))
	require.NoError(t, err)
	var vectors []T
	require.NoError(t, json.Unmarshal(data, &vectors, json.MatchCaseInsensitiveNames(true)))
	require.NotEmpty(t, vectors)
	return vectors
}
