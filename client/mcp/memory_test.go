package mcp_test

import (
	"context"
	"fmt"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

const (
	changed      = "has changed since you looked at it. Nothing ran."
	inspectFirst = `{"path":"/todos/1"}`
	completeOne  = `{"path":"/todos/1","operation":"complete"}`
	renameFirst  = `{"path":"/todos/1","operation":"rename","arguments":{"title":"mine"}}`
)

func TestAChangedObjectIsRefusedUntilItIsInspectedAgain(t *testing.T) {
	w := newWorld(t, "milk")
	m, first := w.model(t), w.todos.all[0]
	m.ok("inspect", inspectFirst)
	w.change(t, func() { first.title = "oat milk" })
	assert.Contains(t, m.fails("invoke", completeOne), changed)

	assert.Contains(t, m.ok("tree", inspectFirst), "oat milk")
	m.ok("inspect", `{"path":"/todos"}`)
	assert.Contains(t, m.fails("invoke", completeOne), changed)
	w.change(t, func() { first.title = "milk"; assert.False(t, first.done) })
	assert.Contains(t, m.fails("invoke", completeOne), changed)

	m.ok("inspect", inspectFirst)
	m.ok("invoke", completeOne)
}

func TestAChangeAtTheLastMoment(t *testing.T) {
	for _, inspected := range []bool{true, false} {
		w := newWorld(t, "milk")
		m := w.model(t)
		w.remote.call = func(ctx context.Context, call wip.Call) (wip.Result, error) {
			w.change(t, func() { w.todos.all[0].title = "oat milk" })
			return w.remote.Host.CallOperation(ctx, call)
		}
		if inspected {
			m.ok("inspect", inspectFirst)
		}
		text, failed := m.use("invoke", completeOne)
		assert.Equal(t, inspected, failed, text)
		w.change(t, func() { assert.Equal(t, !inspected, w.todos.all[0].done) })
	}
}

func TestNeitherATreeNorAWriteIsASight(t *testing.T) {
	w := newWorld(t, "milk")
	m := w.model(t)
	m.ok("tree", inspectFirst)
	m.ok("invoke", renameFirst)
	w.change(t, func() { w.todos.all[0].title = "oat milk" })
	m.ok("invoke", completeOne)
}

func TestTheModelsOwnCallsNeedNoInspecting(t *testing.T) {
	w := newWorld(t, "milk")
	m := w.model(t)
	m.ok("inspect", inspectFirst)
	m.ok("invoke", renameFirst) // changes the description, so its validator has the spelling that only calls show
	m.ok("invoke", completeOne)
	assert.Contains(t, m.fails("invoke", completeOne), "already_done")
	m.ok("invoke", renameFirst)

	w.change(t, func() { w.todos.all[0].done = false })
	assert.Contains(t, m.fails("invoke", completeOne), changed)
}

func TestParallelCallsDoNotRefuseEachOther(t *testing.T) {
	m := newWorld(t).model(t)
	m.ok("inspect", `{"path":"/todos"}`)
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() {
			text, failed := m.use("invoke", `{"path":"/todos","operation":"add","arguments":{"title":""}}`)
			assert.False(t, failed, text)
		})
	}
	calls.Wait()
	assert.Equal(t, data(`["","","","","","","",""]`), m.ok("invoke", `{"path":"/todos","operation":"list"}`))
}

func TestOneObjectAtTwoPathsFollowsTheModelsCall(t *testing.T) {
	w, shared := newWorld(t), new(todos)
	w.Mount("/a/list", shared, w.listIface)
	w.Mount("/b/list", shared, w.listIface)
	m := w.model(t)
	m.ok("inspect", `{"path":"/a/list"}`)
	m.ok("inspect", `{"path":"/b/list"}`)
	m.ok("invoke", `{"path":"/a/list","operation":"add","arguments":{"title":"x"}}`)
	assert.Equal(t, data(`["x"]`), m.ok("invoke", `{"path":"/b/list","operation":"list"}`))
}

func TestASideEffectOnAnotherObjectIsAChange(t *testing.T) {
	m := newWorld(t, "milk").model(t)
	m.ok("inspect", inspectFirst)
	m.ok("invoke", `{"path":"/todos/current","operation":"rename","arguments":{"title":"oat milk"}}`)
	assert.Contains(t, m.fails("invoke", completeOne), changed, "nothing shows whose doing it was")
}

func TestAnAliasThatMovedOnMustBeInspectedAgain(t *testing.T) {
	const complete = `{"path":"/todos/current","operation":"complete"}`
	m := newWorld(t, "same", "same").model(t)
	m.ok("inspect", `{"path":"/todos/current"}`)
	assert.Contains(t, m.ok("invoke", complete), "may be another Object")
	assert.Contains(t, m.fails("invoke", complete), changed)
	assert.Equal(t, data(`["same"]`), m.ok("invoke", `{"path":"/todos","operation":"list","arguments":{"done":false}}`))
	m.ok("inspect", `{"path":"/todos/current"}`)
	m.ok("invoke", complete)
	assert.Contains(t, m.fails("invoke", complete), "no Object")
}

