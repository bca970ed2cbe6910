package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEachCommandsHelpHasExamples(t *testing.T) {
	for _, name := range []string{"", "tree", "inspect", "call", "check"} {
		got := terminal{}.wip(strings.Fields(name + " --help")...)
		assert.Zero(t, got.status)
		assert.Contains(t, got.stdout, "Examples:\n  wip "+name)
	}
}

func TestTheCommandLinksNoTestLibrary(t *testing.T) {
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", ".").Output()
	require.NoError(t, err)
	assert.Contains(t, string(out), "/client/conformance\n")
	assert.NotRegexp(t, `(?m)^testing$|testify`, string(out))
}
