package client_test

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

// useAll looks up every Object and each of its Interfaces.
func useAll(t *testing.T, c *client.Client) {
	t.Helper()
	for _, at := range []wip.Path{"/", "/todos", "/todos/a", "/todos/b", "/todos/b/a"} {
		object, err := c.Lookup(t.Context(), at)
		require.NoError(t, err)
		for _, ref := range object.Seen().Interfaces {
			_, err := object.Interface(t.Context(), ref)
			require.NoError(t, err)
		}
	}
}

func TestCacheTable(t *testing.T) {
	callFails := func(code wip.Code) func(*testing.T, *world, *client.Client) {
		return func(t *testing.T, w *world, c *client.Client) {
			w.fail(code)
			requireCode(t, code, complete(t, observe(t, c, "/todos/a", 0)))
			assert.Len(t, w.ran, 1)
		}
	}
	noAnswer := func(result wip.Result, err error) func(*testing.T, *world, *client.Client) {
		return func(t *testing.T, w *world, c *client.Client) {
			w.run = func(wip.Call) (wip.Result, error) { return result, err }
			w.asked()
			require.ErrorIs(t, complete(t, observe(t, c, "/todos/a", 0)), client.ErrOutcomeUnknown)
			assert.Equal(t, []string{"observe /todos/a", "call complete"}, w.asked())
		}
	}
	everyPathOfA := []string{"observe /todos/a", "observe /todos/b/a"}
	subtree := []string{"observe /todos", "observe /todos/a", "observe /todos/b", "observe /todos/b/a"}
	for name, row := range map[string]struct {
		event func(*testing.T, *world, *client.Client)
		again []string // what the Client must ask for afterwards
	}{
		"observed again, unchanged": {func(t *testing.T, _ *world, c *client.Client) { observe(t, c, "/", 9) }, nil},
		"observe not_found": {func(t *testing.T, w *world, c *client.Client) {
			delete(w.objects, "/todos")
			_, err := c.Observe(t.Context(), "/todos", 0)
			requireCode(t, wip.CodeNotFound, err)
			w.put("/todos", "todos", one, listRef)
		}, append([]string{"fetch list", "fetch task"}, subtree...)},
		"a child is missing from a listing": {func(t *testing.T, w *world, c *client.Client) {
			w.unlisted["/todos"] = true
			observe(t, c, "/", 1)
		}, subtree},
		"a scope Object's ref changes": {func(t *testing.T, w *world, c *client.Client) {
			w.put("/todos", "other", one, listRef)
			observe(t, c, "/todos", 9)
		}, []string{"fetch list", "fetch task"}},
		"a scope Object's state changes": {func(t *testing.T, w *world, c *client.Client) {
			w.put("/todos", "todos", two, listRef)
			observe(t, c, "/todos", 0)
		}, nil},
		"a fetch shows another scope Object": {func(t *testing.T, w *world, c *client.Client) {
			w.put("/todos", "other", one, listRef)
			_, err := c.FetchInterface(t.Context(), taskRef)
			require.NoError(t, err)
		}, append([]string{"fetch list"}, subtree...)},
		"call not_found":               {callFails(wip.CodeNotFound), everyPathOfA},
		"validator_required":           {callFails(wip.CodeValidatorRequired), everyPathOfA},
		"validator_mismatch":           {callFails(wip.CodeValidatorMismatch), everyPathOfA},
		"interface_mismatch":           {callFails(wip.CodeInterfaceMismatch), append([]string{"fetch task"}, everyPathOfA...)},
		"interface_validator_required": {callFails(wip.CodeInterfaceValidatorRequired), []string{"fetch task"}},
		"interface_validator_mismatch": {func(t *testing.T, w *world, c *client.Client) {
			w.fail(wip.CodeInterfaceValidatorMismatch)
			requireCode(t, wip.CodeInterfaceValidatorMismatch, complete(t, observe(t, c, "/todos/a", 0)))
			assert.Len(t, w.ran, 20, "the retries are bounded")
		}, []string{"fetch task"}},
		"operation_outcome_unknown":  {callFails(wip.CodeOperationOutcomeUnknown), everyPathOfA},
		"a lost answer":              {noAnswer(wip.Result{}, io.ErrUnexpectedEOF), everyPathOfA},
		"a result of the wrong type": {noAnswer(wip.Result{Value: []byte(`"7"`)}, nil), everyPathOfA},
		"permission_denied":          {callFails(wip.CodePermissionDenied), nil},
		"a call gives a new validator": {func(t *testing.T, w *world, c *client.Client) {
			w.run = func(wip.Call) (wip.Result, error) {
				w.put("/todos/a", "a", two, taskRef)
				w.put("/todos/b/a", "a", two, taskRef)
				return wip.Result{Value: []byte("7"), Validator: wip.Some(two)}, nil
			}
			require.NoError(t, complete(t, observe(t, c, "/todos/a", 0)))
		}, everyPathOfA},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w *world, c *client.Client) {
				useAll(t, c)
				row.event(t, w, c)
				w.asked()
				useAll(t, c)
				assert.ElementsMatch(t, row.again, w.asked())
			})
		})
	}
}

