package tree_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

func TestPlainParentsComeAndGoWithTheirMounts(t *testing.T) {
	w := newWorld(t)
	assert.Empty(t, w.children("/"))
	z, a := w.Mount("/p/q/z", &tally{}), w.Mount("/p/q/a", &tally{})
	assert.Equal(t, []string{"z", "a"}, w.children("/p/q"), "in the order of mounting")
	assert.Equal(t, wip.Object{Name: "q"}, w.object("/p/q"))

	over := w.Mount("/p/q", &rack{})
	assert.Equal(t, []string{"field", "z", "a"}, w.children("/p/q"))
	over.Remove()
	z.Remove()
	assert.Equal(t, []string{"a"}, w.children("/p/q"))
	a.Remove()
	a.Remove()
	assert.Equal(t, wip.CodeNotFound, w.observeCode("/p"))
	assert.ErrorContains(t, a.Replace(&tally{}), "mount the value anew")
}

func TestAMountNeverLiesUnderAnotherValuesChildren(t *testing.T) {
	for path, allowed := range map[string]bool{
		"/r/extra": true, "/r/pointer": false, "/r/pointer/x": false, "/r/item/x": false,
	} {
		for _, order := range [][2]string{{"/r", path}, {path, "/r"}} {
			w := newWorld(t)
			require.NoError(t, w.Mount(order[0], &rack{}).Err())
			if err := w.Mount(order[1], &rack{}).Err(); allowed {
				assert.NoError(t, err, order)
			} else {
				assert.ErrorContains(t, err, "among the children", order)
			}
		}
	}
}

func TestAMountTakesTheNameOfAnItem(t *testing.T) {
	w := newWorld(t)
	w.Mount("/", &rack{Items: map[string]*tally{"x": {n: 1}}}, w.tallies())
	mount := w.Mount("/x", &tally{n: 2}, w.counter)
	assert.Equal(t, []string{"field", "x"}, w.children("/"))
	assert.Equal(t, "2", string(w.call(op("/x", "value")).Value))
	mount.Remove()
	assert.Equal(t, "1", string(w.call(op("/x", "value")).Value))
}

func TestAMountThatComesDuringAListingRepeatsNoName(t *testing.T) {
	w := newWorld(t)
	kid := &describing{func() { w.Mount("/f/x", &tally{}) }}
	w.Mount("/f", listing{finding(func(string) any { return kid }), func() ([]tree.Child, error) {
		return []tree.Child{{Name: "x", Value: kid}}, nil
	}})
	assert.Equal(t, []string{"x"}, w.children("/f"))
}

type describing struct{ then func() }

func (d *describing) WIPDescription(context.Context) (string, error) { d.then(); return "", nil }

type (
	wrongSignature struct{}
	misspelt       struct{}
	onlyLists      struct{}
	miscased       struct{}
)

func (wrongSignature) WIPChild(string) any                          { return nil }
func (misspelt) WIPVerison(context.Context) (string, error)         { return "", nil }
func (miscased) WipVersion(context.Context) (string, error)         { return "", nil }
func (onlyLists) WIPChildren(context.Context) ([]tree.Child, error) { return nil, nil }

func TestAMountsMistakeSaysHowToMendItAndChangesNothing(t *testing.T) {
	w := newWorld(t)
	w.Mount("/taken", &tally{})
	scoped, ended := w.Register("/taken", "scoped", (*counter)(nil)), w.Register("/", "ended", (*counter)(nil))
	ended.Remove()
	before := w.observe("/", 3)
	for _, c := range []struct {
		path   string
		value  any
		option tree.Option
		want   string
	}{
		{"new", &tally{}, w.counter, `must start with "/"`},
		{"/new/", &tally{}, w.counter, "is not a path"},
		{"/taken", &tally{}, w.counter, "use that mount's Replace"},
		{"/a/new", nil, w.counter, "the value is nil"},
		{"/a/new", (*tally)(nil), w.counter, "the value is nil"},
		{"/a/new", &tally{}, nil, "is nil or empty"},
		{"/a/new", &tally{}, new(tree.Guard), "is nil or empty"},
		{"/a/new", &tally{}, tree.Transact(nil), "got no function"},
		{"/a/new", &tally{}, tree.Transact(new(memoryStore).transact, tree.MaxTransactions(0)), "at least 1"},
		{"/a/new", &tally{}, tree.SQL(nil), "database is nil"},
		{"/a/new", tally{}, w.counter, "pointer"},
		{"/a/new", &tally{}, w.runner, "Read"},
		{"/a/new", &tally{}, scoped, "neither /a/new nor above it"},
		{"/a/new", &rack{}, tree.For[*tally](scoped), "holds no Object of this mount"},
		{"/a/new", &tally{}, ended, "register it again"},
		{"/a/new", &tally{}, newWorld(t).counter, "another Host"},
		{"/a/new", &struct{ Kid *tally }{}, w.tallies(), "applies to nothing"},
		{"/a/new", &rack{}, tree.NoGuard(), "no field is read"},
		{"/a/new", &struct {
			Kids map[string]tally `wip:"children"`
		}{}, w.tallies(), "map[string]*tally"},
		{"/a/new", wrongSignature{}, tree.NoGuard(), "make it WIPChild(context.Context, string) (any, error)"},
		{"/a/new", misspelt{}, tree.NoGuard(), "WIPVersion"},
		{"/a/new", miscased{}, tree.NoGuard(), "spell it WIPVersion"},
		{"/a/new", &record{}, tree.NoGuard(), "no validator would cover it"},
		{"/a/new", &rack{}, w.runner, "pass it as tree.For[T]"},
		{"/a/new", onlyLists{}, tree.NoGuard(), "add WIPChild"},
		{"/a/new", record{}, tree.NoGuard(), "publish a pointer"},
	} {
		assert.ErrorContains(t, w.Mount(c.path, c.value, c.option).Err(), c.want)
		assert.Equal(t, before, w.observe("/", 3), c.want)
	}
}

