package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// requireOnly checks that every way of looking at /files finds just these names.
func (s *fixture) requireOnly(names ...string) {
	require.Equal(s, names, s.children("/files"))
	require.Equal(s, entries(names...), s.all("/files", args{"limit": 1}))
	for _, entry := range s.all("/files", args{"pattern": "*"}) {
		s.observe(entry, 0)
	}
}

func (s *fixture) requireAbsent(names ...string) {
	for _, path := range entries(names...) {
		_, err := s.host.Observe(s.Context(), wip.Path(path), 0)
		require.Equal(s, wip.CodeNotFound, codeOf(err), path)
		for operation := range interfaceOf {
			require.Equal(s, wip.CodeNotFound, s.failure(path, operation, args{}), "%s of %s", operation, path)
		}
	}
}

func TestDirThatIsALinkIsServed(t *testing.T) {
	s := newFixture(t, map[string]string{".real/a": "text", "link": "-> .real"})
	s.put(".real/typed", "-> "+s.onDisk("link/a"))
	serve(t, s.onDisk("link"), false).requireOnly("a", "typed")
}

func TestLinksOutOrToNothingAreLeftOut(t *testing.T) {
	outer := newFixture(t, map[string]string{
		"secret": "outside", "in-too/secret": "outside", "in/a": "inside",
		"in/up": "-> ..", "in/out": "-> ../secret", "in/dangling": "-> nothing", "in/self": "-> self", "in/under": "-> a/b",
	})
	outer.put("in/absolute", "-> "+outer.onDisk("secret"))
	outer.put("in/prefix", "-> "+outer.onDisk("in-too/secret"))
	outer.put("in/climb", "-> "+outer.onDisk("in")+"/../secret")
	s := serve(t, outer.onDisk("in"), true)
	s.requireOnly("a")
	s.requireAbsent("up", "up/secret", "out", "dangling", "self", "under", "absolute", "prefix", "climb", "a/b", "a\x00")
}

func TestLinksInsideAreServedAsWhatTheyLeadTo(t *testing.T) {
	s := newFixture(t, map[string]string{"d/e/": "", "d/f": "text", "deep": "-> d/e", "chain": "-> via", "via": "-> deep/../f"})
	s.put("absolute", "-> "+s.onDisk("d/f"))
	assert.Equal(t, []Item{
		{"/files/absolute", KindFile, 4}, {"/files/chain", KindFile, 4}, {"/files/d", KindDirectory, 0},
		{"/files/deep", KindDirectory, 0}, {"/files/via", KindFile, 4},
	}, call[Listing](s, "/files", "list", args{}).Items)
	assert.Equal(t, "text", string(call[Bytes](s, "/files/chain", "read", args{}).Data))
}

func TestLinksAndDotFilesAreTreatedAlikeAtEveryDepth(t *testing.T) {
	s := newFixture(t, map[string]string{"top": "text"})
	for depth := 1; depth < 3*reopenEvery; depth++ {
		dir := strings.Repeat("d/", depth)
		s.put(dir+".env", "secret")
		s.put(dir+"dot", "-> .env")
		s.put(dir+"up", "-> "+strings.Repeat("../", depth))
		s.put(dir+"out", "-> "+strings.Repeat("../", depth+1))
		s.requireAbsent(dir+".env", dir+"dot", dir+"out")
		assert.Equal(t, "text", string(call[Bytes](s, "/files/"+dir+"up/"+dir+"up/top", "read", args{}).Data))
	}
}

func TestLinkToItsOwnParentEndsSearchAndObservation(t *testing.T) {
	s := newFixture(t, map[string]string{"d/a": "", "d/here": "-> .", "d/up": "-> ..", "d/e": "-> ../e", "e/d": "-> ../d"})
	assert.Equal(t, entries("d", "d/a", "d/e", "d/here", "d/up", "e", "e/d"), s.all("/files", args{"pattern": "*"}))
	assert.Equal(t, entries("d/up/d/a"), s.all("/files/d/up", args{"pattern": "a"}))
	assert.Len(t, s.observe("/files", 1000).Children, 2)
}