func TestOneRefAndValidatorMeanOneObject(t *testing.T) {
	for name, change := range map[string]func(*world){
		"description": func(w *world) { w.describe("/todos/b", "new") },
		"Interfaces":  func(w *world) { w.put("/todos/b", "b", one, taskRef, listRef) },
		"name":        func(w *world) { w.put("/todos/b", "a", one, taskRef) },
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w *world, c *client.Client) {
				useAll(t, c)
				change(w)
				_, err := c.Observe(t.Context(), "/todos/b", 0)
				assert.Equal(t, "invalid_response", classOf(err))

				w.put("/todos/b", "b", two)
				mended, err := c.Lookup(t.Context(), "/todos/b")
				require.NoError(t, err)
				assert.Equal(t, w.objects["/todos/b"], mended.Seen())
			})
		})
	}
}

func TestADescriptorChangesOnlyWithItsValidator(t *testing.T) {
	for name, row := range map[string]struct {
		before, after, operation, scopeRef, want string
	}{
		"unchanged":                        {one, one, "complete", "todos", "success"},
		"changed with its validator":       {one, two, "reopen", "todos", "success"},
		"changed under the same validator": {one, one, "reopen", "todos", "invalid_response"},
		"changed with none":                {"", "", "reopen", "todos", "invalid_response"},
		"gains a validator":                {"", one, "complete", "todos", "invalid_response"},
		"changed in another scope Object":  {one, one, "reopen", "other", "success"},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w *world, c *client.Client) {
				w.declare(taskRef, row.before, returning("complete"))
				w.fail(wip.CodeInterfaceValidatorMismatch)
				require.Error(t, complete(t, observe(t, c, "/todos/a", 0)), "a stale Interface is still remembered")
				w.declare(taskRef, row.after, returning(row.operation))
				w.put("/todos", row.scopeRef, one)
				_, err := c.FetchInterface(t.Context(), taskRef)
				assert.Equal(t, row.want, classOf(err))
			})
		})
	}
}

// overtaken lets something happen while an observation is on its way back.
type overtaken struct {
	*world
	meanwhile func()
}

func (h *overtaken) Observe(ctx context.Context, at wip.Path, depth uint32) (wip.Observation, error) {
	o, err := h.world.Observe(ctx, at, depth)
	if meanwhile := h.meanwhile; meanwhile != nil {
		h.meanwhile = nil
		meanwhile()
	}
	return o, err
}

func TestALateAnswerDoesNotReplaceANewerOne(t *testing.T) {
	host := &overtaken{world: newWorld()}
	c := client.New(host)
	host.meanwhile = func() {
		host.put("/todos/a", "a", two, taskRef)
		observe(t, c, "/todos/a", 0)
	}
	assert.Equal(t, one, observe(t, c, "/todos/a", 0).Seen().Validator.Value)
	cached, err := c.Lookup(t.Context(), "/todos/a")
	require.NoError(t, err)
	assert.Equal(t, two, cached.Seen().Validator.Value)
}

// endless has an Object and an Interface of every name.
type endless struct{ wip.Host }

func (endless) Observe(_ context.Context, at wip.Path, _ uint32) (wip.Observation, error) {
	return wip.Observation{Object: wip.Object{
		Name: at.Name(), Ref: wip.Some(string(at)), Validator: wip.Some(one), Description: wip.Some(strings.Repeat("x", 100)),
	}}, nil
}

func (endless) FetchInterface(_ context.Context, ref wip.Reference) (wip.Interface, error) {
	return wip.Interface{Reference: ref, Descriptor: returning("a", "b", "c")}, nil
}

func TestTheCacheStaysWithinItsBound(t *testing.T) {
	heap := func() int {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int(stats.HeapAlloc)
	}
	const bound = 1 << 20
	for _, withInterfaces := range []bool{false, true} {
		c, before := client.New(endless{}, client.CacheBytes(bound)), heap()
		for i := range 20_000 {
			at := wip.Path(fmt.Sprintf("/%d/%d", i/50, i))
			observe(t, c, at, 0)
			if withInterfaces {
				_, err := c.FetchInterface(t.Context(), wip.Reference{Scope: at, Name: "n"})
				require.NoError(t, err)
			}
		}
		assert.InDelta(t, bound, heap()-before, bound/2)
		runtime.KeepAlive(c)
	}
}

func TestWhatIsInUseOutlastsWhatIsNot(t *testing.T) {
	w := newWorld()
	c := client.New(w, client.CacheBytes(16<<10))
	for i := range 200 {
		at := wip.Root.Child(fmt.Sprint(i))
		w.put(at, string(at), one)
		observe(t, c, at, 0)
		useAll(t, c)
	}
	assert.Len(t, w.asked(), 200+5+2, "five Objects and two Interfaces were asked for once")
	_, err := c.Lookup(t.Context(), "/0")
	require.NoError(t, err)
	assert.Equal(t, []string{"observe /0"}, w.asked())
}

func TestAHugeListingLeavesWhatIsInUseAndStillUpdatesIt(t *testing.T) {
	w := newWorld()
	c := client.New(w, client.CacheBytes(100_000))
	for _, at := range []wip.Path{"/todos/b/a", "/todos/a", "/todos/b"} {
		observe(t, c, at, 0)
	}
	for i := range 1000 {
		w.put(wip.Path(fmt.Sprint("/todos/", i)), fmt.Sprint(i), one)
	}
	w.put("/todos/b", "b", two, taskRef)
	w.unlisted["/todos/a"] = true
	require.Len(t, observe(t, c, "/todos", 1).Children(), 1001)
	w.asked()
	for _, at := range []wip.Path{"/todos/b/a", "/todos/a", "/todos/b"} {
		object, err := c.Lookup(t.Context(), at)
		require.NoError(t, err)
		assert.Equal(t, w.objects[at], object.Seen())
	}
	assert.Equal(t, []string{"observe /todos/a"}, w.asked())
}
