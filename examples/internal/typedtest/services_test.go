package typedtest

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
)

// start runs a service until the test ends, and returns the endpoint that it prints.
func start(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, append([]string{"-addr", "127.0.0.1:0"}, args...)...)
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
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		if endpoint := regexp.MustCompile(`http://\S+/wip`).FindString(lines.Text()); endpoint != "" {
			return endpoint
		}
	}
	require.FailNow(t, "it printed no endpoint", program)
	return ""
}

// A service is an example, and what its clients are generated from. Its task is
// testdata/tasks/NAME.go and NAME.ts, which take its endpoint.
type service struct {
	name    string
	args    []string
	targets []string
}

// finishTasks generates clients with the command, as a user would, and runs each
// task in both languages. One build serves all, since linking takes most of the time.
func finishTasks(t *testing.T, services ...service) {
	p, bin, goDir := newProject(t), t.TempDir(), t.TempDir()
	for _, token := range []string{"WIP_TOKEN", "TODO_EDITOR_TOKEN", "TODO_VIEWER_TOKEN", "BANK_TOKEN"} {
		t.Setenv(token, "") // the developer may have set some
	}
	build := []string{"build", "-ldflags=-s -w", "-buildvcs=false", "-o", bin, "../../../cmd/wip"}
	for _, s := range services {
		build = append(build, "../../"+s.name)
	}
	run(t, "", "go", build...)

	endpoints := map[string]string{}
	for _, s := range services {
		endpoints[s.name] = start(t, filepath.Join(bin, s.name), s.args...)
		for lang, out := range map[string]string{"go": filepath.Join(goDir, s.name+"api"), "ts": p.src(s.name + "api")} {
			generate := slices.Concat([]string{"client", "-e", endpoints[s.name], "--lang", lang, "--out", out}, s.targets)
			run(t, "", filepath.Join(bin, "wip"), generate...)
			run(t, "", filepath.Join(bin, "wip"), append(generate, "--check")...)
		}
		write(t, goDir, s.name+".go", read(t, "testdata/tasks/"+s.name+".go"))
		write(t, p.src(""), s.name+".ts", read(t, "testdata/tasks/"+s.name+".ts"))
	}
	write(t, goDir, "main.go", read(t, "testdata/tasks/main.go"))
	program := buildGo(t, goDir)
	p.compile(t)
	for name, endpoint := range endpoints {
		t.Run(name+" in Go", func(t *testing.T) { assert.Contains(t, run(t, "", program, name, endpoint), "finished") })
		t.Run(name+" in TypeScript", func(t *testing.T) {
			assert.Contains(t, run(t, p.dir, "node", "dist/"+name+".js", endpoint), "finished")
		})
	}
}

func TestGeneratedClientsMoveMoneyInTheBank(t *testing.T) {
	finishTasks(t, service{"bank", []string{"-db", pgtest.Empty(t)}, []string{"/accounts", "/accounts::account"}})
}

func TestGeneratedClientsPlanTodosAndCopyFiles(t *testing.T) {
	finishTasks(t,
		service{"todo", []string{"-db", filepath.Join(t.TempDir(), "todo.db")}, []string{"/todos", "/todos::todo.read", "/todos::todo.write"}},
		service{"fsbrowser", []string{"-write", t.TempDir()}, []string{"/files", "/files::fs.file", "/files::fs.file.write"}},
	)
}

func TestTheManualsTypeScriptIsACopyOfATask(t *testing.T) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	blocks := regexp.MustCompile("(?s)```ts\r?\n(.*?)```").FindAllStringSubmatch(read(t, "../../../docs/typed-clients.md"), -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		assert.Contains(t, squeeze(read(t, "testdata/tasks/todo.ts")), squeeze(block[1]))
	}
}
