//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/wipgo/wipgo/wip"
)

// version is all that the system shows of a change. The inode tells a file from
// its replacement, and ctime moves even when a program puts mtime back.
func version(info fs.FileInfo) string {
	s := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(s.Dev, s.Ino, s.Nlink, s.Mode, s.Size, info.ModTime().UnixNano(), changeTime(s))
}

func plainName(name string) bool { return !strings.Contains(name, "\x00") }

func isShortName(*os.Root, string, string) bool { return false }

// openForNames opens a directory for ReadDir. For a file that a Root opened,
// ReadDir calls lstat on every entry; for a duplicate of it, it takes the types
// that the directory itself holds.
func openForNames(in *os.Root, name string) (*os.File, error) {
	// The "/." asks for the permission to reach what the names stand for. Without
	// O_NONBLOCK, package os takes four calls to set that and to unset it.
	dir, err := in.OpenFile(name+"/.", os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	fd, err := unix.FcntlInt(dir.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), dir.Name()), nil
}

func copyOwner(f *os.File, like fs.FileInfo) error {
	info, err := f.Stat()
	if err != nil {
		return err
	}
	have, want := info.Sys().(*syscall.Stat_t), like.Sys().(*syscall.Stat_t)
	if have.Uid == want.Uid && have.Gid == want.Gid {
		return nil
	}
	if err := f.Chown(int(want.Uid), int(want.Gid)); err != nil {
		return wip.PermissionDenied("the file's owner and group could not be kept: %v", cause(err))
	}
	return nil
}
