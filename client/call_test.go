package client_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
)

func TestACallCarriesEveryPrecondition(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		w.declare(taskRef, two, returning("complete"))
		var n int
		require.NoError(t, observe(t, c, "/todos", 1).Children()[0].Call(t.Context(), "complete", `{"n":1}`, &n))
		assert.Equal(t, 7, n)
		assert.Equal(t, []wip.Call{{
			Path: "/todos/a", Validator: wip.Some(one),
			Interface: taskRef, ScopeRef: wip.Some("todos"), InterfaceValidator: wip.Some(two),
			Operation: "complete", Arguments: []byte(`{"n":1}`),
		}}, w.ran)
		assert.Equal(t, []string{"observe /todos", "fetch task", "call complete"}, w.asked())
	})
}

func TestACallNeverReachesAnotherObject(t *testing.T) {
	for name, swap := range map[string][2][2]string{
		"ref and validator": {{"x", one}, {"y", two}},
		"validator alone":   {{"", one}, {"", two}},
		"ref alone":         {{"x", ""}, {"y", ""}},
		"loses its ref":     {{"x", ""}, {"", ""}},
		"gains a validator": {{"", ""}, {"", one}},
	} {
		for _, cacheBytes := range []int{0, 1 << 20} {
			t.Run(fmt.Sprint(name, ", cache ", cacheBytes), func(t *testing.T) {
				bothWays(t, func(t *testing.T, w *world, c *client.Client) {
					w.put("/todos/current", swap[0][0], swap[0][1], taskRef)
					seen := observe(t, c, "/todos/current", 0)
					w.put("/todos/current", swap[1][0], swap[1][1], taskRef)
					anothersView := observe(t, c, "/todos/current", 0)
					for range 2 {
						requireCode(t, wip.CodeValidatorMismatch, complete(t, seen))
					}
					assert.Empty(t, w.ran)
					assert.True(t, seen.Stale())
					assert.NoError(t, complete(t, anothersView))
				}, client.CacheBytes(cacheBytes))
			})
		}
	}
}

func TestAnObjectWithoutARefIsNotMistakenForItsLikeInANewScope(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		w.put("/todos/a", "", one, taskRef)
		task := observe(t, c, "/todos/a", 0)
		_, err := task.Interface(t.Context(), taskRef)
		require.NoError(t, err)
		w.put("/todos", "other", one)
		observe(t, c, "/todos", 0)
		requireCode(t, wip.CodeInterfaceMismatch, complete(t, task))
		requireCode(t, wip.CodeValidatorMismatch, complete(t, task))
		assert.Empty(t, w.ran)
		assert.NoError(t, complete(t, observe(t, c, "/todos/a", 0)))
	})
}

func TestAfterAnAnswerWithoutAValidatorOnlyAnUnchangedObjectGoesOn(t *testing.T) {
	const at = "/todos/current"
	for name, row := range map[string]struct {
		ref, validator string
		effect         func(*world)
		next           wip.Code
	}{
		"unchanged":             {"", one, func(*world) {}, ""},
		"renamed":               {"x", one, func(w *world) { w.put(at, "x", two, taskRef); w.describe(at, "new") }, wip.CodeValidatorMismatch},
		"renamed, no validator": {"x", "", func(w *world) { w.describe(at, "new") }, wip.CodeValidatorMismatch},
		"no ref, no validator":  {"", "", func(*world) {}, ""},
		"replaced":              {"x", one, func(w *world) { w.put(at, "y", two, taskRef) }, wip.CodeValidatorMismatch},
		"changed, no ref":       {"", one, func(w *world) { w.put(at, "", two, taskRef) }, wip.CodeValidatorMismatch},
		"removed":               {"x", one, func(w *world) { delete(w.objects, at) }, wip.CodeNotFound},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, w *world, c *client.Client) {
				w.put(at, row.ref, row.validator, taskRef)
				w.run = func(wip.Call) (wip.Result, error) {
					row.effect(w)
					return wip.Result{Value: []byte("7")}, nil
				}
				task := observe(t, c, at, 0)
				require.NoError(t, complete(t, task))
				assert.Equal(t, row.next != "", task.Stale())
				if row.next != "" {
					requireCode(t, row.next, complete(t, task))
					assert.Len(t, w.ran, 1)
					return
				}
				assert.Equal(t, w.objects[at], task.Seen())
				require.NoError(t, complete(t, task))

				w.put(at, row.ref, three, taskRef)
				requireCode(t, wip.CodeValidatorMismatch, complete(t, task))
			})
		})
	}
}

