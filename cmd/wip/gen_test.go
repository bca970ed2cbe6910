package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGenWritesAndChecksTheCurrentPackage(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name, text string) { require.NoError(t, os.WriteFile(name, []byte(text), 0o666)) }
	expect := func(status int, report string, args ...string) {
		t.Helper()
		var out strings.Builder
		assert.Equal(t, status, run(t.Context(), append([]string{"gen"}, args...), process{stdout: &out, stderr: &out, getenv: func(string) string { return "" }}))
		assert.Regexp(t, report, out.String())
	}
	write("go.mod", "module example.com/p\n")
	write("p.go", "package p\n\n// T is old.\ntype T struct{}\n")

	expect(exitFailed, `^wip: .*wip_gen.go is missing; run wip gen\n$`, "--check")
	assert.NoFileExists(t, "wip_gen.go")
	expect(exitDone, `^$`)
	expect(exitDone, `^$`, "--check", "./...")

	write("p.go", "package p\n\n// T is new.\ntype T struct{}\n")
	expect(exitFailed, `is stale`, "--check")

	write("p.go", "package p\n\n//wip:one\n//wip:two\ntype T struct{}\n")
	expect(exitFailed, `^wip: .*wip:one .*\nwip: .*wip:two .*\n$`)
}
