package explorertest

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestCurlLineMakesTheSameCall(t *testing.T) {
	needProgram(t, "curl")
	sh := needProgram(t, "sh")
	s := newService(t, requireHeader("Authorization", "Bearer s3cret"))
	p := newTab(t, s.url("/shop"))
	p.signIn("s3cret")
	p.open("echo")
	p.click(".panel button", "curl")
	for _, text := range []string{"it's \"$HOME\" `echo` $(echo) \\ ! @a\n日本語\u202e", strings.Repeat("long text ", 14_000)} {
		p.fill(input("note"), text)
		p.see(".curl pre", text[:2])
		p.click(".curl .copy", "")
		p.see(".curl .copy", "Copied")
		line := p.clipboard()
		assert.NotContains(t, line, "s3cret")
		assert.NotContains(t, line, "\u202e")

		shell := exec.CommandContext(t.Context(), sh)
		shell.Stdin, shell.Env = strings.NewReader(line), append(os.Environ(), "WIP_TOKEN=s3cret", "no_proxy=*")
		out, err := shell.Output()
		require.NoError(t, err)
		var answer struct{ Result options }
		require.NoError(t, json.Unmarshal(out, &answer))
		assert.Equal(t, &text, answer.Result.Note)
	}
}

func TestIncompleteFormHasNoCurlLineToCopy(t *testing.T) {
	p := newService(t).visit("/shop")
	p.open("order")
	p.click(".panel button", "curl")
	p.see(".curl", "There is no line yet. size: Choose one.")
	assert.Zero(t, p.count(".curl .copy, .curl pre"))
}

func TestCurlWithoutTheValidatorSaysWhereThatCannotWork(t *testing.T) {
	p := newService(t).visit("/blog/1")
	untick := func(operation string) {
		p.open(operation)
		p.click(".panel button", "curl")
		p.see(".curl pre", `"path":"/blog/1","validator"`)
		p.click(".curl .check input", "")
	}
	untick("publish")
	p.see(".curl pre", `"target":{"path":"/blog/1"}`)
	untick("delete")
	p.see(".curl .error", "If delete requires the Object’s validator, this line cannot work")
}
