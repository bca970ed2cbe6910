package tree_test

import (
	"context"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// patience ends a request that a fault would leave spinning.
const patience = 5 * time.Second

var oneWinner = map[wip.Code]int{success: 1, wip.CodeValidatorMismatch: 63}

func locks() map[string][]tree.Option {
	return map[string][]tree.Option{"the Host's lock": nil, "a lock of its own": {tree.OwnLock()}, "a lock for each Object": {tree.LockPerObject()}}
}

// A yielding counter lets others run between its read and its write.
type yielding struct{ n int }

func (y *yielding) Value() int { return y.n }

func (y *yielding) Add() int {
	n := y.n
	runtime.Gosched()
	y.n = n + 1
	return y.n
}

type yieldingRack struct {
	yielding
	Pointer *yielding            `wip:"child"`
	Field   yielding             `wip:"child"`
	Items   map[string]*yielding `wip:"children"`
}

// inEachPlace runs test for each place of a counter, under each lock. One value
// is mounted at both /a and /b.
func inEachPlace(t *testing.T, test func(t *testing.T, w *world, at func(i int) wip.Path)) {
	for name, guard := range locks() {
		for _, place := range []wip.Path{"", "/pointer", "/field", "/item"} {
			t.Run(name+string(place), func(t *testing.T) {
				w, r := newWorld(t), &yieldingRack{Pointer: &yielding{}, Items: map[string]*yielding{"item": {}}}
				options := append([]tree.Option{tree.For[counter](w.counter)}, guard...)
				w.Mount("/a", r, options...)
				w.Mount("/b", r, options...)
				test(t, w, func(i int) wip.Path { return [...]wip.Path{"/a", "/b"}[i%2] + place })
			})
		}
	}
}

func TestOfCallersWithOneValidatorOneWins(t *testing.T) {
	inEachPlace(t, func(t *testing.T, w *world, at func(int) wip.Path) {
		seen := [...]wip.Optional{w.object(at(0)).Validator, w.object(at(1)).Validator}
		assert.Equal(t, oneWinner, w.race(64, func(i int) wip.Call { return given(seen[i%2], op(at(i), "add")) }))
		assert.Equal(t, "1", string(w.call(op(at(0), "value")).Value))
	})
}

func TestAStructWithNoLockLosesNoUpdate(t *testing.T) {
	inEachPlace(t, func(t *testing.T, w *world, at func(int) wip.Path) {
		var observers sync.WaitGroup
		for range 8 {
			observers.Go(func() {
				_, err := w.view().Observe(t.Context(), "/", 3)
				assert.NoError(t, err)
			})
		}
		assert.Equal(t, map[wip.Code]int{success: 128}, w.race(128, func(i int) wip.Call { return op(at(i), "add") }))
		observers.Wait()
		assert.Equal(t, "128", string(w.call(op(at(0), "value")).Value))
	})
}

func TestReadersShareALockAndAWriterWaitsForThem(t *testing.T) {
	for name, guard := range locks() {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, g := newWorld(t), newGate()
				w.Mount("/s", scripted(g.pass), append(guard, w.runner)...)
				first, second := w.start(op("/s", "read")), w.start(op("/s", "read"))
				synctest.Wait()
				w.object("/s")
				writer := w.start(op("/s", "write"))
				synctest.Wait()
				assert.Len(t, g.entered, 2)
				g.open()
				assert.Equal(t, []wip.Code{success, success, success}, []wip.Code{<-first, <-second, <-writer})
			})
		})
	}
}

func TestWaitingForALockEndsWithTheRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g, c := newWorld(t), newGate(), &tally{}
		w.Mount("/slow", scripted(g.pass), w.runner)
		w.Mount("/c", c, w.counter)
		slow := w.start(op("/slow", "write"))
		<-g.entered

		assert.Equal(t, wip.CodeResourceLimitExceeded, w.try(op("/c", "add")))
		assert.Equal(t, wip.CodeResourceLimitExceeded, w.observeCode("/c"), "a method that overruns keeps its guard")
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		require.ErrorIs(t, w.Update(ctx, func(context.Context) error { c.n++; return nil }), context.DeadlineExceeded)

		g.open()
		assert.Equal(t, success, <-slow, "a method is never abandoned")
		assert.Equal(t, "1", string(w.call(op("/c", "add")).Value))
	})
}

