package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// A world is a seeded service, called in process so that HTTP does not dilute the database's share.
type world struct {
	db             *database
	editor, viewer *caller
	paths          []wip.Path
	cursor         string // 50 todos before the end
}

// newWorld stores n todos. Only the newest 100 are public and open, so a query
// that scans has all the others to wade through: the older half of them done,
// the rest open and private. Answers have the same size whatever n is.
func newWorld(b *testing.B, source string, n int) *world {
	db, err := openDatabase(b.Context(), source)
	require.NoError(b, err)
	b.Cleanup(func() { db.Close() })
	verbs := []string{"Buy", "Fix", "Call about", "Review", "Send", "Plan", "Clean"}
	nouns := []string{"the invoice", "milk", "a present", "the roof", "our release", "taxes", "slides", "the garden", "tickets"}
	random, old := rand.New(rand.NewPCG(1, 2)), n-100
	w := &world{db: db, cursor: newCursors(db.secret).encode(int64(n - 50))}
	w.paths = seed(b, db, n, func(i int) Details {
		title := fmt.Sprintf("%s %s, task %d", verbs[random.IntN(len(verbs))], nouns[random.IntN(len(nouns))], random.IntN(1e6))
		if i%500 == 50 { // too few for a short scan, and many for an index
			title = "Pay rent"
		}
		if i%63 == 0 || i >= n-60 { // the newest fill a page of the small world too
			title += " this week"
		}
		if i == n-1 {
			title = "Feed the zebra 牛乳"
		}
		return Details{Title: title, Done: i < old/2, Private: i < old}
	})
	if isPostgres(source) {
		execute(b, db.DB, `VACUUM ANALYZE todos`) // as autovacuum would have, while the todos were added
	}
	host := newHost(db, unlogged)
	as := func(r role) *caller {
		local, err := host.As(r)
		require.NoError(b, err)
		return newCaller(b, local)
	}
	w.editor, w.viewer = as(editor), as(viewer)
	return w
}

// BenchmarkScale reports the median cost of each request among 100 and among
// 100,000 todos, and their ratio, which should not pass 2. The two take turns,
// so that a noisy machine slows both alike.
func BenchmarkScale(b *testing.B) {
	type request func(w *world) (any, error)
	query := func(r role, a args) request {
		return func(w *world) (any, error) {
			return map[role]*caller{editor: w.editor, viewer: w.viewer}[r].send(todos, wip.Optional{}, "query", a)
		}
	}
	requests := []struct {
		name string
		run  request
	}{
		{"observe", func(w *world) (any, error) { return w.editor.Observe(b.Context(), todos, 1) }},
		{"observe_viewer", func(w *world) (any, error) { return w.viewer.Observe(b.Context(), todos, 1) }},
		{"get", func(w *world) (any, error) {
			return w.editor.send(w.paths[rand.N(len(w.paths))], wip.Optional{}, "get", nil)
		}},
		{"get_current_viewer", func(w *world) (any, error) { return w.viewer.send(currentPath, wip.Optional{}, "get", nil) }},
		{"query", query(editor, nil)},
		{"query_last_page", func(w *world) (any, error) { return query(editor, args{"cursor": w.cursor})(w) }},
		{"query_open", query(editor, args{"done": false})},
		{"query_viewer", query(viewer, nil)},
		{"query_open_viewer", query(viewer, args{"done": false})},
		{"query_done_viewer", query(viewer, args{"done": true})},
		{"query_common_text", query(editor, args{"text": "task"})},
		{"query_common_text_open", query(editor, args{"text": "task", "done": false})},
		{"query_common_text_viewer", query(viewer, args{"text": "task"})},
		{"query_frequent_text", query(editor, args{"text": "the invoice", "limit": 5})},
		{"query_middling_text", query(editor, args{"text": "this week"})},
		{"query_middling_phrase", query(editor, args{"text": "review the roof", "limit": 1})},
		{"query_scarce_text", query(editor, args{"text": "pay rent", "limit": 1})},
		{"query_rare_text", query(editor, args{"text": "zebra"})},
		{"query_rare_phrase", query(editor, args{"text": "feed the zebra"})},
		{"query_rare_short_text", query(editor, args{"text": "牛乳"})},
		{"query_absent_text", query(editor, args{"text": "unicorn"})},
		{"add", func(w *world) (any, error) {
			return w.editor.send(todos, wip.Optional{}, "add", args{"title": fmt.Sprint("Water the plants, task ", rand.N(1_000_000))})
		}},
	}
	for _, backend := range backends {
		b.Run(backend.name, func(b *testing.B) {
			worlds := []*world{newWorld(b, backend.empty(b), 100), newWorld(b, backend.empty(b), 100_000)}
			for _, r := range requests {
				b.Run(r.name, func(b *testing.B) { compare(b, worlds, r.run) })
			}
		})
	}
}

func compare(b *testing.B, worlds []*world, run func(*world) (any, error)) {
	var times [2][]time.Duration
	for b.Loop() {
		for i, w := range worlds {
			began := time.Now()
			_, err := run(w)
			times[i] = append(times[i], time.Since(began))
			require.NoError(b, err)
			if len(times[i])%20 == 0 { // adds must not turn the small world into a large one
				execute(b, w.db.DB, fmt.Sprint(`DELETE FROM todos WHERE seq > `, len(w.paths)))
			}
		}
	}
	median := func(d []time.Duration) float64 { return float64(slices.Sorted(slices.Values(d))[len(d)/2]) }
	small, large := median(times[0]), median(times[1])
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(small, "ns/100")
	b.ReportMetric(large, "ns/100k")
	b.ReportMetric(large/small, "ratio")
}
