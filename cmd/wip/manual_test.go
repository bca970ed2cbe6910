package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

// helloCounter is the value of examples/hello, whose port is fixed.
type helloCounter struct{ n int }

func (c *helloCounter) Value() int { return c.n }

func (c *helloCounter) Add(args struct {
	By int `json:"by" validate:"min=1" doc:"How much to add."`
}) int {
	c.n += args.By
	return c.n
}

var transcriptBlock = regexp.MustCompile("(?s)```console\n(\\$ wip .*?)```")

// A transcript is a console block that starts with "$ wip". Those of one page
// run in order against one new Host.
func TestTheManualsTranscriptsAreTrue(t *testing.T) {
	for _, page := range []string{"docs/command.md"} {
		text, err := os.ReadFile("../../" + page)
		require.NoError(t, err)
		host := wiphost.New()
		host.Mount("/visits", &helloCounter{}, host.Register("/", "counter", &helloCounter{}, registry.ReadOnly("Value")))
		host.Use(middleware.Validate())
		handler, err := host.Handler()
		require.NoError(t, err)
		term := terminalAt(t, handler)

		blocks := transcriptBlock.FindAllStringSubmatch(strings.ReplaceAll(string(text), "\r\n", "\n"), -1)
		require.NotEmpty(t, blocks, page)
		for _, block := range blocks {
			for _, step := range strings.Split(block[1], "$ wip ")[1:] {
				line, want, _ := strings.Cut(step, "\n")
				got := term.wip(strings.Fields(line)...)
				assert.Equal(t, strings.TrimSpace(want), strings.TrimSpace(got.stdout+got.stderr), "%s: wip %s", page, line)
			}
		}
	}
}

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
