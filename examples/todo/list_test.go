package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/wip"
)

// seed stores n todos faster than add can.
func seed(t testing.TB, db *database, n int, details func(i int) Details) []wip.Path {
	const batch = 50
	tx, err := db.Begin()
	require.NoError(t, err)
	var paths []wip.Path
	for first := 0; first < n; first += batch {
		var rows []string
		var values []any
		for i := first; i < min(first+batch, n); i++ {
			d, id, k := details(i), uuid.NewString(), len(values)
			rows = append(rows, fmt.Sprintf("('%s', 'normal', %t, %t, $%d, $%d, $%d)", id, d.Done, d.Private, k+1, k+2, k+3))
			values = append(values, d.Title, fold(d.Title), termsOf(fold(d.Title), d.Done, d.Private))
			paths = append(paths, entryOf(id))
		}
		_, err := tx.Exec(`INSERT INTO todos (id, priority, done, private, title, folded, terms) VALUES `+strings.Join(rows, ","), values...)
		require.NoError(t, err)
	}
	require.NoError(t, tx.Commit())
	return paths
}

// pages follows a query's cursors to the end.
func (c *caller) pages(a args) (pages [][]wip.Path) {
	for a = maps.Clone(a); ; {
		page := c.query(a)
		if pages = append(pages, page.Items); page.NextCursor == "" {
			return pages
		}
		a["cursor"] = page.NextCursor
	}
}

func TestTheHundredOldestOpenTodosAreListed(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		all := seed(t, r.db, 230, func(i int) Details { return Details{Title: "a", Done: i < 10, Private: i < 120} })
		assert.Equal(t, append([]wip.Path{currentPath}, all[10:110]...), r.editor.listing())
		assert.Equal(t, append([]wip.Path{currentPath}, all[120:220]...), r.viewer.listing())
		assert.Equal(t, all[120].Name(), r.viewer.get(currentPath).ID)
		assert.Equal(t, all[229].Name(), r.viewer.get(all[229]).ID)
		assert.Equal(t, all[:50], r.editor.query(nil).Items)
	})
}

func TestPagesHoldEachMatchOnce(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		p := seed(t, r.db, 6, func(i int) Details {
			return Details{Title: []string{"red", "blue"}[i%2], Done: i < 3, Private: i == 2 || i == 5}
		})
		for _, tc := range []struct {
			who  *caller
			args args
			want [][]wip.Path
		}{
			{r.editor, args{"limit": 3}, [][]wip.Path{p[:3], p[3:]}},
			{r.editor, args{"limit": 2, "done": true}, [][]wip.Path{p[:2], {p[2]}}},
			{r.editor, args{"limit": 2, "text": "red"}, [][]wip.Path{{p[0], p[2]}, {p[4]}}},
			{r.editor, args{"limit": 1, "text": "blue", "done": false}, [][]wip.Path{{p[3]}, {p[5]}}},
			{r.editor, args{"text": "green"}, [][]wip.Path{{}}},
			{r.editor, args{"text": "", "cursor": ""}, [][]wip.Path{p}},
			{r.viewer, args{"limit": 2}, [][]wip.Path{p[:2], p[3:5]}},
			{r.viewer, args{"limit": 1, "text": "blue", "done": false}, [][]wip.Path{{p[3]}}},
		} {
			assert.Equal(t, tc.want, tc.who.pages(tc.args), tc.args)
		}
	})
}

func TestGetShowsTheOpenTodosThatTheCallerMaySee(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		r := start(t, source)
		p := seed(t, r.db, 4, func(i int) Details { return Details{Title: fmt.Sprint(i), Done: i == 0, Private: i == 2} })
		assert.Len(t, decode[Overview](t, r.editor.do(todos, "get", nil)).Open, 3)

		first := decode[Overview](t, r.viewer.do(todos, "get", args{"limit": 1}))
		assert.Equal(t, []Summary{{p[1], "1", PriorityNormal}}, first.Open)
		second := decode[Overview](t, r.viewer.do(todos, "get", args{"limit": 1, "cursor": first.NextCursor}))
		assert.Equal(t, Overview{Open: []Summary{{p[3], "3", PriorityNormal}}}, second)
	})
}

func TestSearchMissesNothingAtTheEdgesOfSpans(t *testing.T) {
	r := start(t, pgtest.Empty(t))
	var want []wip.Path
	for _, edge := range []int{1 << 12, 2 << 12, 1 << 15, 1 << 18, 1 << 21, 1 << 24, 1 << 27, 3 << 27} {
		// Other todos lie between, so that the next few never fill a page.
		paths := seed(t, r.db, 122, func(i int) Details { return Details{Title: map[bool]string{true: "needle", false: "hay"}[i >= 120]} })
		execute(t, r.db.DB, fmt.Sprintf(`UPDATE todos SET seq = seq - (SELECT max(seq) FROM todos WHERE seq < 2000) + %d WHERE seq < 2000`, edge))
		want = append(want, paths[120:]...)
	}
	for _, limit := range []int{1, 3, 50} {
		assert.Equal(t, want, slices.Concat(r.editor.pages(args{"text": "needle", "limit": limit})...), limit)
	}
}

func TestACursorOutlivesItsTodo(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		a, b := c.add("a"), c.add("b")
		cursor := c.query(args{"limit": 1}).NextCursor
		c.do(a, "delete", nil)
		c.do(b, "delete", nil)
		later := c.add("later")
		assert.Equal(t, []wip.Path{later}, c.query(args{"cursor": cursor}).Items)
	})
}

func TestSearchTakesTextLiterallyInAnyCase(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		titles := map[wip.Path]string{}
		for _, title := range []string{"100% sure", "snake_case", `a\b "c" OR d*`, "ÄPFEL", "Straße", "ΟΔΟΣ", "Купить", "牛乳を買う", "cafe\u0301", "ＷＩＰ", "def abc"} {
			titles[c.add(title)] = title
		}
		for text, want := range map[string]string{
			"%": "100% sure", "0% S": "100% sure", "1%e": "", "_": "snake_case", "s_re": "",
			`\`: `a\b "c" OR d*`, `"C" or`: `a\b "c" OR d*`, "*": `a\b "c" OR d*`, "'": "",
			"äpf": "ÄPFEL", "STRASSE": "Straße", "οδος": "ΟΔΟΣ", "σ": "ΟΔΟΣ", "КУП": "Купить",
			"牛乳": "牛乳を買う", "買": "牛乳を買う", "CAFÉ": "cafe\u0301", "wip": "ＷＩＰ",
			"abcdef": "", "open": "", "public": "",
		} {
			var found []string
			for _, path := range c.query(args{"text": text}).Items {
				found = append(found, titles[path])
			}
			assert.Equal(t, want, strings.Join(found, "|"), text)
		}
	})
}

func TestSearchFollowsChanges(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c := start(t, source).editor
		long := ""
		for r := range rune(500) {
			long += string('一' + r)
		}
		path := c.add("old")
		c.do(path, "rename", args{"title": long})
		c.do(path, "complete", nil)
		assert.Empty(t, c.query(args{"text": "old"}).Items)
		assert.Empty(t, c.query(args{"text": long, "done": false}).Items)
		assert.Equal(t, []wip.Path{path}, c.query(args{"text": long, "done": true}).Items)
		c.do(todos, "clear_done", nil)
		assert.Empty(t, c.query(args{"text": long}).Items)
	})
}
