package typedtest

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// run returns what a program prints, and fails the test if the program does.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
}

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return string(data)
}

func needCompilers(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles programs")
	}
}

// A project is a directory of TypeScript, as a user with the strictest options would have it.
type project struct {
	dir string
	tsc string
}

const tsconfig = `{"include": ["src"], "compilerOptions": {
	"strict": true, "noUncheckedIndexedAccess": true, "exactOptionalPropertyTypes": true, "noImplicitOverride": true,
	"verbatimModuleSyntax": true, "erasableSyntaxOnly": true,
	"target": "es2022", "module": "nodenext", "allowJs": true, "checkJs": true, "rootDir": "src", "outDir": "dist", "types": []
}}`

func newProject(t *testing.T) project {
	t.Helper()
	needCompilers(t)
	home, err := os.UserHomeDir()
	require.NoError(t, err)
	cache := cmp.Or(os.Getenv("XDG_CACHE_HOME"), filepath.Join(home, ".cache"))
	p := project{t.TempDir(), filepath.Join(cache, "wipgo/typescript/node_modules/.bin/tsc")}
	for _, program := range []string{"node", p.tsc} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") != "" {
			t.Fatalf("%v; .ci/typescript installs it", err)
		} else if err != nil {
			t.Skipf("%v; .ci/typescript installs it", err)
		}
	}
	write(t, p.dir, "package.json", `{"type": "module"}`)
	write(t, p.dir, "tsconfig.json", tsconfig)
	write(t, p.dir, "src/node.d.ts", read(t, "testdata/node.d.ts"))
	return p
}

func (p project) src(name string) string { return filepath.Join(p.dir, "src", name) }

func (p project) compile(t *testing.T) {
	t.Helper()
	run(t, p.dir, p.tsc)
}

// overlayPackage is the import path that buildGo gives its directory.
const overlayPackage = "github.com/wipgo/wipgo/examples/internal/typedtest/overlay"

// buildGo builds the program in dir as if it lay in this module, so that its
// dependencies are those that have just been compiled for the test.
func buildGo(t *testing.T, dir string) (program string) {
	t.Helper()
	here, err := os.Getwd()
	require.NoError(t, err)
	replace := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			replace[filepath.Join(here, "overlay", name)] = filepath.Join(dir, name)
		}
		return err
	}))
	overlay, err := json.Marshal(map[string]any{"Replace": replace})
	require.NoError(t, err)
	write(t, dir, "overlay.json", string(overlay))
	program = filepath.Join(dir, "program.exe")
	run(t, "", "go", "build", "-ldflags=-s -w", "-buildvcs=false", "-overlay", filepath.Join(dir, "overlay.json"), "-o", program, overlayPackage)
	return program
}