func TestNameThatIsNotUTF8IsLeftOut(t *testing.T) {
	s := newFixture(t, map[string]string{"a": ""})
	if err := os.Mkdir(s.onDisk("bad\xff"), 0o755); err != nil || s.namesOnDisk()[1] != "bad\xff" {
		t.Skip("the file system has no such names")
	}
	s.put("bad\xff/below", "")
	s.requireOnly("a")
	assert.Equal(t, entries("a"), s.all("/files", args{"pattern": "*"}))
}

func TestUnusualNamesAreServedAsTheyAre(t *testing.T) {
	for _, name := range []string{"two words", " lead", "100%", "%61", "#1", "why?", "日本語.txt", "e\u0301", "line\nbreak", `back\slash`, "[x]"} {
		t.Run(name, func(t *testing.T) {
			if !plainName(name) {
				t.Skip("the system has no such names")
			}
			s := newFixture(t, map[string]string{name + "/": ""})
			made := call[union[string]](s, "/files/"+name, "create", args{"name": name, "data": []byte("text")})
			assert.Equal(t, "/files/"+name+"/"+name, made.Value)
			assert.Equal(t, "text", s.content(filepath.Join(name, name)))
			assert.Equal(t, "text", string(call[Bytes](s, made.Value, "read", args{}).Data))
			s.requireOnly(name)
		})
	}
}

var dotted = map[string]string{
	"a": "", ".env": "secret", ".git/config": "secret", ".git/back": "-> ../a", ".link": "-> a", "d/.env": "secret",
	"to-file": "-> .env", "to-dir": "-> .git", "to-inner": "-> .git/config", "to-link": "-> to-file",
	"via-dir": "-> .git/../a", "via-link": "-> .link", draftPrefix + "left": "half",
}

func TestDotFilesCannotBeReached(t *testing.T) {
	s := newFixture(t, dotted)
	s.put("absolute", "-> "+s.onDisk(".env"))
	s.requireOnly("a", "d")
	s.requireAbsent(".env", ".git", ".git/config", ".git/back", ".link", "d/.env", "absolute",
		"to-file", "to-dir", "to-dir/config", "to-inner", "to-link", "via-dir", "via-link")
	assert.Equal(t, entries("a", "d"), s.all("/files", args{"pattern": "*"}))
	assert.Empty(t, s.all("/files", args{"pattern": ".*"}))
}

func TestCreateAnswersAlikeForPresentAndAbsentDotFiles(t *testing.T) {
	s := newFixture(t, dotted)
	_, present := s.send("/files", "create", args{"name": ".env", "data": ""}, wip.Optional{})
	_, absent := s.send("/files", "create", args{"name": ".new", "data": ""}, wip.Optional{})
	assert.Equal(t, wip.CodeInvalidArguments, codeOf(present))
	assert.Equal(t, present, absent)
	assert.NoFileExists(t, s.onDisk(".new"))
}

func TestForgedCursorReachesNoDotFile(t *testing.T) {
	s := newFixture(t, dotted)
	for _, position := range []string{".git/c", ".", "../", "/", "to-dir/c", "d/.", "d/../.git/c"} {
		found := s.all("/files", args{"pattern": "*", "cursor": cursor{position: position}.encode("/files/*")})
		assert.Subset(t, entries("a", "d"), found, position)
	}
}

func TestDotFilesLeaveNoTraceInCountsOrValidators(t *testing.T) {
	s := newFixture(t, nil)
	s.fill("d", maxChildren)
	before := s.validator("/files/d")
	s.put("d/.env", "")
	s.put("d/zz", "-> .env")
	assert.Equal(t, before, s.validator("/files/d"))
	assert.Len(t, s.children("/files/d"), maxChildren)
	_, next := s.page("/files/d", args{"limit": maxChildren})
	assert.Empty(t, next)
}

func TestHiddenServesDotFilesButNoDrafts(t *testing.T) {
	s := serve(t, newFixture(t, dotted).dir, true)
	s.requireOnly(".env", ".git", ".link", "a", "d", "to-dir", "to-file", "to-inner", "to-link", "via-dir", "via-link")
	s.requireAbsent(draftPrefix + "left")
	assert.Equal(t, "ok", call[union[string]](s, "/files", "create", args{"name": ".new", "data": ""}).Case)
	assert.Equal(t, wip.CodeInvalidArguments, s.failure("/files", "create", args{"name": draftPrefix + "x", "data": ""}))
}
