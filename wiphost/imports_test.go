package wiphost_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const modulePrefix = "github.com/wipgo/wipgo/"

// linkedPackages returns all that the packages import at any depth, but for the standard library.
func linkedPackages(t *testing.T, packages ...string) []string {
	t.Helper()
	list := exec.CommandContext(t.Context(), "go", append([]string{"list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}"}, packages...)...)
	list.Dir, list.Stderr = "..", os.Stderr
	out, err := list.Output()
	require.NoError(t, err)
	return strings.Fields(string(out))
}

func TestAHostLinksOnlyEchoValidatorUUIDAndTwoSmallLibraries(t *testing.T) {
	allowed := linkedPackages(t, "github.com/labstack/echo/v4", "github.com/go-playground/validator/v10",
		"github.com/google/uuid", "github.com/go-json-experiment/json/...", "golang.org/x/sync/semaphore")
	linked := linkedPackages(t, "./wiphost", "./middleware")
	require.Contains(t, linked, "github.com/labstack/echo/v4")
	for _, pkg := range linked {
		assert.True(t, strings.HasPrefix(pkg, modulePrefix) || slices.Contains(allowed, pkg), pkg)
	}
}

func TestThePackageOfAnApplicationsStructsNeedsNoEcho(t *testing.T) {
	linked := linkedPackages(t, "./tree", "./registry", "./wip")
	require.Contains(t, linked, modulePrefix+"internal/codec")
	for _, pkg := range linked {
		assert.NotContains(t, pkg, "labstack")
	}
}

// sourceImports returns the imports of each file of the module that is no test.
func sourceImports(t *testing.T) map[string][]string {
	t.Helper()
	imports := map[string][]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(".."), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == "testdata" || entry.Name()[0] == '.'):
			return fs.SkipDir
		case path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imports[name] = append(imports[name], strings.Trim(spec.Path.Value, `"`))
		}
		return nil
	}))
	return imports
}

// packageLayers is from the bottom up. A package that is not named lies in its parent's layer.
var packageLayers = [][]string{
	{"internal/jsonio", "internal/rules", "internal/mem", "internal/cast", "internal/keyname", "internal/keysort", "internal/redact", "internal/sealed", "internal/state"},
	{"wip"}, {"internal/wire", "internal/token", "internal/pattern", "internal/fault"},
	{"internal/codec"}, {"internal/children", "internal/interfaces"}, {"registry"}, {"reflectdesc"},
	{"internal/guard"}, {"internal/sqlstore", "internal/mountopt"}, {"internal/engine"}, {"tree"}, {"internal/govalue"},
	{"client"}, {"wiphost"}, {"middleware"},
	{"wiphost/proxy", "wiphost/explorer", "wiphost/wiptest"},
	{"cmd", "examples", "bench"},
}

// layerOf returns -1 for a package outside the layers, which then counts as what it imports.
func layerOf(pkg string) int {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if i := slices.IndexFunc(packageLayers, func(layer []string) bool { return slices.Contains(layer, pkg) }); i >= 0 {
			return i
		}
	}
	return -1
}

func TestImportsPointOnlyToLowerLayers(t *testing.T) {
	own := map[string][]string{}
	for file, imports := range sourceImports(t) {
		for _, imported := range imports {
			if pkg, ok := strings.CutPrefix(imported, modulePrefix); ok {
				own[path.Dir(file)] = append(own[path.Dir(file)], pkg)
			}
		}
	}
	require.Contains(t, own["wiphost"], "tree")
	var check func(pkg, through string)
	check = func(pkg, through string) {
		for _, imported := range own[through] {
			if layerOf(imported) < 0 {
				check(pkg, imported)
			}
			assert.LessOrEqual(t, layerOf(imported), layerOf(pkg), "%s imports %s", pkg, imported)
			if layerOf(pkg) == layerOf("client") {
				assert.NotContains(t, []string{"tree", "registry"}, imported, pkg)
			}
		}
	}
	for pkg := range own {
		if layerOf(pkg) >= 0 {
			check(pkg, pkg)
		}
	}
}

func TestUnsafeStaysInOneFile(t *testing.T) {
	var users []string
	for file, imports := range sourceImports(t) {
		if slices.Contains(imports, "unsafe") && !strings.HasPrefix(file, "bench/") && !strings.HasSuffix(file, ".pb.go") { // a module of its own, and generated code
			users = append(users, file)
		}
	}
	assert.Equal(t, []string{"internal/mem/mem.go"}, users)
}