func TestAnObjectWithoutARefThatWasFoundGoneIsNotMistakenForItsLike(t *testing.T) {
	const at = "/todos/current"
	for _, validator := range []string{one, ""} {
		for name, effect := range map[string]func(*world){
			"removed":  func(w *world) { delete(w.objects, at) },
			"replaced": func(w *world) { w.put(at, "", two, taskRef) },
		} {
			for _, byItsOwnCall := range []bool{true, false} {
				t.Run(fmt.Sprint(name, ", ", validator, ", ", byItsOwnCall), func(t *testing.T) {
					w := newWorld()
					w.put(at, "", validator, taskRef)
					task := observe(t, client.New(w), at, 0)
					if byItsOwnCall {
						w.run = func(wip.Call) (wip.Result, error) {
							effect(w)
							return wip.Result{Value: []byte("7")}, nil
						}
						require.NoError(t, complete(t, task))
					} else {
						effect(w)
						require.Error(t, complete(t, task))
						require.Error(t, complete(t, task))
					}
					w.ran = nil
					w.put(at, "", validator, taskRef)
					requireCode(t, wip.CodeValidatorMismatch, complete(t, task))
					assert.Empty(t, w.ran)
				})
			}
		}
	}
}

func TestAStaleObjectGoesOnIfItIsFoundUnchanged(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		task := observe(t, c, "/todos/a", 0)
		w.fail(wip.CodeOperationOutcomeUnknown)
		require.ErrorIs(t, complete(t, task), client.ErrOutcomeUnknown)
		w.run = nil
		w.asked()
		require.NoError(t, complete(t, task))
		assert.Equal(t, []string{"observe /todos/a", "call complete"}, w.asked())
		assert.False(t, task.Stale())
	})
}

func TestOnlyTheHostJudgesAValidatorThatACallGave(t *testing.T) {
	w := newWorld()
	task := observe(t, client.New(respelling{w}), "/todos/a", 0)
	w.run = func(wip.Call) (wip.Result, error) {
		w.put("/todos/a", "a", two, taskRef)
		return wip.Result{Value: []byte("7"), Validator: wip.Some(three)}, nil
	}
	require.NoError(t, complete(t, task))
	w.fail(wip.CodeOperationOutcomeUnknown) // so the next call observes first, and sees another spelling
	require.ErrorIs(t, complete(t, task), client.ErrOutcomeUnknown)
	w.run = nil
	require.NoError(t, complete(t, task))

	w.put("/todos/a", "a", one, taskRef)
	for range 2 {
		requireCode(t, wip.CodeValidatorMismatch, complete(t, task))
	}
}

// respelling is a Host whose calls take three as another spelling of two.
type respelling struct{ *world }

func (h respelling) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	if call.Validator.Value == three {
		call.Validator.Value = two
	}
	return h.world.CallOperation(ctx, call)
}

func TestConcurrentCallsOnOneObjectDoNotRefuseEachOther(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		w.run = func(call wip.Call) (wip.Result, error) {
			next := base64.StdEncoding.EncodeToString(fmt.Append(nil, len(w.ran)))
			w.put(call.Path, "b", next, taskRef)
			return wip.Result{Value: []byte("7"), Validator: wip.Some(next)}, nil
		}
		task := observe(t, c, "/todos/b", 0)
		var all sync.WaitGroup
		for range 20 {
			all.Go(func() { assert.NoError(t, complete(t, task)) })
			all.Go(func() {
				_, err := c.Observe(t.Context(), "/", 9)
				assert.NoError(t, err)
			})
		}
		all.Wait()
		assert.Len(t, w.ran, 20)
	})
}

func TestWaitingForATurnEndsWithTheContext(t *testing.T) {
	w := newWorld()
	task := observe(t, client.New(w), "/todos/a", 0)
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	var second error
	w.run = func(wip.Call) (wip.Result, error) {
		second = task.Call(ended, "complete", nil, nil)
		return wip.Result{Value: []byte("7")}, nil
	}
	require.NoError(t, complete(t, task))
	require.ErrorIs(t, second, context.Canceled)
	assert.NotErrorIs(t, second, client.ErrOutcomeUnknown)
}

