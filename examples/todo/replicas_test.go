package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func twoEditors(t *testing.T, source string) [2]*caller {
	return [2]*caller{start(t, source).editor, start(t, source).editor}
}

func tally(codes []wip.Code) map[wip.Code]int {
	counts := map[wip.Code]int{}
	for _, code := range codes {
		counts[code]++
	}
	return counts
}

func TestReplicasStartAtOnceOnAnEmptyDatabase(t *testing.T) {
	for range 5 {
		eachDatabase(t, func(t *testing.T, source string) {
			secrets := together(6, func(int) string {
				db, err := openDatabase(t.Context(), source)
				if !assert.NoError(t, err) {
					return ""
				}
				defer db.Close()
				return string(db.secret)
			})
			for _, secret := range secrets {
				assert.Equal(t, secrets[0], secret)
				assert.NotEmpty(t, secret)
			}
		})
	}
}

func TestReplicasAgreeOnRefsValidatorsAndCursors(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		one, two := start(t, source), start(t, source)
		paths := []wip.Path{one.editor.addPrivate("task"), two.editor.add("task"), one.editor.add("task")}
		two.editor.dependOn(paths[1], paths[0])
		one.editor.do(paths[2], "complete", nil)
		assert.Equal(t, one.editor.everything(paths), two.editor.everything(paths))
		assert.Equal(t, one.viewer.everything(paths), two.viewer.everything(paths))

		list := one.editor.object(todos)
		assert.True(t, list.Ref.Present)
		assert.NotEqual(t, list.Ref, start(t, emptySQLite(t)).editor.object(todos).Ref, "another database is another list")
	})
}

func TestOneValidatorHasOneWinner(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := twoEditors(t, source)
		for operation, a := range map[string]args{"rename": {"title": "same"}, "complete": nil, "depend_on": {"todo": c[0].add("other")}} {
			path := c[0].add("same")
			validator := c[1].object(path).Validator
			codes := together(64, func(i int) wip.Code { return codeOf(c[i%2].send(path, validator, operation, a)) })
			assert.Equal(t, map[wip.Code]int{success: 1, wip.CodeValidatorMismatch: 63}, tally(codes), operation)
		}
	})
}

func TestConcurrentAddsWithTheListsValidatorAllSucceed(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := twoEditors(t, source)
		validator := c[0].object(todos).Validator
		require.True(t, validator.Present)
		codes := together(64, func(i int) wip.Code {
			return codeOf(c[i%2].send(todos, validator, "add", args{"title": fmt.Sprint(i)}))
		})
		assert.Equal(t, map[wip.Code]int{success: 64}, tally(codes))
		assert.Len(t, c[1].query(args{"limit": 100}).Items, 64)
	})
}

// The calls have different targets, so validators cannot keep them apart.
func TestNoRaceClosesACycle(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := twoEditors(t, source)
		for round := range 20 {
			ring, validators := make([]wip.Path, 2+round%3), map[wip.Path]wip.Optional{}
			for i := range ring {
				ring[i] = c[0].add("link")
				validators[ring[i]] = c[0].object(ring[i]).Validator
			}
			cases := map[string]int{}
			for _, result := range together(len(ring), func(i int) string {
				result, err := c[i%2].send(ring[i], validators[ring[i]], "depend_on", args{"todo": ring[(i+1)%len(ring)]})
				assert.NoError(t, err)
				return string(result.Value)
			}) {
				cases[caseOf(t, result)]++
			}
			require.Equal(t, map[string]int{"ok": len(ring) - 1, "cycle": 1}, cases)
		}
	})
}

func TestNoRaceLeavesADoneTodoWaitingOrADependencyDangling(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c, db := twoEditors(t, source), direct(t, source)
		for range 20 {
			a, b, doomed := c[0].add("a"), c[1].add("b"), c[0].add("doomed")
			calls := []struct {
				path      wip.Path
				operation string
				args      args
			}{{a, "complete", nil}, {a, "depend_on", args{"todo": b}}, {doomed, "delete", nil}, {b, "depend_on", args{"todo": doomed}}}
			codes := together(len(calls), func(i int) wip.Code { return codeOf(c[i%2].try(calls[i].path, calls[i].operation, calls[i].args)) })
			require.Subset(t, []wip.Code{success, wip.CodeValidatorMismatch, wip.CodeInvalidArguments}, codes)
			first := c[0].get(a)
			require.NotEqual(t, first.Done, len(first.DependsOn) == 1, "exactly one of the two calls on a takes effect")
		}
		assert.Zero(t, count(t, db, `todo_dependencies WHERE dependency NOT IN (SELECT seq FROM todos)`))
	})
}
