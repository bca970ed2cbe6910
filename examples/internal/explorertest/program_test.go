package explorertest

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start runs one of the module's programs until the test ends, and returns the first URL that it prints.
func start(t *testing.T, pkg string, args ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program.exe")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-w", "-o", program, "../../../"+pkg).CombinedOutput()
	require.NoError(t, err, "%s", out)

	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		if _ = cmd.Wait(); t.Failed() {
			t.Log(stderr.String())
		}
	})
	greeting, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	return regexp.MustCompile(`http://\S+`).FindString(greeting)
}

func TestPageWorksThroughWipExplore(t *testing.T) {
	needBrowser(t)
	s := newService(t, requireHeader("X-Api-Key", "s3cret"))
	p := newTab(t, start(t, "cmd/wip", "explore", "-e", s.endpoint, "-H", "X-Api-Key: s3cret")+"#/desk/note")
	p.at("/desk/note")
	p.see("#endpoint", strings.TrimPrefix(s.endpoint, "http://"))
	op := p.open("append")
	p.call(op, "Success")
	p.click(op+"button", "curl")
	p.see(op+".curl pre", "curl '"+s.endpoint+"/v1/call_operation'")
	p.see(op+".curl pre", `-H 'X-Api-Key: '"$HEADER_X_API_KEY"`)
	assert.NotContains(t, p.text("body"), "s3cret")

	p.fill("#token", "X-Api-Key: other")
	p.press(kb.Enter)
	p.see("#token-error", "with -H")
}
