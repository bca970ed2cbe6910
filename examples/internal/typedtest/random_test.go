package typedtest

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/clientgen"
	"github.com/wipgo/wipgo/wip"
)

const randomClients = 12

// A randomHost has random Interfaces, and one more, "echo", whose operation
// "give" returns a value of each of their types, which "take" is to get back.
type randomHost struct {
	interfaces []clientgen.Interface
	echo       *wip.Descriptor
	given      string

	mu    sync.Mutex
	taken string
}

func newRandomHost(t *testing.T, seed int) *randomHost {
	v, h := &inventor{Rand: rand.New(rand.NewPCG(uint64(seed), 0))}, &randomHost{}
	for _, scope := range []wip.Path{"/", "/a", "/*/\n"} {
		name := pick(v.Rand, []string{"a", pick(v.Rand, oddNames) + "!"})
		h.interfaces = append(h.interfaces, clientgen.Interface{Reference: wip.Reference{Scope: scope, Name: name}, Descriptor: v.descriptor()})
	}
	sample := wip.Type{Kind: wip.KindRecord, Fields: v.fields(3)}
	for i, decl := range v.declared {
		sample.Fields = append(sample.Fields, wip.Field{Name: strconv.Itoa(i), Type: wip.Type{Kind: wip.KindNamed, Name: decl.Name}})
	}
	samples := wip.Type{Kind: wip.KindList, Items: &wip.Type{Kind: wip.KindNamed, Name: "Sample"}}
	h.echo = &wip.Descriptor{
		Types: append(slices.Clip(v.declared), wip.TypeDecl{Name: "Sample", Definition: sample}),
		Operations: []wip.Operation{
			{Name: "give", Returns: wip.Returns{Type: samples}},
			{Name: "take", Parameters: []wip.Field{{Name: "samples", Required: true, Type: samples}}, Returns: wip.Returns{Type: wip.Type{Kind: wip.KindUnit}}},
		},
	}
	h.interfaces = append(h.interfaces, clientgen.Interface{Reference: wip.Reference{Scope: "/", Name: "echo"}, Descriptor: h.echo})
	for _, iface := range h.interfaces {
		require.NoError(t, iface.Descriptor.Check())
	}
	values := []any{}
	for range 10 {
		if value, exists := v.value(wip.NewSchema(h.echo), &sample); exists {
			values = append(values, value)
		}
	}
	given, err := json.Marshal(values)
	require.NoError(t, err)
	h.given = string(given)
	return h
}

func (h *randomHost) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct {
		Operation string
		Arguments struct{ Samples json.RawMessage }
	}
	_ = json.NewDecoder(r.Body).Decode(&request) // what is not decoded is then not taken
	w.Header().Set("Content-Type", "application/json")
	const echo = `{"scope":"/","name":"echo"}`
	switch {
	case strings.HasSuffix(r.URL.Path, string(wip.RouteObserve)):
		fmt.Fprintf(w, `{"object":{"name":"","interfaces":[%s]}}`, echo)
	case strings.HasSuffix(r.URL.Path, string(wip.RouteFetchInterface)):
		fmt.Fprintf(w, `{"interface":%s,"descriptor":%s}`, echo, h.echo.AppendJSON(nil))
	case request.Operation == "give":
		fmt.Fprintf(w, `{"result":%s}`, h.given)
	default:
		h.mu.Lock()
		defer h.mu.Unlock()
		h.taken = string(request.Arguments.Samples)
		fmt.Fprint(w, `{"result":null}`)
	}
}

// serveRandomHosts returns the Hosts by their names, which are also their endpoints below the URL.
func serveRandomHosts(t *testing.T) (hosts map[string]*randomHost, url string) {
	hosts, mux := map[string]*randomHost{}, http.NewServeMux()
	for seed := range randomClients {
		name := fmt.Sprint("seed", seed)
		hosts[name] = newRandomHost(t, seed)
		mux.Handle("/"+name+"/", hosts[name])
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return hosts, server.URL
}

// requireEchoes compares numbers by their digits.
func requireEchoes(t *testing.T, hosts map[string]*randomHost) {
	parse := func(text string) (value any) {
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		require.NoError(t, decoder.Decode(&value))
		return value
	}
	for name, h := range hosts {
		h.mu.Lock()
		assert.Equal(t, parse(h.given), parse(h.taken), name)
		h.mu.Unlock()
	}
}

func requireNoHiddenCharacters(t *testing.T, dir string) {
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			assert.False(t, strings.ContainsAny(read(t, filepath.Join(dir, name)), "\x00\r\x1b\u2028\u2029\u202e"), name)
		}
		return err
	}))
}

func TestRandomGoClientsCompileAndReturnValuesUnchanged(t *testing.T) {
	needCompilers(t)
	hosts, url := serveRandomHosts(t)
	dir := t.TempDir()
	var imports, echoes strings.Builder
	for _, name := range slices.Sorted(maps.Keys(hosts)) {
		generated, err := clientgen.Go(name, hosts[name].interfaces)
		require.NoError(t, err, name)
		require.NoError(t, generated.Write(filepath.Join(dir, name)))
		fmt.Fprintf(&imports, "%q\n", overlayPackage+"/"+name)
		fmt.Fprintf(&echoes, `{
			echo := %[1]s.NewEchoClient(must(must(client.Open(%[2]q)).Observe(ctx, "/", 0)))
			must(0, echo.Take(ctx, %[1]s.TakeArgs{Samples: must(echo.Give(ctx))}))
		}
		`, name, url+"/"+name)
	}
	requireNoHiddenCharacters(t, dir)
	write(t, dir, "main.go", `package main
		import ("context"; "github.com/wipgo/wipgo/client"; `+imports.String()+`)
		func must[T any](value T, err error) T { if err != nil { panic(err) }; return value }
		func main() { ctx := context.Background(); `+echoes.String()+`}`)
	run(t, "", buildGo(t, dir))
	requireEchoes(t, hosts)
}

func TestRandomTypeScriptClientsCompileAndReturnValuesUnchanged(t *testing.T) {
	p := newProject(t)
	hosts, url := serveRandomHosts(t)
	var program strings.Builder
	for name, h := range hosts {
		generated, err := clientgen.TypeScript(h.interfaces)
		require.NoError(t, err, name)
		require.NoError(t, generated.Write(p.src(name)))
		fmt.Fprintf(&program, `{
			const { EchoClient, connect } = await import("./%s/index.js");
			const echo = new EchoClient(await connect(%q).observe("/"));
			await echo.take({ samples: await echo.give() });
		}
		`, name, url+"/"+name)
	}
	requireNoHiddenCharacters(t, p.dir)
	write(t, p.src(""), "main.ts", program.String())
	p.compile(t)
	run(t, p.dir, "node", "dist/main.js")
	requireEchoes(t, hosts)
}