func TestWithALockForEachObjectASlowOneDelaysNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g := newWorld(t), newGate()
		w.Mount("/r", &struct {
			Slow  *script `wip:"child"`
			Quick *tally  `wip:"child"`
		}{scripted(g.pass), &tally{}}, tree.LockPerObject(), tree.For[*script](w.runner), w.tallies())
		w.Mount("/other", &tally{}, w.counter)
		slow := w.start(op("/r/slow", "write"))
		<-g.entered
		assert.Equal(t, success, w.try(op("/r/quick", "add")))
		assert.Equal(t, success, w.try(op("/other", "add")))
		assert.Equal(t, success, w.observeCode("/r"))
		g.open()
		assert.Equal(t, success, <-slow)
	})
}

// A tunnel has a tunnel under every name. It is no pointer, so only its path names its lock.
type tunnel struct{ *script }

func (t tunnel) WIPChild(context.Context, string) (any, error) { return t, nil }

func TestEachPathHasOneLockHoweverLongItIs(t *testing.T) {
	for _, nameLength := range []int{1, 600, 5000} {
		synctest.Test(t, func(t *testing.T) {
			w, release := newWorld(t), make(chan struct{})
			var inside atomic.Int32
			w.Mount("/t", tunnel{scripted(func(context.Context) error {
				inside.Add(1)
				<-release
				return nil
			})}, tree.LockPerObject(), tree.For[tunnel](w.runner))
			long := wip.Path("/t" + strings.Repeat("/"+strings.Repeat("x", nameLength), 2))

			var calls sync.WaitGroup
			for _, end := range []wip.Path{"/a/a", "/a/a", "/a/b", "/b/a"} {
				calls.Go(func() { assert.Equal(t, success, w.try(op(long+end, "write"))) })
			}
			synctest.Wait()
			assert.EqualValues(t, 3, inside.Load(), "one call for each path, with names of %d bytes", nameLength)
			close(release)
			calls.Wait()
		})
	}
}

// A catalog keeps its children in a map that it does not guard.
type catalog struct {
	script
	items map[string]*tally
}

func (c *catalog) WIPChild(_ context.Context, name string) (any, error) { return c.items[name], nil }

// A catalogHandle is no pointer, and still leads to the unguarded map.
type catalogHandle struct{ *catalog }

func TestALookupWaitsForTheParentsMethodUnlessTheParentGuardsItself(t *testing.T) {
	type withMutex struct {
		sync.Mutex
		*catalog
	}
	for name, c := range map[string]struct {
		mount func(*parent, *catalog) any
		want  wip.Code
	}{
		"children in fields":    {func(p *parent, _ *catalog) any { return p }, success},
		"WIPChild":              {func(_ *parent, c *catalog) any { return c }, success},
		"WIPChild on a copy":    {func(_ *parent, c *catalog) any { return catalogHandle{c} }, success},
		"a parent with a mutex": {func(_ *parent, c *catalog) any { return &withMutex{catalog: c} }, wip.CodeNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				w, g, p, cat := newWorld(t), newGate(), &parent{}, &catalog{}
				p.write = func(ctx context.Context) error {
					defer func() { p.Items = map[string]*tally{"new": {}}; cat.items = p.Items }()
					return g.pass(ctx)
				}
				cat.write = p.write
				w.Mount("/p", c.mount(p, cat), tree.LockPerObject(), w.runner, w.tallies())
				adding := w.start(op("/p", "write"))
				<-g.entered
				lookup := w.start(op("/p/new", "value"))
				synctest.Wait()
				g.open()
				assert.Equal(t, []wip.Code{success, c.want}, []wip.Code{<-adding, <-lookup})
			})
		})
	}
}

// A watched value counts how often the Host reads it.
type watched struct {
	script
	reads atomic.Int32
}

func (v *watched) WIPVersion(context.Context) (string, error) {
	v.reads.Add(1)
	return "", nil
}

func TestTheObjectThatTookAPathIsNotReadWithoutItsLock(t *testing.T) {
	type holder struct {
		script
		Kid *watched `wip:"child"`
	}
	w, g, newcomer := newWorld(t), newGate(), &watched{}
	h := &holder{Kid: &watched{script: script{write: g.pass}}}
	h.write = func(context.Context) error { h.Kid = newcomer; return nil }
	w.Mount("/h", h, tree.LockPerObject(), tree.For[runner](w.runner))
	old := w.start(op("/h/kid", "write"))
	<-g.entered
	w.call(op("/h", "write"))
	g.open()
	assert.Equal(t, success, <-old)
	assert.Zero(t, newcomer.reads.Load())
}