func TestAnOperationWhoseSignatureChangedRefusesOneCall(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		task := observe(t, c, "/todos/a", 0)
		_, err := task.Resolve(t.Context(), "complete")
		require.NoError(t, err)
		changed := returning("complete")
		changed.Operations[0].Parameters = nil
		w.declare(taskRef, two, changed)
		_, err = c.FetchInterface(t.Context(), taskRef)
		require.NoError(t, err)
		requireCode(t, wip.CodeInterfaceValidatorMismatch, complete(t, task))
		assert.NoError(t, complete(t, task))
	})
}

func TestACachedDescriptorDoesNotHideANewOperation(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		task := observe(t, c, "/todos/a", 0)
		require.NoError(t, complete(t, task))
		w.declare(taskRef, two, returning("complete", "reopen"))
		assert.NoError(t, task.Call(t.Context(), "reopen", nil, nil))
	})
}

func TestACachedObjectDoesNotHideANewInterfaceTwice(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		count := func() error {
			object, err := c.Lookup(t.Context(), "/todos/b")
			require.NoError(t, err)
			return object.Call(t.Context(), "count", nil, nil)
		}
		useAll(t, c)
		w.put("/todos/b", "b", two, taskRef, listRef)
		requireCode(t, wip.CodeOperationNotFound, count())
		assert.NoError(t, count())
	})
}

func TestAnOperationIsFoundByNameWhereThatIsUnambiguous(t *testing.T) {
	w := newWorld()
	otherTask := wip.Reference{Scope: "/", Name: "task"}
	w.declare(otherTask, one, returning("complete"))
	w.put("/todos/a", "a", one, listRef, taskRef, otherTask)
	task := observe(t, client.New(w), "/todos/a", 0)

	var ambiguous *client.AmbiguousError
	require.ErrorAs(t, complete(t, task), &ambiguous)
	assert.EqualError(t, ambiguous, `"complete" is ambiguous; choose one of the Interfaces /todos::task, /::task`)
	assert.ErrorContains(t, task.Call(t.Context(), "cuont", nil, nil), `operation_not_found: "/todos/a" has no operation "cuont"; it has: "count"`)
	requireCode(t, wip.CodeInterfaceMismatch, task.Call(t.Context(), "count", nil, nil, client.Via(wip.Reference{Scope: "/", Name: "list"})))
	require.Empty(t, w.ran)

	require.NoError(t, task.Call(t.Context(), "count", nil, nil))
	require.NoError(t, task.Call(t.Context(), "complete", nil, nil, client.Via(otherTask)))
	assert.Equal(t, listRef, w.ran[0].Interface)
	assert.Equal(t, otherTask, w.ran[1].Interface)

	for text, want := range map[string]wip.Reference{"list": listRef, "/::task": otherTask, `"/todos::task"`: taskRef} {
		got, err := task.Reference(text)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	_, err := task.Reference("task")
	require.ErrorAs(t, err, &ambiguous)
	_, err = task.Reference("tsak")
	requireCode(t, wip.CodeInterfaceMismatch, err)
}

func TestChildrenPastTheDepthAreNotEmpty(t *testing.T) {
	bothWays(t, func(t *testing.T, _ *world, c *client.Client) {
		tasks := observe(t, c, "/todos", 2).Children()
		assert.Equal(t, []*client.Object{}, tasks[0].Children())
		leaf := tasks[1].Children()[0]
		assert.Equal(t, wip.Path("/todos/b/a"), leaf.Path())
		assert.Nil(t, leaf.Children())
	})
}

func TestWhatIsNoPathIsNotSent(t *testing.T) {
	bothWays(t, func(t *testing.T, w *world, c *client.Client) {
		useAll(t, c)
		w.asked()
		for _, at := range []wip.Path{"", "todos", "/todos/", "//todos", "/todos/\xff"} {
			_, err := c.Lookup(t.Context(), at)
			requireCode(t, wip.CodeInvalidRequest, err)
		}
		assert.Empty(t, w.asked())
	})
}
