package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// version is all that the system's FileInfo shows of a change.
func version(info fs.FileInfo) string {
	s := info.Sys().(*syscall.Win32FileAttributeData)
	return fmt.Sprint(s.FileAttributes, info.Size(), s.CreationTime, s.LastWriteTime)
}

// plainName rules out names that Windows takes for a path, a stream, a device
// or another name.
func plainName(name string) bool {
	return filepath.IsLocal(name) && !strings.ContainsAny(name, `\<>:"|?*`) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r < ' ' }) && strings.TrimRight(name, ". ") == name
}

// isShortName reports whether name can only be an 8.3 alias, as GIT~1 is of .git.
func isShortName(root *os.Root, dir, name string) bool {
	if !strings.Contains(name, "~") || len(name) > len("FILENAME.EXT") {
		return false
	}
	entries, _ := fs.ReadDir(root.FS(), dir)
	return !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
}

func openForNames(in *os.Root, name string) (*os.File, error) { return in.Open(name) }
