package gen_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/gen"
)

// A module is the directory of example.com/app, which depends on this checkout.
type module string

func newModule(t *testing.T, files map[string]string) module {
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	m, own := module(t.TempDir()), module(root)
	_, requirements, _ := strings.Cut(own.read(t, "go.mod"), "\n")
	m.write(t, "go.mod", fmt.Sprintf("module example.com/app\n%s\nrequire github.com/wipgo/wipgo v0.0.0\nreplace github.com/wipgo/wipgo => %q\n", requirements, root))
	m.write(t, "go.sum", own.read(t, "go.sum"))
	for name, text := range files {
		m.write(t, name, text)
	}
	return m
}

func (m module) path(name string) string { return filepath.Join(string(m), name) }

func (m module) write(t *testing.T, name, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(m.path(name)), 0o777))
	require.NoError(t, os.WriteFile(m.path(name), []byte(text), 0o666))
}

func (m module) read(t *testing.T, name string) string {
	text, err := os.ReadFile(m.path(name))
	require.NoError(t, err)
	return string(text)
}

func (m module) generate(t *testing.T, patterns ...string) []gen.File {
	files, err := gen.Generate(t.Context(), string(m), patterns...)
	require.NoError(t, err)
	return files
}

func (m module) goTool(t *testing.T, args ...string) string {
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = string(m)
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func crlf(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
