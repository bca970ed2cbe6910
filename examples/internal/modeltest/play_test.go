package modeltest

import (
	"context"
	"database/sql"
	"flag"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	_ "modernc.org/sqlite"
	"pgregory.net/rapid"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

// TestMain gives rapid's flags other defaults, unless its variables do.
func TestMain(m *testing.M) {
	checks := "100"
	if detectsRaces() {
		checks = "40" // a game sends one request at a time, and the detector slows it greatly
	}
	for name, value := range map[string]string{"seed": "1", "checks": checks, "steps": "100", "nofailfile": "true"} {
		if os.Getenv("RAPID_"+strings.ToUpper(name)) == "" {
			if err := flag.Set("rapid."+name, value); err != nil {
				panic(err)
			}
		}
	}
	m.Run()
}

func detectsRaces() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// A way leads from a caller to a Host.
type way func(t *rapid.T, host *wiphost.Host, caller string) wip.Host

func TestTheHostFollowsTheModel(t *testing.T) { play(t, "", direct) }

func TestTheHostFollowsTheModelOverHTTP(t *testing.T) { play(t, "", overHTTP(t)) }

func TestTheHostFollowsTheModelThroughAProxy(t *testing.T) { play(t, "/up", overHTTP(t)) }

func direct(t *rapid.T, host *wiphost.Host, caller string) wip.Host {
	local, err := host.As(caller)
	require.NoError(t, err)
	return local
}

func callerOf(r *http.Request) string { return r.Header.Get("Caller") }

// overHTTP serves one game's Host after another on the same socket.
func overHTTP(t *testing.T) way {
	var current atomic.Pointer[http.Handler]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { (*current.Load()).ServeHTTP(w, r) }))
	t.Cleanup(server.Close)
	return func(t *rapid.T, host *wiphost.Host, caller string) wip.Host {
		handler, err := host.Handler()
		require.NoError(t, err)
		current.Store(&handler)
		remote, err := client.HTTP(server.URL, client.Header("Caller", caller))
		require.NoError(t, err)
		return remote
	}
}

// behindGateway mounts each caller's Host at prefix in one gateway, so that
// callers share what the proxy remembers.
func behindGateway(t *rapid.T, prefix wip.Path, upstreams map[string]wip.Host) map[string]wip.Host {
	gateway := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)))
	gateway.Mount(string(prefix), proxy.PerCaller(func(ctx context.Context) (wip.Host, error) {
		caller, _ := tree.Caller[string](ctx)
		return upstreams[caller], nil
	}))
	return map[string]wip.Host{owner: direct(t, gateway, owner), guest: direct(t, gateway, guest)}
}

// counting is an upstream that counts the proxy's requests.
type counting struct {
	next wip.Host
	game *game
}

func (c counting) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	c.game.upstreamRequests++
	return c.next.Observe(ctx, path, depth)
}

func (c counting) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	c.game.upstreamRequests++
	return c.next.FetchInterface(ctx, ref)
}

func (c counting) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	c.game.upstreamRequests++
	return c.next.CallOperation(ctx, call)
}

// play runs games, with a proxy at prefix unless that is empty.
func play(t *testing.T, prefix wip.Path, reach way) {
	if !detectsRaces() { // with the detector, games side by side take twice the processor time
		t.Parallel()
	}
	db, err := sql.Open("sqlite", ":memory:")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	db.SetMaxOpenConns(1) // each connection would have a database of its own
	_, err = db.ExecContext(t.Context(), `CREATE TABLE bumps (thing INTEGER)`)
	require.NoError(t, err)

	tally := map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		g := &game{
			world: newWorld(t, db), prefix: prefix, tally: tally, hosts: map[string]wip.Host{}, clients: map[string]*client.Client{},
			meanings: map[string]string{}, tokens: map[meaning]string{}, owners: map[string]*thing{}, spellings: map[string]spelling{},
			sightings: map[wip.Path][]sighting{}, fetches: map[wip.Reference][]wip.Interface{},
		}
		g.mountAnything("/a")
		g.mountAnything("/b")
		hosts := map[string]wip.Host{owner: reach(t, g.host, owner), guest: reach(t, g.host, guest)}
		if prefix != "" {
			hosts = behindGateway(t, prefix, map[string]wip.Host{owner: counting{hosts[owner], g}, guest: counting{hosts[guest], g}})
		}
		for _, caller := range []string{owner, guest} {
			g.hosts[caller] = referee{g, caller, hosts[caller]}
			g.clients[caller] = client.New(g.hosts[caller], client.CacheBytes(pick(g, "cache", 1<<20, 1<<20, 30_000, 0)))
		}
		t.Repeat(g.actions())
	})
	// Fewer games may miss the rarest events, and rapid plays fewer under -short.
	if playedAll := !detectsRaces() && !testing.Short(); playedAll && !t.Failed() {
		requireEverythingOccurred(t, tally, prefix != "")
	}
}

// actions makes calls the most frequent, so that what was seen is often still true.
func (g *game) actions() map[string]func(*rapid.T) {
	run := func(all map[string]func(), names ...string) func(*rapid.T) {
		return func(t *rapid.T) {
			name := pick(g, "action", names...)
			t.Log(name)
			all[name]()
			g.tally[name]++
		}
	}
	changes, requests := g.changes(), g.requests()
	return map[string]func(*rapid.T){
		"call":   run(requests, "call"),
		"client": run(requests, "client calls", "client calls", "client calls", "client observes", "client looks up"),
		"ask":    run(requests, "call", "observe a path", "fetch"),
		"change": run(changes, append(slices.Sorted(maps.Keys(changes)), "mount", "adopt", "register", "update", "update", "hide an Object")...),
	}
}

func requireEverythingOccurred(t *testing.T, tally map[string]int, proxied bool) {
	wanted := []string{
		"alias", "client ran", "client spared another Object",
		"observe not_found", "fetch_interface", "fetch_interface interface_not_found", "call_operation",
		"second spelling accepted", "nudge gave", "nudge gave invalid_arguments", "show gave", "show gave internal",
		"cheat gave operation_outcome_unknown", "cheat gave resource_limit_exceeded",
	}
	if proxied {
		wanted = append(wanted, "one request")
	}
	wanted = slices.AppendSeq(slices.AppendSeq(wanted, maps.Keys(new(game).changes())), maps.Keys(new(game).requests()))
	for code := range strings.FieldsSeq(`invalid_request not_found validator_mismatch interface_mismatch
		interface_validator_required interface_validator_mismatch operation_not_found validator_required
		invalid_arguments permission_denied resource_limit_exceeded internal operation_outcome_unknown`) {
		wanted = append(wanted, "call_operation "+code)
	}
	for _, name := range operationNames {
		wanted = append(wanted, "ran "+name)
	}
	for k, all := range guards {
		for _, guard := range all {
			wanted = append(wanted, fmt.Sprint("ran on ", k, " under ", guard))
		}
	}
	slices.Sort(wanted)
	var report strings.Builder
	for _, event := range wanted {
		assert.Positive(t, tally[event], "%s never occurred; the run is too short", event)
		fmt.Fprintf(&report, "%8d %s\n", tally[event], event)
	}
	t.Log("\n" + report.String())
}
