package modeltest

import (
	"errors"
	"maps"
	"slices"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

// A game is a world, its callers, and all that they have seen.
type game struct {
	*world
	prefix  wip.Path // where the world's root lies for callers, if not at theirs
	hosts   map[string]wip.Host
	clients map[string]*client.Client
	tally   map[string]int

	meanings  map[string]string
	tokens    map[meaning]string
	spellings map[string]spelling
	owners    map[string]*thing // by signature
	sightings map[wip.Path][]sighting
	fetches   map[wip.Reference][]wip.Interface
	held      []held

	lastCall         wip.Path
	justFetched      wip.Interface // since the last call
	upstreamRequests int           // that the proxy has made
}

type sighting struct {
	validator wip.Optional
	thing     *thing
}

// A held Object is one that a client returned, with the thing that it showed.
type held struct {
	object *client.Object
	thing  *thing
}

func (g *game) outer(path wip.Path) wip.Path {
	if path == wip.Root && g.prefix != "" {
		return g.prefix
	}
	return g.prefix + path
}

func (g *game) inner(path wip.Path) wip.Path {
	if path == g.prefix {
		return wip.Root
	}
	return path[len(g.prefix):]
}

var (
	mountPaths = []wip.Path{"/a", "/b", "/a/x", "/b/y"}
	paths      = []wip.Path{"/a/x", "/a", "/a/y", "/b/x", "/b", "/b/y", "/a/x/x", "/a/y/x", "/a/y/y", "/b/x/x", "/b/y/y", "/"}
	locks      = []string{"lock", "own", "each"}
	stores     = []string{"SQL", "transact"}
	guards     = map[kind][]string{
		tagged: locks, opaque: locks, named: locks, anonymous: locks, free: {"none"}, bare: {"none"}, row: stores, record: stores,
	}
)

func pick[T any](g *game, label string, from ...T) T {
	if len(from) == 0 {
		g.t.Skip("there is no " + label)
	}
	// rapid favours small numbers, and the remainder spreads them.
	return from[rapid.IntRange(0, 1<<16).Draw(g.t, label)%len(from)]
}

// seldom is true about once in five times.
func (g *game) seldom(label string) bool { return pick(g, label, false, false, false, false, true) }

func (g *game) caller() string { return pick(g, "caller", owner, guest) }

// occupied picks the path of a thing.
func (g *game) occupied() wip.Path {
	return pick(g, "path", slices.DeleteFunc(slices.Clone(paths), func(path wip.Path) bool { return g.thingAt(path) == nil })...)
}

func (g *game) path() wip.Path {
	if g.seldom("anywhere") {
		return pick(g, "path", paths...)
	}
	return g.occupied()
}

// thing picks a new thing, or one that is or was somewhere else. One that is partly
// compared keeps to one parent: the Host counts the writes along the path that it
// is asked about, and cannot know of another.
func (g *game) thing(k kind, level int) *thing {
	old := slices.DeleteFunc(slices.Clone(g.things), func(t *thing) bool { return t.kind != k || t.level != level })
	if len(old) > 0 && !k.partlyCompared() && pick(g, "alias", false, true) {
		g.tally["alias"]++
		return pick(g, "thing", old...)
	}
	t := g.newThing(k, level)
	for _, name := range []string{"x", "y"} {
		if level < 2 && !g.seldom("childless") {
			t.adopt(name, g.thing(k, level+1))
		}
	}
	return t
}

func (g *game) mountAt(path wip.Path, t *thing) {
	m := &mount{thing: t, guard: pick(g, "guard", guards[t.kind]...)}
	for _, d := range declarations {
		if i := g.interfaces[d.name]; i != nil && (d.scope != "/a" || wip.Path("/a").Contains(path)) && !g.seldom("unpublished") {
			m.interfaces = append(m.interfaces, i)
		}
	}
	g.mount(path, m)
}

func (g *game) mountAnything(path wip.Path) {
	g.mountAt(path, g.thing(pick(g, "kind", kinds...), 0))
}

func (g *game) mounted() wip.Path { return pick(g, "mount", slices.Sorted(maps.Keys(g.mounts))...) }

func (g *game) registered() *iface {
	return g.interfaces[pick(g, "Interface", slices.Sorted(maps.Keys(g.interfaces))...)]
}

// changes are what the application does beside its operations.
func (g *game) changes() map[string]func() {
	return map[string]func(){
		"mount": func() {
			g.mountAnything(pick(g, "free path", slices.DeleteFunc(slices.Clone(mountPaths), func(at wip.Path) bool { return g.mounts[at] != nil })...))
		},
		"replace": func() { g.mountAnything(g.mounted()) },
		"remount": func() { path := g.mounted(); g.mountAt(path, g.mounts[path].thing) },
		"remove":  func() { g.put(g.occupied(), nil) },
		"adopt": func() {
			parent := g.thingAt(g.occupied())
			if parent.level == 2 {
				g.t.Skip("it is too deep")
			}
			parent.adopt(pick(g, "name", "x", "y"), g.thing(parent.kind, parent.level+1))
		},
		"update":            g.update,
		"hide an Object":    func() { t := g.thingAt(g.occupied()); g.secret[t] = !g.secret[t] },
		"hide an Interface": func() { t := g.thingAt(g.occupied()); g.plain[t] = !g.plain[t] },
		"register": func() {
			g.register(pick(g, "ended Interface", slices.DeleteFunc(slices.Clone(declarations), func(d declaration) bool {
				return g.interfaces[d.name] != nil || d.scope == "/a" && !g.inSkeleton("/a")
			})...), pick(g, "more", true, false))
		},
		"redefine": func() {
			i := g.registered()
			next := &iface{declaration: i.declaration, more: !i.more}
			prototype, options := next.registration()
			if err := i.handle.Replace(prototype, options...); i.mutable {
				require.NoError(g.t, err)
				i.more = next.more
			} else {
				require.Error(g.t, err)
			}
		},
		"unregister": func() {
			i := g.registered()
			i.handle.Remove()
			delete(g.interfaces, i.name)
		},
	}
}

// update changes a thing under its mount's lock, as code outside the Host does.
func (g *game) update() {
	path := g.occupied()
	m, t := g.mountOf(path), g.thingAt(path)
	if !m.exclusive() {
		g.t.Skip("its Guard has no Update")
	}
	run := g.host.Update
	if m.guard == "own" {
		run = g.ownLock.Update
	}
	named := pick(g, "named paths", nil, []wip.Path{path}, []wip.Path{path.Parent()})
	require.NoError(g.t, run(g.t.Context(), t.bump, named...))
	g.updates = append(g.updates, update{m.guard, append(named, wip.Root)[0]})
}

// requests are what callers do. The referee judges each answer.
func (g *game) requests() map[string]func() {
	return map[string]func(){
		"observe a path": func() {
			_, _ = g.hosts[g.caller()].Observe(g.t.Context(), g.outer(g.path()), pick[uint32](g, "depth", 0, 1, 4))
		},
		"fetch": func() { g.refetch(g.caller(), g.reference(g.path())) },
		"call":  g.call,
		"client observes": func() {
			g.hold(g.clients[g.caller()].Observe(g.t.Context(), g.outer(g.path()), pick[uint32](g, "depth", 0, 1, 4)))
		},
		"client looks up": func() { g.hold(g.clients[g.caller()].Lookup(g.t.Context(), g.outer(g.path()))) },
		"client calls":    g.callHeld,
	}
}

// reference picks an Interface that the Object at path lists, or seldom any.
func (g *game) reference(path wip.Path) wip.Reference {
	if o := g.find(owner, path); o != nil && len(o.interfaces) > 0 && !g.seldom("any Interface") {
		return pick(g, "Interface", o.interfaces...)
	}
	return wip.Reference{Scope: pick(g, "scope", wip.Root, "/a", path, path.Parent()), Name: pick(g, "name", declarations...).name}
}

func (g *game) refetch(caller string, ref wip.Reference) {
	_, _ = g.hosts[caller].FetchInterface(g.t.Context(), wip.Reference{Scope: g.outer(ref.Scope), Name: ref.Name})
}

// recall picks the last of what was seen, or seldom something older or nothing.
func recall[T any](g *game, label string, seen []T) (one T) {
	switch {
	case len(seen) == 0 || g.seldom("no "+label):
		return one
	case g.seldom("old " + label):
		return pick(g, label, seen...)
	}
	return seen[len(seen)-1]
}

func (g *game) call() {
	caller, path := g.caller(), g.path()
	ref := g.reference(path)
	if pick(g, "again", false, false, false, true) && g.lastCall != "" {
		path, ref = g.lastCall, g.reference(g.lastCall) // with the validator of its answer
	} else if !g.seldom("unobserved") {
		_, _ = g.hosts[caller].Observe(g.t.Context(), g.outer(path), 0)
	}
	if pick(g, "fetch", true, true, false) {
		g.refetch(caller, ref)
	}
	seen := recall(g, "validator", g.sightings[path])
	call := wip.Call{
		Path: g.outer(path), Validator: seen.validator, Interface: wip.Reference{Scope: g.outer(ref.Scope), Name: ref.Name},
		ScopeRef: recall(g, "scope_ref", g.fetches[ref]).ScopeRef, InterfaceValidator: recall(g, "Interface validator", g.fetches[ref]).Validator,
		Operation: pick(g, "operation", operationNames...), Arguments: []byte(goodArguments),
	}
	if g.seldom("mistake") {
		pick(g, "mistake",
			func() { call.Arguments = []byte(pick(g, "arguments", `{}`, `{"n":"1"}`, `{"n":1.0}`, `{"n":1,"m":1}`)) },
			func() { call.Operation = "unheard_of" },
			func() { call.InterfaceValidator = wip.Some("AQ==") },
			func() { call.Arguments = []byte(noArguments) },
			func() { call.Path += "/.." },
		)()
	}
	_, _ = g.hosts[caller].CallOperation(g.t.Context(), call)
	g.lastCall = path
	if seen.validator.Present {
		g.ranOnlyOn(seen.thing)
	}
}

func (g *game) ranOnlyOn(observed *thing) {
	for _, t := range g.ran {
		require.Equal(g.t, observed.serial(), t.serial(), "a call ran on another thing than the one observed")
	}
}

func (g *game) hold(o *client.Object, err error) {
	if g.requireValid(err); err != nil {
		return
	}
	g.held = append(g.held, held{o, g.owners[signature(o.Seen())]})
	for _, child := range o.Children() {
		g.hold(child, nil)
	}
}

func (g *game) callHeld() {
	h := pick(g, "held Object", g.held[max(0, len(g.held)-pick(g, "age", 1, 4, 100)):]...)
	via, operation := pick(g, "Interface", h.object.Seen().Interfaces...), pick(g, "operation", operationNames...)
	state := g.state()
	g.ran = nil
	err := h.object.Call(g.t.Context(), operation, goodArguments, nil, client.Via(via))
	g.requireValid(err)
	g.ranOnlyOn(h.thing)
	require.LessOrEqual(g.t, len(g.ran), 1)
	if err != nil && !errors.Is(err, client.ErrOutcomeUnknown) {
		require.Equal(g.t, state, g.state(), "%v had an effect", err)
	}
	if len(g.ran) > 0 {
		g.tally["client ran"]++
	} else if now := g.thingAt(g.inner(h.object.Path())); now != nil && now != h.thing {
		g.tally["client spared another Object"]++
	}
}

// requireValid allows the client only the errors that a sound Host causes.
func (g *game) requireValid(err error) {
	if err != nil && !errors.As(err, new(*client.DomainFailure)) {
		require.ErrorAs(g.t, err, new(*wip.Failure))
	}
}
