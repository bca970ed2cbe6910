package tree_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

func TestAMethodsContextDerivesFromTheRequests(t *testing.T) {
	type key struct{}
	w := newWorld(t)
	w.caller = "ada"
	var kept context.Context
	w.Mount("/f", finding(func(string) any {
		return scripted(func(ctx context.Context) error {
			kept = ctx
			caller, _ := tree.Caller[string](ctx)
			_, isInt := tree.Caller[int](ctx)
			_, limited := ctx.Deadline()
			assert.Equal(t, []any{"ada", false, wip.Path("/f/x"), "traced", true}, []any{caller, isInt, tree.Path(ctx), ctx.Value(key{}), limited})
			assert.Nil(t, tree.Tx(ctx))
			return ctx.Err()
		})
	}), tree.For[*script](w.runner))
	_, err := w.view().CallOperation(context.WithValue(t.Context(), key{}, "traced"), op("/f/x", "write"))
	require.NoError(t, err)

	require.ErrorIs(t, kept.Err(), context.Canceled)
	_, err = tree.Resolve[*folder](kept, "/f")
	assert.ErrorContains(t, err, "still running")
	assert.Empty(t, tree.Path(t.Context()))
}

func TestANilPointerIsNoCaller(t *testing.T) {
	w := newWorld(t)
	w.caller = (*record)(nil)
	w.Mount("/c", &tally{}, w.counter)
	w.Use(middleware.ReadOnly(middleware.Unless(func(r *record) bool { return r.id == "admin" })))
	assert.Equal(t, wip.CodePermissionDenied, w.try(op("/c", "add")))
}

func TestACallerAndAPointerToItStandForEachOther(t *testing.T) {
	for _, caller := range []any{record{id: "admin"}, &record{id: "admin"}} {
		w := newWorld(t)
		w.caller = caller
		w.Mount("/c", &tally{}, w.counter)
		w.Use(middleware.ReadOnly(middleware.Unless(func(r *record) bool { return r.id == "admin" })),
			middleware.ReadOnly(middleware.Unless(func(r record) bool { return r.id == "admin" })))
		assert.Equal(t, success, w.try(op("/c", "add")), "%T", caller)
	}
}

// resolving returns a script that reports what it gets for *entry.
func resolving[T any](entry *wip.Path, got *T) *script {
	return scripted(func(ctx context.Context) (err error) {
		if *got, err = tree.Resolve[T](ctx, *entry); err != nil && !errors.Is(err, tree.ErrUnresolved) {
			panic(err)
		}
		return err
	})
}

func TestResolveGivesWhatTheCallerSeesUnderTheSameGuard(t *testing.T) {
	w, wanted := newWorld(t), &tally{}
	var entry wip.Path
	var got *tally
	w.Mount("/s", resolving(&entry, &got), w.runner)
	w.Mount("/r", &rack{Pointer: wanted, Items: map[string]*tally{"hidden": {n: -1}}})
	w.Mount("/private/c", &tally{})
	w.Mount("/other", &tally{}, tree.LockPerObject())
	w.Use(
		middleware.HideObjects(func(_ context.Context, c *tally) bool { return c.n < 0 }),
		middleware.HidePath(func(context.Context) bool { return true }, "/private"),
	)

	entry = "/r/pointer"
	w.call(op("/s", "write"))
	assert.Same(t, wanted, got)
	for _, entry = range []wip.Path{"/r/absent", "/r/hidden", "/private/c", "/other", "/r", "/", "r", ""} {
		_, err := w.view().CallOperation(t.Context(), op("/s", "write"))
		assert.EqualError(t, err, `invalid_arguments: the entry "`+string(entry)+`" is no Object that this operation can use`)
	}
}

func TestResolveGivesNothingThatAnotherObjectsLockProtects(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, g, guard := newWorld(t), newGate(), tree.LockPerObject()
		var entry wip.Path
		var got any
		w.Mount("/top", &rack{Pointer: &tally{}, Items: map[string]*tally{}}, guard)
		w.Mount("/top/s", resolving(&entry, &got), guard, w.runner)
		w.Mount("/values", listing{folder: finding(func(string) any { return tally{} })}, guard)
		w.Mount("/safe", &struct{ sync.Mutex }{}, guard)
		w.Mount("/busy", &parent{rack{Pointer: &tally{}}, script{write: g.pass}}, guard, w.runner)
		busy := w.start(op("/busy", "write"))
		<-g.entered

		for path, want := range map[wip.Path]wip.Code{
			"/top/s": success, "/values/x": success, "/safe": success,
			"/top": wip.CodeInvalidArguments, "/top/pointer": wip.CodeInvalidArguments,
			"/busy": wip.CodeInvalidArguments, "/busy/pointer": wip.CodeInvalidArguments,
		} {
			entry = path
			assert.Equal(t, want, w.try(op("/top/s", "write")), path)
		}
		g.open()
		assert.Equal(t, success, <-busy)
	})
}

type mover struct{}

func (mover) Bump(args struct{ Target *tally }) int { return args.Target.Add() }

func TestAConversionResolvesEntriesInTheSameVisit(t *testing.T) {
	w := newWorld(t)
	w.Mount("/c", &tally{n: 4}, w.counter)
	w.Mount("/m", mover{}, w.Register("/", "mover", mover{}, registry.Convert[*tally](nil, tree.Resolve[*tally])))
	before, bump := w.object("/c").Validator, via("/", "mover", op("/m", "bump"))

	bump.Arguments = []byte(`{"target":"/c"}`)
	assert.Equal(t, "5", string(w.call(bump).Value))
	assert.NotEqual(t, before, w.object("/c").Validator)
	bump.Arguments = []byte(`{"target":"/absent"}`)
	assert.Equal(t, wip.CodeInvalidArguments, w.try(bump))
}
