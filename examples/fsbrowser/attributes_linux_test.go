package main

import (
	"encoding/binary"
	"errors"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// aclForOneUser is "user::rw-, user:1234:rw-, group::---, mask::rw-, other::---", as Linux stores it.
func aclForOneUser() []byte {
	const version, none = 2, 1<<32 - 1
	acl := binary.LittleEndian.AppendUint32(nil, version)
	for _, e := range []struct {
		Tag, Permissions uint16
		ID               uint32
	}{{0x01, 6, none}, {0x02, 6, 1234}, {0x04, 0, none}, {0x10, 6, none}, {0x20, 0, none}} {
		acl, _ = binary.Append(acl, binary.LittleEndian, e)
	}
	return acl
}

func (s *fixture) setAttribute(name, attribute string, value []byte) {
	err := unix.Setxattr(s.onDisk(name), attribute, value, 0)
	if errors.Is(err, errors.ErrUnsupported) {
		s.Skip("the file system has no", attribute)
	}
	require.NoError(s, err)
}

// attribute returns nil if the file has no such attribute.
func (s *fixture) attribute(name, attribute string) []byte {
	value := make([]byte, 1024)
	n, err := unix.Getxattr(s.onDisk(name), attribute, value)
	if errors.Is(err, unix.ENODATA) {
		return nil
	}
	require.NoError(s, err)
	return value[:n]
}

func (s *fixture) mode(name string) string {
	return call[Status](s, "/files/"+name, "stat", args{}).Mode
}

func (s *fixture) rewrite(name string) {
	require.Empty(s, s.failure("/files/"+name, "write", args{"data": []byte("new")}))
	require.Equal(s, "new", s.content(name))
}

func TestWriteKeepsTheACLAndExtendedAttributes(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	require.NoError(t, os.Chmod(s.onDisk("f"), 0o600))
	want := map[string][]byte{"system.posix_acl_access": aclForOneUser(), "user.origin": []byte("a\x00b"), "user.empty": {}}
	for attribute, value := range want {
		s.setAttribute("f", attribute, value)
	}
	s.rewrite("f")
	for attribute, value := range want {
		assert.Equal(t, value, s.attribute("f", attribute), attribute)
	}
	assert.Equal(t, "0660", s.mode("f"), "the group's bits show the ACL's mask")
}

func TestWriteDoesNotTakeOnTheDirectorysDefaultACL(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	require.NoError(t, os.Chmod(s.onDisk("f"), 0o640))
	s.setAttribute(".", "system.posix_acl_default", aclForOneUser())
	s.rewrite("f")
	assert.Nil(t, s.attribute("f", "system.posix_acl_access"))
	assert.Equal(t, "0640", s.mode("f"))
}

func TestWriteDoesNotUndoAChmodDuringTheCall(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	s.beforeMethods(func(call wiphost.Call) {
		if call.Operation == "write" {
			require.NoError(t, os.Chmod(s.onDisk("f"), 0o600))
		}
	})
	s.rewrite("f")
	assert.Equal(t, "0600", s.mode("f"))
}

func TestWriteKeepsChattrFlags(t *testing.T) {
	const noDump = 0x40
	s := newFixture(t, map[string]string{"f": "old"})
	open := func() int {
		f, err := os.Open(s.onDisk("f"))
		require.NoError(t, err)
		t.Cleanup(func() { f.Close() })
		return int(f.Fd())
	}
	flags, err := unix.IoctlGetUint32(open(), unix.FS_IOC_GETFLAGS)
	if err != nil || unix.IoctlSetPointerInt(open(), unix.FS_IOC_SETFLAGS, int(flags|noDump)) != nil {
		t.Skip("the file system has no such flags")
	}
	s.rewrite("f")
	kept, err := unix.IoctlGetUint32(open(), unix.FS_IOC_GETFLAGS)
	require.NoError(t, err)
	assert.Equal(t, flags|noDump, kept)
}

func TestWriteRefusesToPartHardLinks(t *testing.T) {
	s := newFixture(t, map[string]string{"f": "old"})
	require.NoError(t, os.Link(s.onDisk("f"), s.onDisk("hard")))
	before := s.validator("/files/f")
	_, err := s.send("/files/f", "write", args{"data": []byte("new")}, before)
	assert.Equal(t, wip.CodePermissionDenied, codeOf(err))
	assert.ErrorContains(t, err, "2 hard links")
	assert.Equal(t, "old", s.content("f"))
	assert.Equal(t, before, s.validator("/files/f"))
	assert.Equal(t, []string{"f", "hard"}, s.namesOnDisk())
}
