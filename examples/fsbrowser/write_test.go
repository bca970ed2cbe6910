package main

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// race makes 64 calls at once.
func race(call func(i int)) {
	var wg sync.WaitGroup
	start := make(chan struct{})
	for i := range 64 {
		wg.Go(func() { <-start; call(i) })
	}
	close(start)
	wg.Wait()
}

func withAliases(t *testing.T) *fixture {
	return newFixture(t, map[string]string{"d/f": "old", "link": "-> d/f", "dir": "-> d"})
}

func TestOf64WritersWithOneValidatorOneWins(t *testing.T) {
	for _, names := range [][]string{{"d/f"}, {"d/f", "link"}, {"d/f", "link", "dir/f"}} {
		t.Run(fmt.Sprint(names), func(t *testing.T) {
			s, paths := withAliases(t), entries(names...)
			for range 5 {
				var validators []wip.Optional
				for _, path := range paths {
					validators = append(validators, s.validator(path))
				}
				var codes [64]wip.Code
				race(func(i int) {
					_, err := s.send(paths[i%len(paths)], "write", args{"data": fmt.Appendf(nil, "%03d", i)}, validators[i%len(paths)])
					codes[i] = codeOf(err)
				})
				var winners []string
				for i, code := range codes {
					if code != wip.CodeValidatorMismatch {
						winners = append(winners, fmt.Sprintf("%03d%s", i, code))
					}
				}
				require.Equal(t, []string{s.content("d/f")}, winners)
			}
		})
	}
}

func TestWritingInPlaceKeepsTheFileAndItsHardLinks(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	s.disk.writeInPlace = true
	require.NoError(t, os.Link(s.onDisk("f"), s.onDisk("hard")))
	for _, content := range []string{"longer than before", "short", "equal", ""} {
		stale := s.validator("/files/hard")
		_, err := s.send("/files/f", "write", args{"data": []byte(content)}, s.validator("/files/f"))
		require.NoError(t, err)
		assert.Equal(t, content, s.content("hard"))
		_, err = s.send("/files/hard", "write", args{"data": []byte("stale")}, stale)
		assert.Equal(t, wip.CodeValidatorMismatch, codeOf(err))
	}
	assert.Equal(t, []string{"f", "hard"}, s.namesOnDisk())
}

func TestWritersWithoutAValidatorAllSucceed(t *testing.T) {
	s, paths := withAliases(t), entries("d/f", "link", "dir/f")
	race(func(i int) { assert.Empty(t, s.failure(paths[i%3], "write", args{"data": []byte("new")})) })
	assert.Equal(t, "new", s.content("d/f"))
}

func TestEditAfterTheHostsCheckMismatches(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	want := "old"
	s.beforeMethods(func(wiphost.Call) { want += "+"; s.put("f", want) })
	for operation, arguments := range map[string]args{"write": {"data": ""}, "remove": {}, "read": {}, "read_text": {}} {
		_, err := s.send("/files/f", operation, arguments, s.validator("/files/f"))
		assert.Equal(t, wip.CodeValidatorMismatch, codeOf(err), operation)
		assert.Equal(t, want, s.content("f"))
		assert.Equal(t, []string{"f"}, s.namesOnDisk())
	}
	assert.Equal(t, "old+++++", string(call[Bytes](s, "/files/f", "read", args{}).Data))
}

func TestEachWriteAnswersWithANewValidator(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "same"})
	validator, seen := s.validator("/files/f"), map[wip.Optional]bool{}
	for range 20 {
		seen[validator] = true
		result, err := s.send("/files/f", "write", args{"data": []byte("same")}, validator)
		require.NoError(t, err)
		validator = result.Validator
		require.Equal(t, s.validator("/files/f"), validator)
		require.False(t, seen[validator])
	}
}

func TestWriteGoesThroughALinkAndRemoveTakesOnlyTheLink(t *testing.T) {
	s := withAliases(t)
	require.Empty(t, s.failure("/files/link", "write", args{"data": []byte("new")}))
	target, err := os.Readlink(s.onDisk("link"))
	require.NoError(t, err)
	assert.NotEmpty(t, target)
	require.Empty(t, s.failure("/files/link", "remove", args{}))
	assert.Equal(t, "new", s.content("d/f"))
	require.Empty(t, s.failure("/files/dir/f", "remove", args{}))
	s.requireAbsent("link", "d/f")
}