func TestAFailedReplaceKeepsTheOldValue(t *testing.T) {
	w := newWorld(t)
	mount := w.Mount("/c", &tally{}, w.Register("/c", "own", (*counter)(nil)))
	before := w.object("/c")
	require.Error(t, mount.Replace(&script{}, w.counter))
	assert.Equal(t, before, w.object("/c"))
}

type unpublishable struct{}

func (*unpublishable) Listen(chan int) {}

func TestAFailedExposeLeavesItsScopeAsItWas(t *testing.T) {
	w := newWorld(t)
	w.Mount("/p/c", &tally{}, w.Register("/p", "own", (*counter)(nil)))
	before := w.observe("/", 2)
	require.Error(t, w.Expose("/p", &unpublishable{}).Err())
	require.Error(t, w.Expose("/p/c", &Till{}).Err())
	assert.Equal(t, before, w.observe("/", 2))
	_, code := w.fetch("/p/c", "till")
	assert.Equal(t, wip.CodeInterfaceNotFound, code)
}

func TestAMethodMayChangeTheTreeAndTheRegistry(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(t)
		var own *tree.Mount
		own = w.Mount("/once", scripted(func(context.Context) error {
			own.Remove()
			w.runner.Remove()
			return w.Mount("/made", &tally{}, w.Register("/made", "fresh", (*counter)(nil))).Err()
		}), w.runner)
		assert.Equal(t, success, w.try(op("/once", "write")))
		assert.Equal(t, []string{"made"}, w.children("/"))
		assert.Equal(t, success, w.try(via("/made", "fresh", op("/made", "add"))))
	})
}

func TestAVisitFinishesOnWhatItFoundOnceItHadItsGuard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g, newcomer := newWorld(t), newGate(), &tally{}
		running, waitedFor := w.Mount("/running", scripted(g.pass), w.runner), w.Mount("/c", &tally{}, w.counter)
		gone := w.Mount("/gone", &tally{}, w.counter)
		stale := given(w.object("/c").Validator, op("/c", "add"))
		first := w.start(op("/running", "write"))
		<-g.entered
		conditional, plain, late := w.start(stale), w.start(op("/c", "add")), w.start(op("/gone", "add"))
		synctest.Wait()

		running.Remove()
		gone.Remove()
		require.NoError(t, waitedFor.Replace(newcomer, w.counter))
		g.open()
		assert.Equal(t, []wip.Code{success, wip.CodeValidatorMismatch, success, wip.CodeNotFound}, []wip.Code{<-first, <-conditional, <-plain, <-late})
		assert.Equal(t, 1, newcomer.n)
	})
}

func TestTheTreeChangesWhileItIsObservedAndCalled(t *testing.T) {
	w := newWorld(t)
	view := w.view()
	var workers sync.WaitGroup
	for i := range 4 {
		path := fmt.Sprintf("/shared/%d/c", i)
		workers.Go(func() {
			for range 100 {
				mount := w.Mount(path, &tally{}, w.counter)
				assert.NoError(t, mount.Replace(&tally{}, w.counter, tree.LockPerObject()))
				assert.Equal(t, success, w.try(op(wip.Path(path), "add")))
				mount.Remove()
			}
		})
		workers.Go(func() {
			for range 100 {
				_, err := view.Observe(t.Context(), "/", 3)
				assert.NoError(t, err)
				assert.Contains(t, []wip.Code{success, wip.CodeNotFound}, w.try(op(wip.Path(path), "add")))
			}
		})
	}
	workers.Wait()
	assert.Empty(t, w.children("/"))
}
