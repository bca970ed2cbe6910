//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// version is all that the system shows of a change. The inode tells a file from
// its replacement, and ctime moves even when a program puts mtime back.
func version(info fs.FileInfo) string {
	s := info.Sys().(*syscall.Stat_t)
	return fmt.Sprint(s.Dev, s.Ino, s.Nlink, s.Mode, s.Size, info.ModTime().UnixNano(), changeTime(s))
}

// plainName rules out the one character that no name can have.
func plainName(name string) bool { return !strings.Contains(name, "\x00") }

// isShortName is false, since only Windows gives a file a second, short name.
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
