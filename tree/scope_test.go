package tree_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// bound returns a call with the Interface's scope_ref and validator as they are now.
func (w *world) bound(scope wip.Path, name string, call wip.Call) wip.Call {
	w.t.Helper()
	iface, code := w.fetch(scope, name)
	require.Equal(w.t, success, code)
	require.Equal(w.t, w.object(scope).Ref, iface.ScopeRef)
	call.Interface, call.ScopeRef, call.InterfaceValidator = iface.Reference, iface.ScopeRef, iface.Validator
	return call
}

func TestALiteralScopesInterfacesEndWithItsMount(t *testing.T) {
	for name, end := range map[string]func(*tree.Mount){
		"removed":  (*tree.Mount).Remove,
		"replaced": func(m *tree.Mount) { require.NoError(t, m.Replace(&tally{})) },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			scope := w.Mount("/s", &tally{}, w.counter)
			w.Mount("/s/c", &tally{}, w.Register("/s", "own", (*counter)(nil)), w.counter)
			add := w.bound("/s", "own", op("/s/c", "add"))
			w.call(op("/s", "add"))
			assert.Equal(t, success, w.try(add), "a change of state does not end a scope")

			end(scope)
			assert.Equal(t, []string{"counter"}, interfaceNames(w.object("/s/c")))
			assert.Equal(t, wip.CodeInterfaceMismatch, w.try(add))
			_, code := w.fetch("/s", "own")
			assert.Equal(t, wip.CodeInterfaceNotFound, code)
			assert.NoError(t, w.Register("/s", "own", (*runner)(nil)).Err(), "its name is free")
		})
	}
}

func TestAScopeRefTellsTheNewScopeObjectFromTheOld(t *testing.T) {
	w := newWorld(t)
	own := w.Register("/s", "own", (*counter)(nil))
	scope := w.Mount("/s", &tally{}, own)
	w.Mount("/s/c", &tally{}, own, tree.LockPerObject())
	old := w.bound("/s", "own", op("/s/c", "add"))
	require.NoError(t, scope.Replace(&tally{}, own))
	assert.Equal(t, wip.CodeInterfaceMismatch, w.try(old))
	assert.Equal(t, success, w.try(w.bound("/s", "own", old)))
	old.ScopeRef = wip.Optional{}
	assert.Equal(t, success, w.try(old), "leaving it out is no fault")
}

func TestMountingOverAPlainParentReplacesNothing(t *testing.T) {
	w := newWorld(t)
	w.Mount("/p/c", &tally{}, w.Register("/p", "own", (*counter)(nil)))
	add := w.bound("/p", "own", op("/p/c", "add"))
	assert.False(t, add.ScopeRef.Present)
	claimed := add
	claimed.ScopeRef = wip.Some("")
	assert.Equal(t, wip.CodeInterfaceMismatch, w.try(claimed), "a plain parent has no ref to match")
	w.Mount("/p", &record{id: "p"})
	assert.Equal(t, success, w.try(add))
	assert.Equal(t, success, w.try(w.bound("/p", "own", add)))
}

func TestAPlainParentsInterfacesEndWithItsLastMount(t *testing.T) {
	w := newWorld(t)
	own := w.Register("/p", "own", (*counter)(nil))
	mount := w.Mount("/p/c", &tally{}, own)
	w.view()
	mount.Remove()
	assert.ErrorContains(t, w.Mount("/p/c", &tally{}, own).Err(), "register it again")
}

func TestEachObjectThatMatchesAPatternIsAScope(t *testing.T) {
	type repos struct {
		All map[string]*rack `wip:"children"`
	}
	w, shared := newWorld(t), &tally{}
	all := &repos{map[string]*rack{"a": {Pointer: shared}, "b": {Pointer: shared}}}
	w.Mount("/repos", all, tree.For[*tally](w.Register("/repos/*", "issue", (*counter)(nil))))

	inA, inB := w.object("/repos/a/pointer"), w.object("/repos/b/pointer")
	assert.Equal(t, []wip.Reference{{Scope: "/repos/a", Name: "issue"}}, inA.Interfaces)
	assert.Equal(t, inA.Ref, inB.Ref)
	assert.NotEqual(t, inA.Validator, inB.Validator, "one ref and one validator mean one Interface list")
	for _, scope := range []wip.Path{"/repos", "/repos/c", "/repos/*", "/repos/a/pointer"} {
		_, code := w.fetch(scope, "issue")
		assert.Equal(t, wip.CodeInterfaceNotFound, code, scope)
	}
	assert.Equal(t, wip.CodeInterfaceMismatch, w.try(w.bound("/repos/b", "issue", op("/repos/a/pointer", "add"))))

	add := w.bound("/repos/a", "issue", op("/repos/a/pointer", "add"))
	assert.Equal(t, success, w.try(add))
	all.All["a"] = &rack{Pointer: shared}
	assert.Equal(t, wip.CodeInterfaceMismatch, w.try(add), "the scope Object was swapped")
}

func TestAnObjectIsItsOwnScopeOnlyForWhatItPublishes(t *testing.T) {
	w := newWorld(t)
	w.Mount("/r", &rack{Pointer: &tally{}}, tree.For[*tally](w.Register(registry.Self, "self", (*counter)(nil))))
	for _, path := range []wip.Path{"/r/pointer", "/r/field"} {
		assert.Equal(t, []wip.Reference{{Scope: path, Name: "self"}}, w.object(path).Interfaces)
		assert.Equal(t, success, w.try(w.bound(path, "self", op(path, "add"))))
	}
	_, code := w.fetch("/r", "self")
	assert.Equal(t, wip.CodeInterfaceNotFound, code)
	assert.Equal(t, wip.CodeInterfaceMismatch, w.try(via("/r", "self", op("/r/pointer", "add"))))
}

type reader interface{ Value() int }

func TestAMutableInterfaceNeedsItsCurrentValidator(t *testing.T) {
	w := newWorld(t)
	growing := w.Register("/", "growing", (*reader)(nil), registry.Mutable())
	w.Mount("/c", &tally{}, growing)
	object, old := w.object("/c"), w.bound("/", "growing", op("/c", "add"))
	assert.Equal(t, wip.CodeInterfaceValidatorRequired, w.try(via("/", "growing", op("/c", "value"))))
	assert.Equal(t, wip.CodeOperationNotFound, w.try(old))

	require.Error(t, growing.Replace((*runner)(nil)), "a mounted value does not implement it")
	require.NoError(t, growing.Replace((*counter)(nil)))
	assert.Equal(t, object, w.object("/c"), "the Object has not changed")
	assert.Equal(t, wip.CodeInterfaceValidatorMismatch, w.try(old))
	assert.Equal(t, success, w.try(w.bound("/", "growing", old)))
	assert.ErrorContains(t, w.counter.Replace((*reader)(nil)), "registry.Mutable()")
}

func TestARemovedInterfaceIsListedNowhere(t *testing.T) {
	w := newWorld(t)
	w.Mount("/c", &tally{}, w.counter)
	before := w.object("/c")
	w.counter.Remove()
	w.Register("/", "counter", (*counter)(nil))
	assert.Empty(t, w.object("/c").Interfaces, "its successor is not published until a mount names it")
	assert.Equal(t, wip.CodeValidatorMismatch, w.try(given(before.Validator, op("/c", "add"))))
	assert.Equal(t, wip.CodeInterfaceMismatch, w.try(op("/c", "add")))
}
