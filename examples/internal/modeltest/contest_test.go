package modeltest

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

const contestants = 8

// A contest has many callers at once on a few cells. No model can foresee their
// answers, so it keeps a history, which is judged when they have all finished.
type contest struct {
	*testing.T
	guard  string
	kind   cellKind
	board  *board
	host   wip.Host
	update func(ctx context.Context, fn func(context.Context) error, paths ...wip.Path) error // nil without a lock

	clock   atomic.Int64
	mu      sync.Mutex
	history []event
}

func TestConcurrentAnswersFitOneOrderOfTheCalls(t *testing.T) {
	eachContest(t, func(c *contest) {
		c.race(contestants, cells, rounds(40))
		// In a crowd some write is always under way, and few validators are ever accepted.
		c.race(2, 1, rounds(200))
		c.judge()
	})
}

// race lets each caller make random moves on the first few cells.
func (c *contest) race(callers uint64, cellsInPlay, moves int) {
	var running sync.WaitGroup
	for caller := range callers {
		running.Go(func() {
			random := rand.New(rand.NewPCG(callers, caller))
			var sights [cells]*event
			for range moves {
				cell := random.IntN(cellsInPlay)
				if e := c.move(random, cell, sights[cell]); e.validator.Present {
					sights[cell] = &e
				}
			}
		})
	}
	running.Wait()
}

func TestOfManyWritesWithOneValidatorExactlyOneWins(t *testing.T) {
	eachContest(t, func(c *contest) {
		for round := range rounds(12) {
			sight, operation := c.call(0, "read", nil), "add"
			if round%2 == 1 && c.kind != versionedCell {
				operation = "touch" // only the Host's count of writes can stop the others
			}
			var winners atomic.Int32
			var callers sync.WaitGroup
			for range contestants {
				callers.Go(func() {
					if c.call(0, operation, &sight).code == "" {
						winners.Add(1)
					}
				})
			}
			callers.Wait()
			require.EqualValues(c, 1, winners.Load(), "round %d", round)
		}
		c.judge()
	})
}

func rounds(full int) int {
	if testing.Short() {
		return full / 3
	}
	return full
}

func eachContest(t *testing.T, run func(*contest)) {
	for _, way := range []string{"direct", "HTTP", "proxy"} {
		for _, guard := range []string{"lock", "own", "each", "transact"} {
			for _, kind := range []cellKind{comparedCell, opaqueCell, versionedCell} {
				t.Run(fmt.Sprint(way, " ", guard, " ", kind), func(t *testing.T) {
					c := &contest{T: t, guard: guard, kind: kind, board: newBoard(kind, guard == "transact")}
					c.host = reach(t, way, c.serve())
					run(c)
				})
			}
		}
	}
}

func quietHost() *wiphost.Host { return wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler))) }

// serve mounts the board at the root, so that a proxy there changes no path.
func (c *contest) serve() *wiphost.Host {
	host := quietHost()
	onCells := host.Register("/", "cell", (*cellOperations)(nil), registry.ReadOnly("Read"))
	// A policy runs after the validator is checked and before the method starts.
	host.Use(middleware.Deny(func(context.Context) bool { dawdle(); return false }, onCells, "add", "touch"))
	options := []tree.Option{host.Register("/", "board", (*boardOperations)(nil)), tree.For[cellOperations](onCells)}
	switch c.guard {
	case "lock":
		c.update = host.Update
	case "own":
		lock := tree.OwnLock()
		c.update, options = lock.Update, append(options, lock)
	case "each":
		options = append(options, tree.LockPerObject())
	case "transact":
		options = append(options, tree.Transact(c.board.store.transact, tree.Conflicts(isConflict)))
	}
	require.NoError(c, host.Mount("/", c.board, options...).Err())
	return host
}

func reach(t *testing.T, way string, host *wiphost.Host) wip.Host {
	if way == "HTTP" {
		handler, err := host.Handler()
		require.NoError(t, err)
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		remote, err := client.HTTP(server.URL)
		require.NoError(t, err)
		return remote
	}
	local, err := host.As(nil)
	require.NoError(t, err)
	if way == "direct" {
		return local
	}
	gateway := quietHost()
	gateway.Mount("/", proxy.PerCaller(func(context.Context) (wip.Host, error) { return local, nil }))
	return reach(t, "direct", gateway)
}

// move does one thing to a cell. Sight is the caller's last of it, or nil.
func (c *contest) move(random *rand.Rand, cell int, sight *event) event {
	// Under a lock for each Object, only a cell's own methods may change it.
	fromOutside := c.guard != "each"
	switch n := random.IntN(16); {
	case n < 5:
		return c.call(cell, "add", sight)
	case n == 5:
		return c.call(cell, "add", nil)
	case n == 6:
		return c.call(cell, "read", sight)
	case n == 7:
		return c.call(cell, "refuse", sight)
	case n == 8:
		return c.callVia(cell, "/", "board", "rest")
	case n == 9 && fromOutside:
		return c.callVia(cell, "/", "board", "poke")
	case n == 10 && fromOutside:
		return c.callVia(cell, pathOf((cell+1)%cells), "cell", "nudge")
	case n == 11 && c.update != nil:
		return c.record(event{cell: cell, operation: "update"}, func(e *event) error {
			return c.update(c.Context(), func(ctx context.Context) error { e.count = c.board.cell(cell).Add(ctx); return nil }, pathOf(cell))
		})
	case n < 14:
		return c.observe(cell)
	}
	return c.call(cell, "read", nil)
}

// record notes when a request began and ended, and its answer.
func (c *contest) record(e event, request func(*event) error) event {
	e.began = c.clock.Add(1)
	e.code = codeOf(request(&e))
	e.ended = c.clock.Add(1)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.history = append(c.history, e)
	return e
}

// observe lists the board, which reads every cell beside the others' writes.
func (c *contest) observe(cell int) event {
	return c.record(event{cell: cell, operation: "observe"}, func(e *event) error {
		seen, err := c.host.Observe(c.Context(), wip.Root, 1)
		if err == nil && assert.Len(c, seen.Children, cells) {
			e.validator = seen.Children[cell].Object.Validator
		}
		return err
	})
}

// call calls the cell, with the validator of sight unless that is nil.
func (c *contest) call(cell int, operation string, sight *event) event {
	call := wip.Call{Path: pathOf(cell), Interface: wip.Reference{Scope: "/", Name: "cell"}, Operation: operation, Arguments: []byte(`{}`)}
	if sight != nil {
		call.Validator = sight.validator
	}
	return c.record(event{cell: cell, operation: operation, sight: sight}, func(e *event) (err error) {
		e.validator, err = c.send(call, &e.count)
		return err
	})
}

// callVia calls another Object, with the cell as the argument.
func (c *contest) callVia(cell int, path wip.Path, iface, operation string) event {
	call := wip.Call{Path: path, Interface: wip.Reference{Scope: "/", Name: iface}, Operation: operation, Arguments: fmt.Appendf(nil, `{"cell":%d}`, cell)}
	return c.record(event{cell: cell, operation: operation}, func(e *event) error {
		_, err := c.send(call, &e.count)
		return err
	})
}

func (c *contest) send(call wip.Call, count *int) (wip.Optional, error) {
	result, err := c.host.CallOperation(c.Context(), call)
	if err != nil {
		return wip.Optional{}, err
	}
	return result.Validator, json.Unmarshal(result.Value, count)
}
