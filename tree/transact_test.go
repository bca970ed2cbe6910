package tree_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// An sqlState is an error as pgx gives it.
type sqlState string

func (s sqlState) Error() string    { return "SQLSTATE " + string(s) }
func (s sqlState) SQLState() string { return string(s) }

// failingOnce returns a function that fails the first time only.
func failingOnce[T any](err error) func(T) error {
	return func(T) error {
		defer func() { err = nil }()
		return err
	}
}

func TestWhatTheMethodAndTheStoreDoDecidesATransactionsOutcome(t *testing.T) {
	errBusy, errLocked := errors.New("busy"), errors.New("locked")
	once, twice := []string{"rollback"}, []string{"rollback", "commit"}
	for name, c := range map[string]struct {
		operation      string
		method, commit error // each fails the first time only
		want           wip.Code
		ended          []string
	}{
		"a write":                        {"write", nil, nil, success, []string{"commit"}},
		"a read":                         {"read", nil, nil, success, []string{"commit"}},
		"an error":                       {"write", assert.AnError, nil, wip.CodeInternal, once},
		"a refusal":                      {"write", wip.PermissionDenied("no"), nil, wip.CodePermissionDenied, once},
		"a domain failure":               {"write", errDeclined, nil, success, once},
		"a conflict in the method":       {"write", fmt.Errorf("updating: %w", sqlState("40P01")), nil, success, twice},
		"a conflict at the commit":       {"write", nil, sqlState("40001"), success, twice},
		"a conflict at a read's commit":  {"read", nil, sqlState("40001"), success, twice},
		"the first of two own conflicts": {"write", errBusy, nil, success, twice},
		"the second":                     {"write", nil, errLocked, success, twice},
		"a lost commit":                  {"write", nil, assert.AnError, wip.CodeOperationOutcomeUnknown, once},
		"a read's lost commit":           {"read", nil, assert.AnError, wip.CodeInternal, once},
		"a deferred constraint":          {"write", nil, sqlState("23503"), wip.CodeInternal, once},
		"a commit that says NoEffect":    {"write", nil, wip.NoEffect(assert.AnError), wip.CodeInternal, once},
	} {
		t.Run(name, func(t *testing.T) {
			w, store, method := newWorld(t), new(memoryStore), failingOnce[context.Context](c.method)
			w.Mount("/a", scripted(func(ctx context.Context) error {
				assert.Equal(t, c.operation == "write", ctx.Value(inTransaction{}), "the method has the store's context")
				return method(ctx)
			}), w.runner, tree.Transact(store.transact,
				tree.Conflicts(func(err error) bool { return errors.Is(err, errBusy) }),
				tree.Conflicts(func(err error) bool { return errors.Is(err, errLocked) })))
			before := w.object("/a").Validator
			store.ended, store.commit = nil, failingOnce[bool](c.commit)

			assert.Equal(t, c.want, w.try(given(before, op("/a", c.operation))))
			assert.Equal(t, c.ended, store.ended)
			mayHaveWritten := c.operation == "write" && (c.ended[len(c.ended)-1] == "commit" || c.want == wip.CodeOperationOutcomeUnknown)
			assert.Equal(t, mayHaveWritten, before != w.object("/a").Validator)
		})
	}
}

func TestAStoreThatBreaksItsContractPromisesNothing(t *testing.T) {
	w := newWorld(t)
	failing := scripted(func(context.Context) error { return assert.AnError })
	w.Mount("/ignores", failing, w.runner, tree.Transact(func(ctx context.Context, _ bool, visit func(context.Context) error) error {
		_ = visit(ctx)
		return nil
	}))
	w.Mount("/skips", failing, w.runner, tree.Transact(func(context.Context, bool, func(context.Context) error) error { return nil }))
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, w.try(op("/ignores", "write")))
	assert.Equal(t, wip.CodeInternal, w.try(op("/skips", "write")))
}

func TestAStoreMayRunAVisitAgainByItself(t *testing.T) {
	w := newWorld(t)
	w.Mount("/a", scripted(doNothing), w.runner, tree.Transact(func(ctx context.Context, _ bool, visit func(context.Context) error) error {
		_ = visit(ctx) // rolled back
		return visit(ctx)
	}))
	result := w.call(given(w.object("/a").Validator, op("/a", "write")))
	assert.JSONEq(t, `{"$case":"ok"}`, string(result.Value))
	assert.Equal(t, w.object("/a").Validator, result.Validator)
}

func TestVisitsQueueSoThatWritesToOneRowStarveNothingElse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g := newWorld(t), newGate()
		w.Mount("/rows", finding(func(string) any { return &script{read: doNothing, write: g.pass} }),
			tree.For[*script](w.runner), tree.Transact(new(memoryStore).transact, tree.MaxTransactions(8)))
		var calls []<-chan wip.Code
		for range 20 {
			calls = append(calls, w.start(op("/rows/hot", "write")))
		}
		synctest.Wait()
		assert.Len(t, g.entered, 2, "a quarter of the places")
		for i := range 20 {
			calls = append(calls, w.start(op(wip.Path("/rows").Child(strconv.Itoa(i)), "write")))
		}
		synctest.Wait()
		assert.Len(t, g.entered, 6, "three quarters")
		assert.Equal(t, success, w.try(op("/rows/hot", "read")))
		g.open()
		for _, call := range calls {
			assert.Equal(t, success, <-call)
		}
	})
}

func TestSkipReloadSparesTheLookupAfterAWrite(t *testing.T) {
	type stored struct{ id, version int }
	for _, skip := range []bool{false, true} {
		w, table, lookups := newWorld(t), stored{id: 1}, 0
		w.Mount("/rows", &tally{}, tree.Transact(new(memoryStore).transact), tree.For[*script](w.runner), tree.Rows(nil,
			func(context.Context, *tally, int) (*stored, error) { lookups++; return new(table), nil },
			func(r *stored) (*script, tree.Row[int]) {
				return scripted(func(ctx context.Context) error {
					table.version++
					r.version = table.version
					if skip {
						tree.SkipReload(ctx)
					}
					return nil
				}), tree.Row[int]{Key: r.id, Identity: "1", Version: strconv.Itoa(r.version)}
			}))
		before := w.object("/rows/1").Validator
		lookups = 0
		after := w.call(given(before, op("/rows/1", "write"))).Validator
		assert.Equal(t, map[bool]int{false: 2, true: 1}[skip], lookups)
		assert.NotEqual(t, before, after)
		assert.Equal(t, w.object("/rows/1").Validator, after)
	}
}

func TestAMountInAStoreHasOneRefOnEveryReplicaUntilItIsReplaced(t *testing.T) {
	guard := tree.Transact(new(memoryStore).transact)
	first, second := newWorld(t), newWorld(t)
	first.Mount("/rows", &tally{}, guard)
	mount := second.Mount("/rows", &tally{}, guard)
	assert.Equal(t, first.object("/rows").Ref, second.object("/rows").Ref)
	assert.NoError(t, mount.Replace(&tally{}, guard))
	assert.NotEqual(t, first.object("/rows").Ref, second.object("/rows").Ref)
}
