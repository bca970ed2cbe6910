package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

func TestOverAThousandEntriesAreReachedThroughList(t *testing.T) {
	for _, last := range []string{"", "-> 000000"} {
		s := newFixture(t, nil)
		s.fill("d", 1000)
		assert.Len(t, s.children("/files/d"), 1000)
		assert.Empty(t, s.observe("/files/d", 0).Object.Description.Value)
		s.put("d/last", last)
		assert.Contains(t, s.observe("/files/d", 0).Object.Description.Value, "Call list")
		assert.Empty(t, s.children("/files/d"))
		assert.Len(t, s.all("/files/d", args{}), 1001)
		assert.Equal(t, "last", s.observe("/files/d/last", 0).Object.Name)
	}
}

func TestALargeDirectoryDoesNotLookEmpty(t *testing.T) {
	s := newFixture(t, map[string]string{"empty/": "", "loop": "-> ."})
	want := s.fill("big", 3000)
	seen := s.observe("/files", 2).Children
	assert.Contains(t, seen[0].Object.Description.Value, "Over 1,000 entries")
	assert.Empty(t, seen[1].Object.Description.Value)
	assert.Contains(t, seen[2].Object.Description.Value, "A link back")

	first := call[Listing](s, "/files/big", "get", args{})
	second := call[Listing](s, "/files/big", "get", args{"cursor": first.NextCursor})
	assert.EqualValues(t, want[100], second.Items[0].Entry)
}

func TestSearchFindsANameAsItIsTyped(t *testing.T) {
	const decomposed, composed, screenshot, kana = "re\u0301sume\u0301.txt", "caf\u00e9", "Shot 9.41\u202fPM.png", "\u304b\u3099"
	s := newFixture(t, map[string]string{decomposed: "", composed: "", screenshot: "", kana: ""})
	for pattern, want := range map[string]string{
		"r\u00e9sum\u00e9.txt": decomposed, "*\u00e9.txt": decomposed, "r?sum[\u00e8\u00e9]*": decomposed, decomposed: decomposed,
		"cafe\u0301": composed, "*41 PM*": screenshot, screenshot: screenshot, "\u304c": kana,
	} {
		assert.Equal(t, entries(want), s.all("/files", args{"pattern": pattern}), "%+q", pattern)
	}
}

func TestHundredThousandFilesArePagedOnceEach(t *testing.T) {
	s := newFixture(t, nil)
	want := s.fill("big", 100_000)
	assert.Len(t, s.observe("/files", 3).Children, 1)
	assert.True(t, slices.Equal(want, s.all("/files/big", args{})))
}

func TestPagingStaysRightWhileFilesComeAndGo(t *testing.T) {
	for _, size := range []int{300, 3000} {
		for path, query := range map[string]args{"/files/d": {"limit": 70}, "/files": {"limit": 70, "pattern": "0*"}} {
			t.Run(fmt.Sprint(size, query), func(t *testing.T) {
				s := newFixture(t, nil)
				want := s.fill("d", size)
				remove := func(entry string) { require.NoError(t, os.Remove(s.onDisk(strings.TrimPrefix(entry, "/files/")))) }
				var got []string
				for next, pages := "", 0; pages == 0 || next != ""; pages++ {
					var page []string
					query["cursor"] = next
					page, next = s.page(path, query)
					got = append(got, page...)
					remove(got[len(got)-1])
					s.put(fmt.Sprint("d/0-", pages), "") // it sorts before the cursor
					if i := len(got); i < len(want) {
						remove(want[i]) // the cursor's own file
						want = slices.Delete(want, i, i+1)
					}
				}
				assert.Equal(t, want, got)
			})
		}
	}
}

func TestLargeDirectoryIsReadOnceForEachWalk(t *testing.T) {
	s := newFixture(t, nil)
	want := s.fill("d", 1500)
	first, next := s.page("/files/d", args{})
	s.put("d/new", "")
	assert.Equal(t, want, append(first, s.all("/files/d", args{"cursor": next})...))
	assert.Equal(t, append(want, "/files/d/new"), s.all("/files/d", args{}))
}

func TestDirectoryOfManyDotFilesIsReadOnceForEachWalk(t *testing.T) {
	s := newFixture(t, map[string]string{"a": "", "b": ""})
	for i := range maxChildren {
		s.put(fmt.Sprint(".", i), "")
	}
	_, next := s.page("/files", args{"limit": 1})
	s.put("new", "")
	assert.Equal(t, entries("b"), s.all("/files", args{"cursor": next}))
}

