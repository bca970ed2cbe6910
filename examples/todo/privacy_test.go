package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func TestAViewerOnlyReads(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		path, v := r.editor.add("a"), r.viewer
		assert.Equal(t, []wip.Reference{interfaceOf("get")}, v.object(path).Interfaces)
		assert.Equal(t, wip.CodeInterfaceNotFound, codeOf(v.FetchInterface(t.Context(), interfaceOf("delete"))))
		assert.Equal(t, wip.CodeInterfaceMismatch, codeOf(v.try(path, "delete", nil)))
		assert.Equal(t, wip.CodeOperationNotFound, codeOf(v.try(todos, "clear_done", nil)))
		assert.Equal(t, wip.CodePermissionDenied, codeOf(v.try(todos, "add", args{"title": "b"})))

		list, err := v.FetchInterface(t.Context(), interfaceOf("add"))
		require.NoError(t, err)
		var operations []string
		for _, op := range list.Descriptor.Operations {
			operations = append(operations, op.Name)
		}
		assert.ElementsMatch(t, []string{"add", "get", "query"}, operations)
		assert.Equal(t, []wip.Path{path}, r.editor.query(nil).Items)
	})
}

// answers asks about a path on all three routes.
func (c *caller) answers(path wip.Path) string {
	var all []any
	note := func(answer any, err error) { all = append(all, answer, fmt.Sprint(err)) }
	note(c.Observe(c.t.Context(), path, 2))
	note(c.FetchInterface(c.t.Context(), wip.Reference{Scope: path, Name: "todo.read"}))
	note(c.send(path, wip.Optional{}, "get", nil))
	note(c.send(path, wip.Some("AAAA"), "delete", nil))
	text, err := json.Marshal(all)
	require.NoError(c.t, err)
	return string(text)
}

// everything is all that a caller can find out, refs, validators and cursors included.
func (c *caller) everything(known []wip.Path) (all []string) {
	for _, path := range append([]wip.Path{"/", todos, currentPath}, known...) {
		all = append(all, c.answers(path))
	}
	for _, a := range []args{{"limit": 2}, {"limit": len(known)}, {"done": true}, {"done": false, "limit": 1}, {"text": "task", "limit": 3}, {"text": "secret"}} {
		all = append(all, c.do(todos, "query", a), fmt.Sprint(c.pages(a)))
	}
	return all
}

func TestWorkOnPrivateTodosChangesNothingForAViewer(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			eachDatabase(t, func(t *testing.T, source string) { checkPrivacy(t, start(t, source), rand.New(rand.NewPCG(seed, 0))) })
		})
	}
}

func checkPrivacy(t *testing.T, r *replica, random *rand.Rand) {
	e, v := r.editor, r.viewer
	pick := func(paths []wip.Path) wip.Path { return paths[random.IntN(len(paths))] }
	var public, private []wip.Path
	for i := range 4 {
		private = append(private, e.addPrivate("secret task"))
		public = append(public, e.add(fmt.Sprint("task ", i)))
	}
	e.do(pick(public), "complete", nil)
	for range 3 {
		_, _ = e.try(pick(public), "depend_on", args{"todo": pick(public)}) // a refusal is as good a start
	}
	want := v.everything(public)
	require.Contains(t, strings.Join(want, ""), "task 3")

	for step := range 25 {
		secret := pick(private)
		var err error
		switch random.IntN(7) {
		case 0:
			private = append(private, e.addPrivate("another secret task"))
		case 1:
			_, err = e.try(secret, "rename", args{"title": fmt.Sprint("secret task ", step)})
		case 2:
			_, err = e.try(secret, "complete", nil)
		case 3:
			_, err = e.try(secret, "depend_on", args{"todo": pick(slices.Concat(public, private))})
		case 4:
			_, err = e.try(secret, "delete", nil)
		default:
			_, err = e.try(pick(public), "depend_on", args{"todo": secret})
		}
		require.Contains(t, []wip.Code{success, wip.CodeNotFound, wip.CodeInvalidArguments}, codeOf(nil, err))
		require.Equal(t, want, v.everything(public), "after step %d", step)

		absent := entryOf(uuid.NewString())
		require.Equal(t, v.answers(absent), strings.ReplaceAll(v.answers(secret), secret.Name(), absent.Name()))
	}
}

func TestAViewersValidatorFollowsWhatItCanRead(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		path, other := r.editor.add("a"), r.editor.add("b")
		for i, change := range []func(){
			func() { r.editor.do(path, "rename", args{"title": "c"}) },
			func() { r.editor.dependOn(path, other) },
			func() { r.editor.do(other, "delete", nil) },
			func() { r.editor.do(path, "complete", nil) },
		} {
			before := r.viewer.object(path)
			change()
			assert.NotEqual(t, before.Validator, r.viewer.object(path).Validator, i)
			assert.Equal(t, before.Ref, r.viewer.object(path).Ref, i)
		}
	})
}

// If cursors showed seq, neighbours would differ in a character or two.
func TestCursorsShowNoOrderAndSuitOneDatabase(t *testing.T) {
	ours, theirs := newCursors([]byte("ours")), newCursors([]byte("theirs"))
	for seq := range int64(100) {
		a, b, same := ours.encode(seq), ours.encode(seq+1), 0
		for i := range a {
			if a[i] == b[i] {
				same++
			}
		}
		assert.Less(t, same, len(a)/2)
		_, err := theirs.decode(a)
		assert.Error(t, err)
	}
}
