package middleware_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A blueprint is an Object with what a guest may not see of it.
type blueprint struct {
	path                wip.Path
	byValue, byPath     bool // how it is hidden, if it is
	unlisted            bool // its Interface "write" is hidden
	mounted, ownLocking bool
	kids                []*blueprint
}

func drawBlueprint(t *rapid.T, path wip.Path, depth int, mayMount bool) *blueprint {
	hiding := rapid.IntRange(0, 6).Draw(t, "hiding")
	b := &blueprint{path: path, byValue: hiding == 5, byPath: hiding == 6, unlisted: hiding == 4}
	b.mounted = path.Parent() == wip.Root || mayMount && rapid.Bool().Draw(t, "mounted")
	b.ownLocking = b.mounted && rapid.Bool().Draw(t, "own locking")
	for _, name := range []string{"a", "b", "c"} {
		if depth > 0 && rapid.IntRange(0, 2).Draw(t, "has "+name) > 0 {
			b.kids = append(b.kids, drawBlueprint(t, path.Child(name), depth-1, b.mounted))
		}
	}
	return b
}

// A dossier gives its identity and version, so that two Hosts can agree to the byte.
type dossier struct {
	memo
	plan  *blueprint
	Kids  map[string]*dossier `wip:"children"`
	write *registry.Interface
}

func (d *dossier) WIPIdentity(context.Context) (string, error) { return string(d.plan.path), nil }
func (d *dossier) WIPVersion(context.Context) (string, error)  { return d.text, nil }

func (d *dossier) WIPInterfaces(context.Context) ([]*registry.Interface, error) {
	if d.write == nil {
		return nil, nil
	}
	return []*registry.Interface{d.write}, nil
}

// secrets is what a guest may not see of the Interfaces.
type secrets struct {
	writeScope    string
	write, shred  bool
	objectsAtMost int
}

// buildArchive serves the blueprints to a guest. If hide is set, the secrets are
// there and policies hide them. Otherwise they are left out, and there is no policy.
func buildArchive(t *rapid.T, plans []*blueprint, s secrets, hide bool) http.Handler {
	host := wiphost.New(wiphost.MaxObjects(s.objectsAtMost))
	read := host.Register("/", "read", (*memoReader)(nil), registry.ReadOnly("Text"))
	var options []registry.Option
	if s.shred && !hide { // an Interface that varies by caller is a mutable one to each of them
		options = append(options, registry.Omit("Shred"), registry.Mutable())
	}
	var write *registry.Interface
	if hide || !s.write {
		write = host.Register(s.writeScope, "write", (*memoWriter)(nil), options...)
	}
	var build func(b *blueprint, parent *dossier)
	build = func(b *blueprint, parent *dossier) {
		if !hide && (b.byValue || b.byPath) {
			return
		}
		d := &dossier{plan: b, Kids: map[string]*dossier{}}
		if hide || !b.unlisted {
			d.write = write
		}
		if b.byPath {
			host.Use(middleware.HidePath(outsiders, string(b.path)))
		}
		switch {
		case b.ownLocking:
			host.Mount(string(b.path), d, tree.For[*dossier](read), tree.LockPerObject())
		case b.mounted:
			host.Mount(string(b.path), d, tree.For[*dossier](read))
		default:
			parent.Kids[b.path.Name()] = d
		}
		for _, kid := range b.kids {
			build(kid, d)
		}
	}
	for _, plan := range plans {
		build(plan, nil)
	}
	if hide {
		host.Use(
			middleware.HideObjects(func(ctx context.Context, d *dossier) bool { return d.plan.byValue && outsiders(ctx) }),
			middleware.HideInterfaceOn(write, func(ctx context.Context, d *dossier) bool { return d.plan.unlisted && outsiders(ctx) }),
		)
	}
	if hide && s.write {
		host.Use(middleware.HideInterface(outsiders, write))
	}
	if hide && s.shred {
		host.Use(middleware.HideOperations(outsiders, write, "shred"))
	}
	handler, err := host.Handler()
	require.NoError(t, err)
	return handler
}

