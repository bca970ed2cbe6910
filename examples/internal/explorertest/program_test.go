package explorertest

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start runs one of the project's programs until the test ends, and returns the first URL that it prints.
func start(t *testing.T, pkg string, args ...string) string {
	t.Helper()
	needChromium(t)
	program := filepath.Join(t.TempDir(), "program.exe")
	out, err := exec.CommandContext(t.Context(), "go", "build", "-ldflags=-w", "-o", program, "github.com/wipgo/wipgo/"+pkg).CombinedOutput()
	require.NoError(t, err, "%s", out)

	cmd := exec.CommandContext(t.Context(), program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		_ = cmd.Wait()
		if t.Failed() {
			t.Log(stderr.String())
		}
	})
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if url := regexp.MustCompile(`http://\S+`).FindString(lines.Text()); url != "" {
			return url
		}
	}
	t.Fatal("the program ended without printing a URL")
	return ""
}

func TestPageWorksThroughWipExplore(t *testing.T) {
	s := newService(t, requireHeader("X-Api-Key", "s3cret"))
	p := newTab(t, start(t, "cmd/wip", "explore", "-e", s.endpoint, "-H", "X-Api-Key: s3cret")+"#/desk/note")
	p.at("/desk/note")
	p.see("#endpoint", strings.TrimPrefix(s.endpoint, "http://"))
	p.appendText("a", "Success")
	p.click(".panel button", "curl")
	p.see(".curl pre", "curl '"+s.endpoint+"/v1/call_operation'")
	p.see(".curl pre", `-H 'X-Api-Key: '"$HEADER_X_API_KEY"`)
	assert.NotContains(t, p.text("body"), "s3cret")

	p.fill("#token", "X-Api-Key: other")
	p.press(kb.Enter)
	p.see("#token-error", "with -H")
}

// With EXPLORER_SCREENSHOTS set, this also takes the manual's picture, explorer.png.
func TestTodoFromAnEmptyStart(t *testing.T) {
	t.Setenv("TODO_EDITOR_TOKEN", "editor-token")
	t.Setenv("TODO_VIEWER_TOKEN", "viewer-token")
	endpoint := start(t, "examples/todo", "-addr", "127.0.0.1:0", "-db", filepath.Join(t.TempDir(), "todo.db"))
	p := newTab(t, endpoint+"/explorer#/todos")
	inChromium(p, chromedp.EmulateViewport(1280, 720))
	p.signIn("editor-token")
	p.open("add")
	for _, todo := range []struct{ title, priority, private string }{
		{"Renew the TLS certificate", "high", "false"},
		{"Write the release notes", "normal", "false"},
		{"Book a room for the workshop", "low", "false"},
		{"Plan the surprise party", "normal", "true"},
		{"Review the migration plan", "high", "false"},
		{"Order new badges", "low", "false"},
		{"Ship version 1.0", "high", "false"},
	} {
		p.fill(input("title"), todo.title)
		p.choose(field("priority")+"select", todo.priority)
		p.choose(field("private")+"select", todo.private)
		p.call(todo.title)
	}
	p.click(outcome+" a", "Ship")
	p.see("h1", "Ship")
	p.open("depend_on")
	p.click(field("todo")+"button", "Pick")
	p.click(".choice", "Write the release notes")
	p.call("Success")
	p.open("complete")
	p.call("has_open_dependencies")

	p.click(".crumbs a", "todos")
	p.see(".children tr", "high")
	p.until(`[...document.querySelectorAll('.children td + td a')].some((a) => a.textContent.includes('Write')) && !document.querySelector('.unloaded')`)
	inChromium(p, chromedp.MouseEvent("mouseMoved", 0, 0))
	p.photograph("explorer")

	p.click(".children a", "Write the release notes")
	p.see("h1", "Write")
	p.open("complete")
	p.call("Success")
	p.see(datum("done"), "true")

	p.signIn("viewer-token")
	p.see("#tree", "Ship")
	assert.NotContains(t, p.traces(), "surprise")
	assert.Zero(t, p.count(".toolbar .writes"))
}

func TestFsbrowserFromAnEmptyStart(t *testing.T) {
	dir := t.TempDir()
	p := newTab(t, start(t, "examples/fsbrowser", "-addr", "127.0.0.1:0", "-write", dir)+"/explorer#/files")
	p.open("create")
	p.fill(input("name"), "notes.txt")
	p.fill(input("data"), "one\n")
	p.call("Success")
	p.spot(".children td", "notes.txt")
	p.see(".children thead", "size")

	long := strings.Repeat("a line of text\r\n", 8_300)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte(long), 0o600))
	p.click(outcome+" a", "notes.txt")
	p.click(".file button", "Save")
	assert.True(t, p.saved("notes.txt") == long, "the saved file differs")
	p.open("write")
	p.press("top", kb.Enter)
	p.call("Success")
	written, err := os.ReadFile(filepath.Join(dir, "notes.txt"))
	require.NoError(t, err)
	assert.True(t, string(written) == "top\r\n"+long, "the written file differs")
}
