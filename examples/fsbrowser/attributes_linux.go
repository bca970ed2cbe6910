package main

import (
	"errors"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/wipgo/wipgo/wip"
)

// canCopyAttributes is true, since Linux shows even an ACL as an extended attribute.
const canCopyAttributes = true

// copyAttributes gives a draft all that the file which it replaces has, but for
// its content and times. If anything would be lost, it returns a refusal.
func copyAttributes(draft, old *os.File) error {
	want, err := old.Stat()
	if err != nil {
		return err
	}
	stat := want.Sys().(*syscall.Stat_t)
	if stat.Nlink > 1 {
		return wip.PermissionDenied("the file has %d hard links, and the others would keep the old content; "+
			"to part it from them, remove it and create it again", stat.Nlink)
	}
	// The order matters. An ACL grants access to the file's group, so that must be
	// right first. The mode comes after both, since each can clear setuid or setgid.
	if err := draft.Chown(int(stat.Uid), int(stat.Gid)); err != nil && !sameOwner(draft, stat) {
		return cannotKeep("owner and group", err)
	}
	if err := copyExtendedAttributes(int(draft.Fd()), int(old.Fd())); err != nil {
		return cannotKeep("ACL or extended attributes", err)
	}
	if err := copyFlags(int(draft.Fd()), int(old.Fd())); err != nil {
		return cannotKeep("chattr flags", err)
	}
	// Chmod fails on FAT, where the mode is right already, and elsewhere it may drop setgid without a word.
	_ = draft.Chmod(want.Mode())
	have, err := draft.Stat()
	if err == nil && have.Mode() != want.Mode() {
		return cannotKeep("mode", syscall.EPERM)
	}
	return err
}

func cannotKeep(what string, err error) error {
	return wip.PermissionDenied("the file's %s could not be kept: %v", what, cause(err))
}

// sameOwner tells a file system that has no chown from one that forbids it.
func sameOwner(f *os.File, want *syscall.Stat_t) bool {
	var have unix.Stat_t
	return unix.Fstat(int(f.Fd()), &have) == nil && have.Uid == want.Uid && have.Gid == want.Gid
}

// copyExtendedAttributes makes the draft's the same as the old file's. That may
// mean removing some: a new file inherits its directory's default ACL.
func copyExtendedAttributes(draft, old int) error {
	want, err := extendedAttributes(old)
	if err != nil {
		return err
	}
	have, err := extendedAttributes(draft)
	if err != nil {
		return err
	}
	for name := range have {
		if _, wanted := want[name]; !wanted {
			err = errors.Join(err, unix.Fremovexattr(draft, name))
		}
	}
	for name, value := range want {
		// Setting an SELinux label takes a privilege, even if it is the same.
		if present, ok := have[name]; !ok || present != value {
			err = errors.Join(err, unix.Fsetxattr(draft, name, []byte(value), 0))
		}
	}
	return err
}

// extendedAttributes returns an open file's, by name.
func extendedAttributes(fd int) (map[string]string, error) {
	buffer := make([]byte, 64<<10) // Linux's limit for a value, and for the list of names
	n, err := unix.Flistxattr(fd, buffer)
	if errors.Is(err, errors.ErrUnsupported) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	attributes := map[string]string{}
	for name := range strings.FieldsFuncSeq(string(buffer[:n]), func(r rune) bool { return r == 0 }) {
		n, err := unix.Fgetxattr(fd, name, buffer)
		if err != nil {
			return nil, err
		}
		attributes[name] = string(buffer[:n])
	}
	return attributes, nil
}

// copyFlags copies what chattr sets, such as "no dump".
func copyFlags(draft, old int) error {
	const userFlags = 0x000380ff // FS_FL_USER_MODIFIABLE; the rest say how the data is laid out
	want, err := unix.IoctlGetUint32(old, unix.FS_IOC_GETFLAGS)
	if err != nil {
		return nil // the file system has none
	}
	have, err := unix.IoctlGetUint32(draft, unix.FS_IOC_GETFLAGS)
	if err != nil || have&userFlags == want&userFlags {
		return err
	}
	return unix.IoctlSetPointerInt(draft, unix.FS_IOC_SETFLAGS, int(have&^userFlags|want&userFlags))
}
