package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// with returns a terminal that differs in one variable.
func (term terminal) with(name, value string) terminal {
	term.env = maps.Clone(term.env)
	term.env[name] = value
	return term
}

// ok runs a line that has no quotes, and must succeed.
func (term terminal) ok(t *testing.T, line string) string {
	t.Helper()
	got := term.wip(strings.Fields(line)...)
	require.Equal(t, screen{stdout: got.stdout}, got, line)
	return got.stdout
}

func (term terminal) refused(t *testing.T, line string) {
	t.Helper()
	got := term.wip(strings.Fields(line)...)
	require.Equal(t, exitFailed, got.status, line)
	assert.Contains(t, got.stderr, "wip: validator_mismatch: ")
}

func TestAWriteIsRefusedIfSomeoneEditedAfterALook(t *testing.T) {
	for _, look := range []string{"call /notes/1 get", "inspect /notes/1", "call /notes/1 read", "call /notes list --then get"} {
		me := terminalAt(t, notesHandler(t, "old"))
		them := me.with("WIP_SESSION", "theirs")
		me.ok(t, look)
		them.ok(t, "call /notes/1 edit text=theirs")
		them.ok(t, look)
		me.refused(t, "call /notes/1 edit text=mine")
		me.refused(t, "call /notes/1 edit text=mine")
		assert.Contains(t, me.wip("call", "/notes/1", "complete", "--json").stderr, `"code":"validator_mismatch"`)
		assert.Contains(t, them.ok(t, "call /notes/1 get"), "theirs")

		me.ok(t, look)
		me.ok(t, "call /notes/1 edit text=mine")
		them.ok(t, "call /notes/1 edit text=forced --force")
		me.ok(t, "call /notes/1 edit text=again") // the write before used the look up
	}
}

func TestAWriteDoesNotLandOnTheNextObjectAtAPath(t *testing.T) {
	me := terminalAt(t, notesHandler(t, "same", "same"))
	me.ok(t, "inspect /notes/current")
	me.with("WIP_SESSION", "theirs").ok(t, "call /notes/1 complete")
	me.refused(t, "call /notes/current complete")
	assert.Contains(t, me.ok(t, "call /notes/2 get"), `"done": false`)
}

func TestEachEndpointAndCallerHasItsOwnMemory(t *testing.T) {
	handler := notesHandler(t, "old")
	me := terminalAt(t, handler).with("WIP_TOKEN", "hunter2-hunter2")
	me.ok(t, "inspect /notes/1")
	for _, other := range []terminal{me.with("WIP_TOKEN", "other"), me.with("WIP_ENDPOINT", terminalAt(t, handler).env["WIP_ENDPOINT"])} {
		other.ok(t, "call /notes/1 edit text="+other.env["WIP_TOKEN"][:5])
		other.ok(t, "call /notes/1 get")
		me.refused(t, "call /notes/1 complete")
	}

	files := 0
	root := filepath.Join(me.env["WIP_CACHE_DIR"], "seen")
	require.NoError(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(t, err)
		info, err := entry.Info()
		require.NoError(t, err)
		if runtime.GOOS != "windows" {
			assert.Zero(t, info.Mode().Perm()&0o077, path)
		}
		content, _ := os.ReadFile(path)
		assert.NotContains(t, path+string(content), "hunter2")
		files++
		return nil
	}))
	assert.Greater(t, files, 6)
}

func TestALookExpiresAndIsSweptAway(t *testing.T) {
	me := terminalAt(t, notesHandler(t, "old"))
	them := me.with("WIP_SESSION", "theirs")
	me.ok(t, "call /notes/1 get")
	them.ok(t, "call /notes/1 edit text=theirs")
	snapshots, err := filepath.Glob(filepath.Join(me.env["WIP_CACHE_DIR"], "seen", "*", "*"))
	require.NoError(t, err)
	require.Len(t, snapshots, 1)

	require.NoError(t, os.WriteFile(snapshots[0], []byte("{"), 0o600))
	me.refused(t, "call /notes/1 complete") // a damaged look is not taken for none

	long, dir := time.Now().Add(-13*time.Hour), filepath.Dir(snapshots[0])
	for _, name := range []string{snapshots[0], dir, filepath.Join(dir, "..", "swept")} {
		require.NoError(t, os.Chtimes(name, long, long))
	}
	me.ok(t, "call /notes/1 complete")
	them.ok(t, "call /notes/1 get")
	assert.NoDirExists(t, dir)
}

func TestAReadSaysSoIfItCannotBeRemembered(t *testing.T) {
	term := terminalAt(t, notesHandler(t, "old"))
	for _, cache := range []string{"", os.Args[0]} { // none, and a file
		got := term.with("WIP_CACHE_DIR", cache).wip("call", "/notes/1", "get")
		assert.Equal(t, exitDone, got.status)
		assert.Contains(t, got.stdout, "old")
		assert.Contains(t, got.stderr, "a later write will not be checked")
	}
}

// TestMain lets the test binary stand in for the command, so that real shells can run it.
func TestMain(m *testing.M) {
	if os.Getenv("WIP_TEST_AS_COMMAND") != "" {
		main()
	}
	os.Exit(m.Run())
}

// script runs shell commands in which $WIP is the command, and returns their output.
func (term terminal) script(t *testing.T, commands string) string {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the scripts rely on how Linux tells a subshell from another script")
	}
	self, err := os.Executable()
	require.NoError(t, err)
	cmd := exec.CommandContext(t.Context(), "sh", "-c", commands)
	cmd.Dir, cmd.Env = t.TempDir(), []string{"WIP=" + self, "WIP_TEST_AS_COMMAND=1", "PATH=" + os.Getenv("PATH"), "GORACE=atexit_sleep_ms=0"}
	for name, value := range term.env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

func TestAScriptKeepsItsLooksAcrossSubshellsAndApartFromOtherScripts(t *testing.T) {
	assert.Equal(t, "theirs 0\nmine 1\n", terminalAt(t, notesHandler(t, "old")).script(t, `
		old=$(timeout 60 "$WIP" call /notes/1 get | cat)
		sh -c '"$WIP" call /notes/1 edit text=theirs >/dev/null; echo theirs $?; "$WIP" call /notes/1 get >/dev/null; true'
		"$WIP" call /notes/1 edit text=mine 2>/dev/null; echo mine $?`))
}

func TestAClosedPipeDoesNotHideThatAWriteRan(t *testing.T) {
	// Descriptor 4 is a pipe whose only reader has been closed.
	out := terminalAt(t, notesHandler(t, "old")).script(t, `
		mkfifo pipe; exec 3<>pipe 4>pipe 3<&-
		"$WIP" call /notes/1 get >&4; echo read $?
		"$WIP" call /notes/1 complete >&4; echo write $?`)
	assert.Regexp(t, `^read 141\nwip: the operation ran, but its result could not be written: .*\nwrite 3\n$`, out)
}