func TestCursorOutlastsItsListingAndTheProcess(t *testing.T) {
	s := newFixture(t, nil)
	want := s.fill("a", 1100)
	s.fill("b", 1100)
	s.all("/files", args{"pattern": "none"})
	assert.Zero(t, s.disk.listings.total, "no page ended in a large directory")
	s.disk.listings.capacity = 2000
	_, next := s.page("/files/a", args{})
	s.page("/files/b", args{})
	assert.Equal(t, 1100, s.disk.listings.total)
	assert.Equal(t, want[100:], s.all("/files/a", args{"cursor": next}))
	assert.Equal(t, want[100:], serve(t, s.dir, false).all("/files/a", args{"cursor": next}))
}

func TestDirectoryThatBecomesALinkBetweenPagesIsNotEntered(t *testing.T) {
	s := newFixture(t, map[string]string{"d/sub/": "", "d/.git/config": ""})
	want := s.fill("d", 1100)
	_, next := s.page("/files", args{"pattern": "[0c]*"})
	require.NoError(t, os.Remove(s.onDisk("d/sub")))
	s.put("d/sub", "-> .git")
	assert.Equal(t, want[100:], s.all("/files", args{"pattern": "[0c]*", "cursor": next}))
}

var sources = map[string]string{"a/b/c.go": "", "a/b.go": "", "a/z.md": "", "a-b/x.go": "", "a.go/in": "", "!": "", "[": ""}

func TestSearchMatchesNamesAtAnyDepth(t *testing.T) {
	s := newFixture(t, sources)
	for pattern, want := range map[string][]string{
		"*.go":      entries("a/b/c.go", "a/b.go", "a-b/x.go", "a.go"),
		"?":         entries("!", "[", "a", "a/b"),
		"[bc].go":   entries("a/b/c.go", "a/b.go"),
		"[!abc].go": entries("a-b/x.go"),
		"[a!]":      entries("!", "a"),
		`\[`:        entries("["),
		"*.GO":      nil,
	} {
		for _, limit := range []int{1, 2, 100} {
			assert.Equal(t, want, s.all("/files", args{"pattern": pattern, "limit": limit}), pattern)
		}
	}
}

func TestSlowSearchEndsItsPageEarlyAndLosesNothing(t *testing.T) {
	s := newFixture(t, sources)
	s.disk.pageTimeout = 0
	page, next := s.page("/files", args{"pattern": "*.go"})
	assert.Empty(t, page)
	assert.NotEmpty(t, next)
	assert.Equal(t, entries("a/b/c.go", "a/b.go", "a-b/x.go", "a.go"), s.all("/files", args{"pattern": "*.go"}))
}

func TestSearchGoesAsDeepAsEntriesCanBeObserved(t *testing.T) {
	s := newFixture(t, nil)
	require.NoError(t, s.disk.root.MkdirAll(strings.Repeat("d/", tree.MaxDepth+1), 0o755))
	found := s.all("/files", args{"pattern": "d", "limit": 400})
	require.Len(t, found, tree.MaxDepth)
	assert.Equal(t, "d", s.observe(found[tree.MaxDepth-1], 0).Object.Name)
}

func TestBadArgumentsAreRefused(t *testing.T) {
	s := newFixture(t, sources)
	_, ofList := s.page("/files", args{"limit": 1})
	_, ofSearch := s.page("/files", args{"limit": 1, "pattern": "*"})
	for _, c := range []struct {
		path, operation string
		arguments       args
	}{
		{"/files", "search", args{"pattern": ""}},
		{"/files", "search", args{"pattern": "["}},
		{"/files", "search", args{"pattern": "nothing*[a-"}},
		{"/files", "search", args{"pattern": `a\`}},
		{"/files", "search", args{"pattern": "**/*.go"}},
		{"/files", "search", args{"pattern": strings.Repeat("*", 1025)}},
		{"/files", "search", args{"pattern": "*", "limit": 0}},
		{"/files", "search", args{"pattern": "*", "cursor": ofList}},
		{"/files", "search", args{"pattern": "a*", "cursor": ofSearch}},
		{"/files", "list", args{"limit": -1}},
		{"/files", "list", args{"limit": 10_001}},
		{"/files", "list", args{"cursor": "2"}},
		{"/files", "list", args{"cursor": ofList[:len(ofList)-2]}},
		{"/files/a", "list", args{"cursor": ofList}},
		{"/files/!", "read", args{"offset": -1}},
		{"/files/!", "read", args{"length": 0}},
		{"/files/!", "read_text", args{"length": 4<<20 + 1}},
	} {
		assert.Equal(t, wip.CodeInvalidArguments, s.failure(c.path, c.operation, c.arguments), "%v", c)
	}
}