// What a reader can find at some moment is what a crash at that moment leaves.
func TestNoReaderFindsHalfAFile(t *testing.T) {
	if !canCopyAttributes {
		t.Skip("files are written in place here")
	}
	contents := []string{strings.Repeat("a", 1<<20), strings.Repeat("b", 1<<19)}
	s := newFixture(t, map[string]string{"f": contents[0]})
	done := make(chan struct{})
	go func() {
		defer close(done)
		for i := range 10 {
			data := []byte(contents[i%2])
			assert.Empty(t, s.failure("/files/f", "write", args{"data": data}))
			assert.Empty(t, s.failure("/files", "create", args{"name": "g", "data": data}))
			assert.Empty(t, s.failure("/files/g", "remove", args{}))
		}
	}()
	for {
		for _, name := range []string{"f", "g"} {
			if data, err := s.disk.root.ReadFile(name); err == nil || name == "f" {
				assert.True(t, string(data) == contents[0] || string(data) == contents[1], "%d bytes in %s", len(data), name)
			}
		}
		select {
		case <-done:
			return
		default:
		}
	}
}

func TestFailedPublicationLeavesNothing(t *testing.T) {
	s, failed := newFixture(t, nil), errors.New("failed")
	assert.ErrorIs(t, s.disk.withDraft(".", []byte("text"), 0o600, func(string) error { return failed }), failed)
	assert.Empty(t, s.namesOnDisk())
}

func TestCreateOnATakenNameChangesNothing(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old", "d/": "", "dangling": "-> nothing"})
	before := s.validator("/files/f")
	for _, name := range []string{"f", "d", "dangling"} {
		assert.Equal(t, "exists", call[union[string]](s, "/files", "create", args{"name": name, "data": []byte("new")}).Case)
	}
	assert.Equal(t, "old", s.content("f"))
	assert.Equal(t, before, s.validator("/files/f"))
	assert.Equal(t, []string{"d", "dangling", "f"}, s.namesOnDisk())
}

func TestOf64CreatorsOfOneNameOneWins(t *testing.T) { raceToCreate(t, withAliases(t)) }

func TestCreateWorksWithoutHardLinks(t *testing.T) {
	for _, refusal := range []error{syscall.EPERM, errors.ErrUnsupported} {
		s := withAliases(t)
		s.disk.hardLink = func(string, string) error { return refusal }
		raceToCreate(t, s)
		left, err := os.ReadDir(s.onDisk("d"))
		require.NoError(t, err)
		assert.Len(t, left, 2, "no draft is left")

		s.disk.hardLink = func(_, name string) error { s.put(name, "theirs"); return refusal }
		assert.Equal(t, "exists", call[union[string]](s, "/files", "create", args{"name": "taken", "data": ""}).Case)
		assert.Equal(t, "theirs", s.content("taken"))
	}
}

func raceToCreate(t *testing.T, s *fixture) {
	var results [64]wip.Result
	race(func(i int) {
		results[i], _ = s.send(entries("d", "dir")[i%2], "create", args{"name": "new", "data": fmt.Append(nil, i)}, wip.Optional{})
	})
	var winners []string
	for i, result := range results {
		if string(result.Value) != `{"$case":"exists"}` {
			winners = append(winners, fmt.Sprint(i))
		}
	}
	assert.Equal(t, []string{s.content("d/new")}, winners)
}

func TestWriteDoesNotBringBackARemovedFile(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	s.beforeMethods(func(wiphost.Call) { require.NoError(t, os.Remove(s.onDisk("f"))) })
	assert.Equal(t, wip.CodeNotFound, s.failure("/files/f", "write", args{"data": ""}))
	assert.Empty(t, s.namesOnDisk())
}

func TestCreateRefusesABadName(t *testing.T) {
	s := serve(t, t.TempDir(), true)
	for _, name := range []string{"", ".", "..", "a/b", "../a", "/a", "a/", "a\x00", strings.Repeat("x", 256), strings.Repeat("x", 1<<20)} {
		assert.Equal(t, wip.CodeInvalidArguments, s.failure("/files", "create", args{"name": name, "data": ""}), "%.20q", name)
	}
	assert.Empty(t, s.namesOnDisk())
	assert.Empty(t, s.failure("/files", "create", args{"name": strings.Repeat("x", 255), "data": ""}))
	assert.True(t, (&directory{disk: s.disk, path: "."}).refusesName(syscall.ENOENT))
	assert.False(t, (&directory{disk: s.disk, path: "gone"}).refusesName(syscall.ENOENT))
}
