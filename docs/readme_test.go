package docs_test

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const defaultAddress = "127.0.0.1:8080"

// goTool runs the go command in dir, in the workspace that is there or else in none.
func goTool(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOWORK=auto")
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
}

// start runs a server until the test ends, and returns the address that it prints.
func start(t *testing.T, program string, args ...string) string {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), "TODO_EDITOR_TOKEN=", "TODO_VIEWER_TOKEN=")
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		stop()
		_ = cmd.Wait() // it reports that it was killed
	})
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if address := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return address
		}
	}
	t.Fatalf("%s ended without printing its address", program)
	return ""
}

// random matches what differs from run to run: uuids, refs and validators.
var random = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|"[A-Pa-p]{24}"`)

// replay runs the commands of a page's console blocks against the server at
// address, and compares what they print.
func replay(t *testing.T, page, bin, address string) {
	t.Helper()
	for _, program := range []string{"sh", "curl"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skipf("the transcripts need %s", program)
		}
	}
	steps := strings.Split("\n"+strings.Join(blocks(page, "console"), ""), "\n$ ")[1:]
	require.NotEmpty(t, steps)
	cache := t.TempDir()
	for _, step := range steps {
		command, want, _ := strings.Cut(strings.ReplaceAll(step, "\\\n", ""), "\n")
		cmd := exec.Command("sh", "-c", strings.ReplaceAll(command, defaultAddress, address))
		cmd.Env = append(os.Environ(), "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"),
			"WIP_ENDPOINT=http://"+address+"/wip", "WIP_TOKEN=", "WIP_CACHE_DIR="+cache, "WIP_SESSION=transcript", "no_proxy=127.0.0.1")
		got, _ := cmd.CombinedOutput() // a page may show a failure
		assert.Equal(t, random.ReplaceAllString(strings.TrimSpace(want), "…"), random.ReplaceAllString(strings.TrimSpace(string(got)), "…"), command)
	}
}

// buildHello builds the README's program in an empty module, as a new user
// would, but for a free port. It returns the module's directory.
func buildHello(t *testing.T, bin string) string {
	t.Helper()
	clone, err := filepath.Abs("..")
	require.NoError(t, err)
	module := t.TempDir()
	program := strings.ReplaceAll(blocks(read(t, "../README.md"), "go")[0], defaultAddress, "127.0.0.1:0")
	require.NoError(t, os.WriteFile(filepath.Join(module, "main.go"), []byte(program), 0o600))
	// With these sums, and -mod=mod in place of tidy, nothing more is downloaded.
	require.NoError(t, os.WriteFile(filepath.Join(module, "go.sum"), []byte(read(t, "../go.sum")), 0o600))
	goTool(t, module, "mod", "init", "example.com/hello")
	goTool(t, module, "mod", "edit", "-replace", "github.com/wipgo/wipgo="+clone)
	goTool(t, module, "mod", "edit", "-require", "github.com/wipgo/wipgo@v0.0.0")
	goTool(t, module, "build", "-mod=mod", "-o", bin, ".")
	return module
}

// runTypedClient takes the tutorial's last step in module, and returns what its program prints.
func runTypedClient(t *testing.T, module, bin, address string) string {
	t.Helper()
	endpoint := "http://" + address + "/wip"
	generate := exec.Command(filepath.Join(bin, "wip"), "client", "--lang", "go", "--out", "shedapi", "/tools", "/tools/1")
	generate.Dir, generate.Env = module, append(os.Environ(), "WIP_ENDPOINT="+endpoint, "WIP_TOKEN=member")
	out, err := generate.CombinedOutput()
	require.NoError(t, err, "%s", out)

	require.NoError(t, os.CopyFS(filepath.Join(module, "borrow"), os.DirFS("testdata/borrow")))
	goTool(t, module, "build", "-mod=mod", "-o", bin, "./borrow")
	out, err = exec.Command(filepath.Join(bin, "borrow"), endpoint).CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestTheREADMEsProgramIsHello(t *testing.T) {
	program := read(t, "../examples/hello/main.go")
	assert.Equal(t, program, blocks(read(t, "../README.md"), "go")[0])
	assert.LessOrEqual(t, strings.Count(program, "\n"), 40)
}

func TestTheTranscriptsAreTrue(t *testing.T) {
	bin := t.TempDir()
	goTool(t, "..", "build", "-o", bin, "./cmd/wip", "./examples/todo", "./examples/fsbrowser", "./examples/shed")

	t.Run("the README's, against todo", func(t *testing.T) {
		replay(t, read(t, "../README.md"), bin, start(t, filepath.Join(bin, "todo"), "-addr", "127.0.0.1:0"))
	})

	t.Run("fsbrowser.md, against fsbrowser", func(t *testing.T) {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "notes.txt"), []byte("hello\n"), 0o600))
		replay(t, read(t, "fsbrowser.md"), bin, start(t, filepath.Join(bin, "fsbrowser"), "-addr", "127.0.0.1:0", dir))
	})

	module := buildHello(t, bin)
	t.Run("command.md, against the README's program", func(t *testing.T) {
		replay(t, read(t, "command.md"), bin, start(t, filepath.Join(bin, "hello")))
	})

	t.Run("the tutorial, against the README's program and then shed", func(t *testing.T) {
		withHello, withShed, found := strings.Cut(read(t, "getting-started.md"), "## 3. Move to a database")
		require.True(t, found)
		replay(t, withHello, bin, start(t, filepath.Join(bin, "hello")))
		shed := start(t, filepath.Join(bin, "shed"), "-port", "0")
		replay(t, withShed, bin, shed)
		assert.Equal(t, "someone has it\n", runTypedClient(t, module, bin, shed))
	})
}