func askArchive(handler http.Handler, route wip.Route, q wire.Request) string {
	request := httptest.NewRequest(http.MethodPost, wire.Suffix(route), strings.NewReader(string(q.Append(nil, route))))
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return fmt.Sprintln(response.Code, response.Header(), response.Body)
}

var (
	validatorMember = regexp.MustCompile(`"validator":"([^"]*)"`)
	scopeRefMember  = regexp.MustCompile(`"scope_ref":"([^"]*)"`)
)

// drawPrecondition is mostly the one in the answer, and otherwise none or a wrong one.
func drawPrecondition(t *rapid.T, member *regexp.Regexp, answer string) wip.Optional {
	switch choice, found := rapid.IntRange(0, 7).Draw(t, "precondition"), member.FindStringSubmatch(answer); {
	case choice == 7:
		return wip.Some("AAAA")
	case choice == 6 || found == nil:
		return wip.Optional{}
	default:
		return wip.Some(found[1])
	}
}

func TestWhatIsHiddenAnswersExactlyAsIfItWereAbsent(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		require.NoError(t, seed.Set("1"))
		t.Cleanup(func() { require.NoError(t, seed.Set("0")) })
	}
	met := map[string]bool{}
	rapid.Check(t, func(t *rapid.T) {
		plans := []*blueprint{drawBlueprint(t, "/a", 2, true), drawBlueprint(t, "/b", 2, true)}
		s := secrets{
			writeScope: rapid.SampledFrom([]string{"/", "/*", registry.Self}).Draw(t, "scope"),
			write:      rapid.IntRange(0, 3).Draw(t, "hide write") == 3, shred: rapid.Bool().Draw(t, "hide shred"),
			objectsAtMost: rapid.IntRange(1, 12).Draw(t, "limit"),
		}
		hiding, lacking := buildArchive(t, plans, s, true), buildArchive(t, plans, s, false)
		ask := func(route wip.Route, q wire.Request) string {
			answer := askArchive(lacking, route, q)
			require.Equal(t, answer, askArchive(hiding, route, q), "%s %s", route, q.Append(nil, route))
			met[string(route)+" "+answer[:3]] = true
			return answer
		}
		for range 40 {
			lineage := []wip.Path{wip.Root}
			for _, name := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 3).Draw(t, "names") {
				lineage = append(lineage, lineage[len(lineage)-1].Child(name))
			}
			var q wire.Request
			q.Path, q.Depth = lineage[len(lineage)-1], rapid.Uint32Range(0, 4).Draw(t, "depth")
			q.Interface = wip.Reference{
				Scope: rapid.SampledFrom(lineage).Draw(t, "scope"), Name: rapid.SampledFrom([]string{"write", "read"}).Draw(t, "Interface"),
			}
			seen, fetched := ask(wip.RouteObserve, q), ask(wip.RouteFetchInterface, q)
			q.Validator = drawPrecondition(t, validatorMember, seen)
			q.ScopeRef, q.InterfaceValidator = drawPrecondition(t, scopeRefMember, fetched), drawPrecondition(t, validatorMember, fetched)
			q.Operation = rapid.SampledFrom([]string{"shred", "edit", "text", "shre"}).Draw(t, "operation")
			q.Arguments = []byte(rapid.SampledFrom([]string{`{}`, `{"text":"new"}`, `{"a":1,"a":1}`}).Draw(t, "arguments"))
			ask(wip.RouteCallOperation, q)
		}
	})
	if testing.Short() {
		return // rapid then draws too few cases to meet every kind
	}
	missed := slices.DeleteFunc([]string{
		"observe 200", "observe 404", "observe 422", "fetch_interface 200", "fetch_interface 404", "call_operation 200",
		"call_operation 400", "call_operation 404", "call_operation 409", "call_operation 412", "call_operation 422", "call_operation 428",
	}, func(answer string) bool { return met[answer] })
	require.Empty(t, missed, "kinds of answer that were never compared")
}
