//go:build unix

package main

import (
	"io/fs"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

func TestFIFOAndSocketAreLeftOut(t *testing.T) {
	s := newFixture(t, map[string]string{"a": "", "to-fifo": "-> fifo"})
	require.NoError(t, syscall.Mkfifo(s.onDisk("fifo"), 0o644))
	t.Chdir(s.dir) // a socket's path must be short
	socket, err := net.Listen("unix", "socket")
	require.NoError(t, err)
	defer socket.Close()
	s.requireOnly("a")
	s.requireAbsent("fifo", "fifo/below", "socket", "to-fifo")
	_, err = openDisk(s.onDisk("fifo"), false)
	assert.ErrorContains(t, err, "not a directory")
}

func TestFIFOThatTakesAnObjectsPlaceHangsNothing(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "text"})
	info, err := os.Stat(s.onDisk("f"))
	require.NoError(t, err)
	require.NoError(t, syscall.Mkfifo(s.onDisk("fifo"), 0o644))
	_, err = (&file{disk: s.disk, path: "fifo", info: info}).Read(t.Context(), RangeArgs{Length: 1})
	assert.Error(t, err)
	children, err := (&directory{disk: s.disk, path: "fifo"}).WIPChildren(t.Context())
	assert.NoError(t, err)
	assert.Empty(t, children)
}

func TestWriteKeepsTheMode(t *testing.T) {
	for want, mode := range map[string]fs.FileMode{"0755": 0o755, "0600": 0o600, "0666": 0o666, "4750": 0o750 | fs.ModeSetuid} {
		for _, name := range []string{"f", "link"} {
			s := newFixture(t, map[string]string{"f": "old", "link": "-> f"})
			require.NoError(t, os.Chmod(s.onDisk("f"), mode))
			require.Empty(t, s.failure("/files/"+name, "write", args{"data": []byte("newer")}))
			info, err := os.Stat(s.onDisk("f"))
			require.NoError(t, err)
			assert.Equal(t, mode, info.Mode())
			assert.Equal(t, Status{5, info.ModTime().In(time.UTC), want}, call[Status](s, "/files/"+name, "stat", args{}))
			assert.Equal(t, []string{"f", "link"}, s.namesOnDisk())
		}
	}
}

func TestWriteKeepsTheOwner(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	if os.Chown(s.onDisk("f"), 1234, 5678) != nil {
		t.Skip("only root can give a file away")
	}
	require.Empty(t, s.failure("/files/f", "write", args{"data": ""}))
	var stat syscall.Stat_t
	require.NoError(t, syscall.Stat(s.onDisk("f"), &stat))
	assert.Equal(t, [2]uint32{1234, 5678}, [2]uint32{stat.Uid, stat.Gid})
}

func TestWhatTheSystemForbidsIsDeniedAndSpoilsNothingElse(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root is forbidden nothing")
	}
	s := newFixture(t, map[string]string{"closed/a": "", "fixed/a": "", "names-only/a": "", "private": "", "read-only": "old"})
	for name, mode := range map[string]fs.FileMode{"closed": 0, "fixed": 0o555, "names-only": 0o444, "private": 0, "read-only": 0o444} {
		require.NoError(t, os.Chmod(s.onDisk(name), mode))
		t.Cleanup(func() { _ = os.Chmod(s.onDisk(name), 0o755) })
	}
	assert.Len(t, s.observe("/files", 3).Children, 5)
	assert.Equal(t, entries("fixed/a"), s.all("/files", args{"pattern": "a"}))
	for _, code := range []wip.Code{
		s.failure("/files/closed", "list", args{}),
		s.failure("/files/private", "read", args{}),
		s.failure("/files/read-only", "write", args{"data": ""}),
		s.failure("/files/fixed", "create", args{"name": "b", "data": ""}),
		s.failure("/files/fixed/a", "remove", args{}),
	} {
		assert.Equal(t, wip.CodePermissionDenied, code)
	}
	assert.Equal(t, "old", s.content("read-only"))
}
