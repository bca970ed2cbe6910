package clientgen_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/clientgen"
	"github.com/wipgo/wipgo/internal/clientgen/testdata/shop"
	"github.com/wipgo/wipgo/wip"
)

var update = flag.Bool("update", false, "write the generated clients in testdata again")

func shopClient(t testing.TB) *client.Client {
	host, err := shop.Host().As(nil)
	require.NoError(t, err)
	return client.New(host)
}

// tea returns a Descriptor that the caller may change.
func tea(t *testing.T) clientgen.Interface {
	iface, err := shopClient(t).FetchInterface(t.Context(), wip.Reference{Scope: "/green", Name: "tea"})
	require.NoError(t, err)
	descriptor, err := wip.ParseDescriptor(iface.Descriptor.AppendJSON(nil))
	require.NoError(t, err)
	return clientgen.Interface{Reference: iface.Reference, Descriptor: descriptor}
}

func goClient(t *testing.T, interfaces ...clientgen.Interface) *clientgen.Client {
	generated, err := clientgen.Go("shopapi", interfaces)
	require.NoError(t, err)
	return generated
}

func read(t *testing.T, path ...string) string {
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// The Descriptor is the one that is stored with the clients, so that only a change to the generator shows here.
func TestTheClientsInTestdataAreCurrent(t *testing.T) {
	if *update {
		require.NoError(t, goClient(t, tea(t)).Write("testdata/shopapi"))
	}
	stored, err := clientgen.DecodeSnapshot(read(t, "testdata/shopapi/wip_client.json"))
	require.NoError(t, err)
	report, err := goClient(t, stored...).Check("testdata/shopapi")
	require.NoError(t, err)
	assert.Empty(t, report.Stale, "run this test with -update")

	dir := t.TempDir()
	typescript, err := clientgen.TypeScript(stored)
	require.NoError(t, err)
	require.NoError(t, typescript.Write(dir))
	if *update {
		require.NoError(t, os.WriteFile("testdata/index.ts", []byte(read(t, dir, "index.ts")), 0o666))
	}
	assert.Equal(t, read(t, "testdata/index.ts"), read(t, dir, "index.ts"), "run this test with -update")
}

func TestCheckTellsAHarmlessChangeFromOneThatBreaks(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, goClient(t, tea(t)).Write(dir))
	addParameter := func(required bool) func(*clientgen.Interface) {
		return func(i *clientgen.Interface) {
			sell := i.Descriptor.Operation("sell")
			sell.Parameters = append(sell.Parameters, wip.Field{Name: "buyer", Required: required, Type: wip.Type{Kind: wip.KindString}})
		}
	}
	for name, row := range map[string]struct {
		change func(*clientgen.Interface)
		broken []string
	}{
		"a comment":             {func(i *clientgen.Interface) { i.Descriptor.Documentation = &wip.Doc{Summary: "Tea."} }, nil},
		"another scope":         {func(i *clientgen.Interface) { i.Reference.Scope = "/black" }, nil},
		"an optional parameter": {addParameter(false), nil},
		"a required parameter":  {addParameter(true), []string{"/green::tea#sell has another signature"}},
		"a renamed operation":   {func(i *clientgen.Interface) { i.Descriptor.Operation("sell").Name = "vend" }, []string{"/green::tea#sell is gone"}},
		"a renamed Interface":   {func(i *clientgen.Interface) { i.Reference.Name = "herb" }, []string{"/green::tea is gone"}},
	} {
		changed := tea(t)
		row.change(&changed)
		report, err := goClient(t, changed).Check(dir)
		require.NoError(t, err, name)
		assert.NotEmpty(t, report.Stale, name)
		assert.Equal(t, row.broken, report.Broken, name)
	}
}

func TestFilesWithWindowsLineEndsAreNotStale(t *testing.T) {
	dir, generated := t.TempDir(), goClient(t, tea(t))
	require.NoError(t, generated.Write(dir))
	for _, name := range []string{"wip_client.go", "wip_client.json"} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte("\ufeff"+strings.ReplaceAll(read(t, dir, name), "\n", "\r\n")), 0o666))
	}
	report, err := generated.Check(dir)
	require.NoError(t, err)
	assert.Empty(t, report.Stale)
}

func TestAFileOfTheUsersIsNeverOverwritten(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "index.ts"), []byte("// mine\n"), 0o666))
	generated, err := clientgen.TypeScript([]clientgen.Interface{tea(t)})
	require.NoError(t, err)
	require.ErrorContains(t, generated.Write(dir), "index.ts was not written by wip client")
	assert.Equal(t, "// mine\n", read(t, dir, "index.ts"))
	assert.NoFileExists(t, filepath.Join(dir, "wip_client.json"))
}

func TestInterfacesShareATypeOnlyIfItIsTheSame(t *testing.T) {
	dir, herb := t.TempDir(), tea(t)
	herb.Reference.Name = "tisane"
	for i, decl := range herb.Descriptor.Types {
		if decl.Name == "Size" {
			herb.Descriptor.Types[i].Definition.Cases = []wip.Case{{Name: "huge"}}
		}
	}
	require.NoError(t, goClient(t, herb, tea(t), herb).Write(dir))
	code := read(t, dir, "wip_client.go")
	assert.Contains(t, code, "type TisaneSize string")
	assert.Contains(t, code, "type TisaneDetails struct", "it holds a Size")
	assert.NotContains(t, code, "TisanePacking")
	assert.NotContains(t, code, "TisaneShortError")
	assert.Equal(t, 2, strings.Count(code, "struct{ binding }"))
}

func TestThePackageIsNamedAfterWhatIsThere(t *testing.T) {
	root := t.TempDir()
	for dir, want := range map[string]string{"todoapi": "todoapi", "Todo-API": "todoapi", "2go": "x2go", "type": "typeclient", "main": "mainclient"} {
		got, err := clientgen.GoPackage(filepath.Join(root, dir))
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	require.NoError(t, os.WriteFile(filepath.Join(root, "main.go"), []byte("package main\n"), 0o666))
	got, err := clientgen.GoPackage(root)
	require.NoError(t, err)
	assert.Equal(t, "main", got)
}