func TestWithNoGuardCallsOverlapAndValidatorsCoverNoState(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		type service struct {
			script
			calls int
		}
		w, g := newWorld(t), newGate()
		s := &service{script: script{write: g.pass}}
		mount := w.Mount("/s", s, tree.NoGuard(), w.runner)
		before := w.observe("/", 1)
		write := given(w.object("/s").Validator, op("/s", "write"))
		first, second := w.start(write), w.start(write)
		synctest.Wait()
		assert.Len(t, g.entered, 2)
		g.open()
		assert.Equal(t, []wip.Code{success, success}, []wip.Code{<-first, <-second})

		s.calls = 2
		assert.Equal(t, before, w.observe("/", 1))
		require.NoError(t, mount.Replace(new(*s), tree.NoGuard(), w.runner))
		assert.Equal(t, wip.CodeValidatorMismatch, w.try(write), "it still covers the identity")
	})
}

func TestAVisitNeverHoldsTwoGuards(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g := newWorld(t), newGate()
		w.Use(wiphost.Middleware{Visible: func(context.Context, wiphost.Object) (bool, error) { return true, nil }})
		w.Mount("/top", &tally{}, w.counter)
		w.Mount("/top/slow", scripted(g.pass), tree.LockPerObject(), w.runner)
		slow := w.start(op("/top/slow", "write"))
		<-g.entered
		observed := make(chan error)
		go func() {
			_, err := w.view().Observe(t.Context(), "/", 2)
			observed <- err
		}()
		synctest.Wait()
		assert.Equal(t, success, w.try(op("/top", "add")), "neither the call nor the observation keeps the ancestor's lock")
		g.open()
		assert.Equal(t, success, <-slow)
		assert.NoError(t, <-observed)
	})
}

func TestUpdateAndViewTakeTheLockThatVisitsTake(t *testing.T) {
	w, y := newWorld(t), &yielding{}
	w.Mount("/y", y, w.counter)
	var others sync.WaitGroup
	for range 32 {
		others.Go(func() {
			assert.NoError(t, w.Update(t.Context(), func(context.Context) error { y.Add(); return nil }))
			assert.NoError(t, w.View(t.Context(), func(context.Context) error { assert.Positive(t, y.n); return nil }))
		})
	}
	w.race(32, func(int) wip.Call { return op("/y", "add") })
	others.Wait()
	assert.Equal(t, strconv.Itoa(64), string(w.call(op("/y", "value")).Value))
}

func TestTheLockIsNotTakenAgainWithAVisitsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		nothing := func(context.Context) error { return nil }
		update := func(ctx context.Context) error { return w.Update(ctx, nothing) }
		w.Mount("/c", &tally{}, w.counter)
		w.Mount("/update", scripted(update), w.runner)
		w.Mount("/view", scripted(func(ctx context.Context) error { return w.View(ctx, nothing) }), w.runner)
		w.Mount("/call", scripted(func(ctx context.Context) error {
			_, err := w.view().CallOperation(ctx, op("/c", "add"))
			return err
		}), w.runner)

		for _, call := range []wip.Call{op("/update", "write"), op("/view", "write"), op("/view", "read"), op("/call", "write")} {
			assert.Equal(t, success, w.try(call), "%s %s", call.Path, call.Operation)
		}
		require.NoError(t, w.Update(t.Context(), update))
		assert.Equal(t, wip.CodeInternal, w.try(op("/update", "read")), "a reader cannot become a writer")
		assert.ErrorContains(t, w.View(t.Context(), update), "held for reading")
	})
}

func TestAContextThatOutlivesItsLockHasToLockAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g := newWorld(t), newGate()
		var kept context.Context
		w.Mount("/s", scripted(func(ctx context.Context) error { kept = context.WithoutCancel(ctx); return nil }), w.runner)
		w.call(op("/s", "write"))
		for range 2 {
			go func() { assert.NoError(t, w.Update(kept, g.pass)) }()
		}
		synctest.Wait()
		assert.Len(t, g.entered, 1)
		g.open()
	})
}

func TestAPanicReleasesTheLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, explode := newWorld(t), func(context.Context) error { panic("boom") }
		w.Mount("/s", scripted(explode), w.runner)
		w.Mount("/own", scripted(explode), w.runner, tree.LockPerObject())
		assert.Panics(t, func() { _ = w.Update(t.Context(), explode) })
		for _, path := range []wip.Path{"/s", "/own", "/s", "/own"} {
			assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(op(path, "write")))
		}
	})
}
