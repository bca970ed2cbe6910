package typedtest

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/clientgen"
	"github.com/wipgo/wipgo/internal/clientgen/testdata/shop"
	"github.com/wipgo/wipgo/internal/jsruntime"
	"github.com/wipgo/wipgo/wip"
)

// TestTheRuntime checks the runtime's types, against its own code and against the declarations that
// a client gets, and then runs the tests in testdata/runtime.
func TestTheRuntime(t *testing.T) {
	p := newProject(t)
	require.NoError(t, os.CopyFS(p.src("source"), jsruntime.FS()))
	write(t, p.src(""), "declarations.ts", `
		import * as source from "./source/wip.js";
		export const declared: typeof import("./api/wip/wip.js") = source;`)
	write(t, p.dir, "source.json", `{"extends": "./tsconfig.json", "include": ["src/declarations.ts"],
		"compilerOptions": {"noEmit": true, "exactOptionalPropertyTypes": false, "noImplicitOverride": false}}`)

	local, err := shop.Host().As(nil)
	require.NoError(t, err)
	tea, err := client.New(local).FetchInterface(t.Context(), wip.Reference{Scope: "/green", Name: "tea"})
	require.NoError(t, err)
	generated, err := clientgen.TypeScript([]clientgen.Interface{{Reference: tea.Reference, Descriptor: tea.Descriptor}})
	require.NoError(t, err)
	require.NoError(t, generated.Write(p.src("api")))
	run(t, p.dir, p.tsc, "-p", "source.json")

	write(t, p.src(""), "mistakes.ts", read(t, "testdata/mistakes.ts"))
	write(t, p.dir, "client.json", `{"extends": "./tsconfig.json", "include": ["src/api", "src/mistakes.ts"]}`)
	run(t, p.dir, p.tsc, "-p", "client.json")

	vectors, err := filepath.Abs("../../../testdata/vectors")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(filepath.Join(p.dir, "dist"), os.DirFS("testdata/runtime")))
	handler, err := shop.Host().Handler()
	require.NoError(t, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	for script, argument := range map[string]string{"wire": vectors, "memory": "", "shop": server.URL + "/wip"} {
		t.Run(script, func(t *testing.T) {
			require.Regexp(t, `pass [1-9]`, run(t, p.dir, "node", "dist/"+script+".js", argument))
		})
	}
}
