package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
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

func aliasedSite(t *testing.T) *site {
	s := newSite(t, map[string]string{"d/f": "old", "link": "-> d/f", "dir": "-> d"})
	require.NoError(t, os.Link(s.onDisk("d/f"), s.onDisk("hard")))
	return s
}

func TestOf64WritersWithOneValidatorOneWins(t *testing.T) {
	for _, names := range [][]string{{"d/f"}, {"d/f", "link"}, {"d/f", "link", "dir/f"}} {
		t.Run(fmt.Sprint(names), func(t *testing.T) {
			s, paths := aliasedSite(t), entries(names...)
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

func TestWriteOutdatesTheValidatorOfAHardLink(t *testing.T) {
	s := aliasedSite(t)
	if runtime.GOOS == "windows" {
		t.Skip("the system shows no count of links")
	}
	before := s.validator("/files/hard")
	require.Empty(t, s.failure("/files/d/f", "write", args{"data": ""}))
	assert.NotEqual(t, before, s.validator("/files/hard"))
}

func TestWritersWithoutAValidatorAllSucceed(t *testing.T) {
	s, paths := aliasedSite(t), entries("d/f", "link", "dir/f")
	race(func(i int) { assert.Empty(t, s.failure(paths[i%3], "write", args{"data": []byte("new")})) })
	assert.Equal(t, "new", s.content("d/f"))
}

func TestEditAfterTheHostsCheckMismatches(t *testing.T) {
	s := newSite(t, map[string]string{"f": "old"})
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
	s := newSite(t, map[string]string{"f": "same"})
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
	s := aliasedSite(t)
	require.Empty(t, s.failure("/files/link", "write", args{"data": []byte("new")}))
	target, err := os.Readlink(s.onDisk("link"))
	require.NoError(t, err)
	assert.NotEmpty(t, target)
	require.Empty(t, s.failure("/files/link", "remove", args{}))
	assert.Equal(t, "new", s.content("d/f"))
	assert.Equal(t, "old", s.content("hard"))
	require.Empty(t, s.failure("/files/dir/f", "remove", args{}))
	s.requireAbsent("link", "d/f")
}

// What a reader can find at some moment is what a crash at that moment leaves.
func TestNoReaderFindsHalfAFile(t *testing.T) {
	contents := []string{strings.Repeat("a", 1<<20), strings.Repeat("b", 1<<19)}
	s := newSite(t, map[string]string{"f": contents[0]})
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
	s, failed := newSite(t, nil), errors.New("failed")
	assert.ErrorIs(t, s.disk.publish(".", []byte("text"), nil, func(string) error { return failed }), failed)
	assert.Empty(t, s.namesOnDisk())
}

func TestCreateOnATakenNameChangesNothing(t *testing.T) {
	s := newSite(t, map[string]string{"f": "old", "d/": "", "dangling": "-> nothing"})
	before := s.validator("/files/f")
	for _, name := range []string{"f", "d", "dangling"} {
		assert.Equal(t, "exists", call[union[string]](s, "/files", "create", args{"name": name, "data": []byte("new")}).Case)
	}
	assert.Equal(t, "old", s.content("f"))
	assert.Equal(t, before, s.validator("/files/f"))
	assert.Equal(t, []string{"d", "dangling", "f"}, s.namesOnDisk())
}

func TestOf64CreatorsOfOneNameOneWins(t *testing.T) {
	s := aliasedSite(t)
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
	s := newSite(t, map[string]string{"f": "old"})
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
}
