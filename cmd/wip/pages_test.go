package main

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func TestThenPrintsATable(t *testing.T) {
	term := terminalAt(t, notesHandler(t, "milk", "a\tb\x1b[2J", "tea"))
	assert.Equal(t, `entry     text           done
/notes/1  milk           false
/notes/2  a\tb\u001b[2J  false
next_cursor: 2
`, term.ok(t, "call /notes list --then get"))
	assert.JSONEq(t, `{"columns":["entry","text","done"],"rows":[["/notes/1","milk",false],["/notes/2","a\tb\u001b[2J",false],["/notes/3","tea",false]]}`,
		term.ok(t, "call /notes list --all --then get --json"))

	got := term.wip("call", "/notes", "list", "also=/notes/9", "--all", "--then", "get")
	assert.Equal(t, exitFailed, got.status)
	assert.Regexp(t, `(?s)error\n/notes/9 +not_found: .*/notes/3  tea +false\n$`, got.stdout)
	assert.Equal(t, "wip: get failed on 1 of 4 entries\n", got.stderr)
}

func TestALongCellIsWholeAndPadsNoOtherRow(t *testing.T) {
	long := strings.Repeat("x", 100)
	assert.Equal(t, "entry     text  done\n/notes/1  "+long+"  false\n/notes/2  tea   false\n",
		terminalAt(t, notesHandler(t, long, "tea")).ok(t, "call /notes list --then get"))
}

func TestThenAndAllRunNoWrite(t *testing.T) {
	term := terminalAt(t, notesHandler(t, "milk"))
	assert.Contains(t, term.wip("call", "/notes", "list", "--then", "complete").stdout, "is not marked read-only")
	assert.Equal(t, exitUsage, term.wip("call", "/notes/1", "complete", "--all").status)
	assert.Equal(t, exitUsage, term.wip("call", "/notes/1", "complete", "-o", "-").status)
	assert.Contains(t, term.ok(t, "call /notes/1 get"), `"done": false`)
}

func TestAllJoinsThePages(t *testing.T) {
	term := terminalAt(t, notesHandler(t, "0123456789", "b", "c"))
	assert.Equal(t, `{"items":["/notes/1","/notes/2","/notes/3"]}`+"\n", term.ok(t, "call /notes list --all --json"))
	assert.Equal(t, `{"$case":"ok","value":{"data":"MDEyMzQ1Njc4OQ==","starts":[0,4,8]}}`+"\n", term.ok(t, "call /notes/1 read --all --json"))
	assert.Contains(t, term.wip("call", "/notes", "circle", "--all").stderr, "would never end")
}

// A countdown is paged backwards, from page 2 to page 0.
type countdown struct{}

type countdownPage struct {
	Items    []int
	NextPage *int
}

func (countdown) Backwards(args struct {
	Page int `default:"2"`
}) countdownPage {
	if args.Page == 0 {
		return countdownPage{Items: []int{0}}
	}
	return countdownPage{[]int{args.Page}, new(args.Page - 1)}
}

// Always cannot leave next_page out, so its 0 is the end.
func (countdown) Always(args struct {
	Page int `default:"2"`
}) (page struct {
	Items    []int
	NextPage int
}) {
	page.Items, page.NextPage = []int{args.Page}, args.Page-1
	return page
}

func TestPageZeroIsTheEndOnlyIfTheFieldIsRequired(t *testing.T) {
	host := wiphost.New()
	host.Mount("/count", countdown{}, host.Register("/count", "countdown", countdown{}, registry.ReadOnly("Backwards", "Always")))
	handler, err := host.Handler()
	require.NoError(t, err)
	term := terminalAt(t, handler)
	assert.JSONEq(t, `{"items":[2,1,0]}`, term.ok(t, "call /count backwards --all --json"))
	assert.JSONEq(t, `{"items":[2,1],"next_page":0}`, term.ok(t, "call /count always --all --json"))
}

func TestOutputSavesTheWholeOrNothing(t *testing.T) {
	handler := notesHandler(t, "緑茶 is green tea.\r\n", "0123!567", "")
	term, dir := terminalAt(t, handler), t.TempDir()
	file := filepath.Join(dir, "tea.txt")
	saved := func() string {
		entries, err := os.ReadDir(dir)
		require.NoError(t, err)
		require.Len(t, entries, 1)
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		return string(content)
	}
	assert.Equal(t, screen{}, term.wip("call", "/notes/1", "read", "-o", file))
	assert.Equal(t, "緑茶 is green tea.\r\n", saved())
	assert.Equal(t, saved(), term.ok(t, "call /notes/1 read -o -"))
	assert.Equal(t, saved(), term.ok(t, "call /notes/1 get -o -"))

	assert.Equal(t, exitOtherCase, term.wip("call", "/notes/2", "read", "-o", file).status)
	assert.Contains(t, term.wip("call", "/notes/3", "get", "-o", file).stderr, "nothing to save")
	assert.Contains(t, term.wip("call", "/notes/1", "read", "-o", filepath.Join(dir, "none", "x")).stderr, filepath.Join("none", "x"))

	calls := 0
	editedMeanwhile := terminalAt(t, onRoute(wip.RouteCallOperation, func(w http.ResponseWriter, r *http.Request) {
		calls++
		if calls == 2 {
			assert.Zero(t, term.wip("call", "/notes/1", "edit", "text=something else entirely").status)
		}
		handler.ServeHTTP(w, r)
	}, handler))
	got := editedMeanwhile.wip("call", "/notes/1", "read", "-o", file)
	assert.Equal(t, exitFailed, got.status)
	assert.Contains(t, got.stderr, "has changed since the page or piece before")
	assert.Equal(t, "緑茶 is green tea.\r\n", saved())
}

func TestProgressShowsOnlyOnceACommandIsSlow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var screen strings.Builder
		p := &progressLine{terminal: &screen, last: time.Now()}
		for page := range 5 {
			p.show("%d pages", page)
			time.Sleep(60 * time.Millisecond)
		}
		p.clear()
		assert.Equal(t, "\r2 pages\r4 pages\r        \r", screen.String())
	})
}

func BenchmarkThen(b *testing.B) {
	term := terminalAt(b, notesHandler(b, slices.Repeat([]string{"Water the plants"}, 1000)...))
	for b.Loop() {
		require.Equal(b, 1000, strings.Count(term.wip("call", "/notes", "list", "--all", "--then", "get").stdout, "Water"))
	}
}