func TestOnlyAChangedSignatureMustBeInspectedAgain(t *testing.T) {
	const add = `{"path":"/todos","operation":"add","arguments":{"title":"x"}}`
	w := newWorld(t)
	careful, hasty := w.model(t), w.model(t)
	overHTTP := w.connect(t, &sdk.StreamableClientTransport{Endpoint: w.endpoint(t)})
	hasty.ok("invoke", add)
	for _, m := range []*model{careful, overHTTP} {
		m.ok("inspect", `{"path":"/todos"}`)
		require.NoError(t, w.listIface.Replace((*todos)(nil), registry.Mutable(), registry.MethodDoc("Add", fmt.Sprintf("Adds %p.", m))))
		m.ok("invoke", add)

		// Under the name add, another method now takes the same arguments.
		require.NoError(t, w.listIface.Replace((*todos)(nil), registry.Mutable(), registry.Omit("Add"), registry.Rename("Refuse", "add")))
		assert.Contains(t, m.fails("invoke", add), "signature has changed since you inspected")
		assert.Contains(t, hasty.fails("invoke", add), "permission_denied")
		m.ok("inspect", `{"path":"/todos"}`)
		assert.Contains(t, m.fails("invoke", add), "permission_denied")
		require.NoError(t, w.listIface.Replace((*todos)(nil), registry.Mutable()))
	}
}

func TestAWriteIsRefusedIfSomeoneEditedAfterARead(t *testing.T) {
	const length = `{"path":"/todos/1","operation":"length"}`
	for _, first := range [][2]string{
		{"read", inspectFirst}, {"invoke", `{"path":"/todos/1","operation":"get"}`}, {"read", length},
		{"read", `{"path":"/todos","operation":"query","then":"get"}`},
	} {
		w := newWorld(t, "milk")
		m := w.model(t)
		m.ok(first[0], first[1])
		w.model(t).ok("invoke", `{"path":"/todos/1","operation":"rename","arguments":{"title":"theirs"}}`)
		assert.Equal(t, data("6"), m.ok("read", length), "a read runs")
		assert.Contains(t, m.fails("invoke", renameFirst), changed, "and renews nothing")
		assert.Equal(t, data(`{"title":"theirs","done":false}`), m.ok("read", inspectFirst))
		m.ok("invoke", renameFirst)
	}
}

func TestOnlyGetReadsAnotherObjectAtAKnownPath(t *testing.T) {
	w := newWorld(t, "milk", "eggs")
	m := w.model(t)
	m.ok("read", `{"path":"/todos/current"}`)
	w.model(t).ok("invoke", completeOne)
	assert.Contains(t, m.fails("read", `{"path":"/todos/current","operation":"length"}`), changed)
	assert.Regexp(t, `(?s)"eggs".*is now another Object`, m.ok("read", `{"path":"/todos/current"}`))
	m.ok("invoke", `{"path":"/todos/current","operation":"complete"}`)
}

func TestPagesOfTwoVersionsAreNotSpliced(t *testing.T) {
	const first, second = `{"path":"/todos","operation":"query","arguments":{"limit":1}}`, `{"path":"/todos","operation":"query","arguments":{"limit":1,"cursor":1}}`
	w := newWorld(t, "a", "b")
	m := w.model(t)
	m.ok("read", first)
	m.ok("read", second)
	w.model(t).ok("invoke", `{"path":"/todos","operation":"add","arguments":{"title":"c"}}`)
	assert.Contains(t, m.fails("read", second), "Start again from the first page")
	m.ok("read", first)
	m.ok("read", second)
}

func TestAFullMemoryAsksForInspectingRatherThanGuess(t *testing.T) {
	w := newWorld(t, "milk")
	interfaces := make([]tree.Option, 100)
	for i := range interfaces {
		interfaces[i] = w.Register("/", fmt.Sprint("i", i), (*other)(nil))
	}
	local, err := w.As(nil)
	require.NoError(t, err)
	m := w.modelOf(t, local)
	m.ok("inspect", inspectFirst)
	for i := range 163 {
		w.Mount(fmt.Sprint("/", i), &other{}, interfaces...)
		m.ok("inspect", fmt.Sprintf(`{"path":"/%d"}`, i))
	}
	assert.Contains(t, m.fails("invoke", completeOne), "more than can be remembered")
	m.ok("inspect", inspectFirst)
	m.ok("invoke", completeOne)
}
