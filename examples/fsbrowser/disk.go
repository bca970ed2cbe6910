package main

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/wipgo/wipgo/wip"
)

// maxLinks is how many symbolic links one name may lead through, as on Linux.
const maxLinks = 40

// A disk is the served directory. Its root keeps every access inside; serves
// and resolve decide what of the inside exists for callers.
type disk struct {
	root        *os.Root
	hidden      bool          // dot files are served
	prefixes    []string      // with which an absolute link can name the root
	pageTimeout time.Duration // how long one page may take
	listings    *listings

	// What the system can do. Tests change these to stand in for other systems.
	hardLink     func(existing, name string) error
	writeInPlace bool // a new file cannot be given all that the old one has

	// changing makes a last look at a file and its change one step. The Host's
	// locks cannot: they go by path, and a file may have several.
	changing sync.Mutex
}

func openDisk(dir string, hidden bool) (*disk, error) {
	info, err := os.Stat(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot serve %q: %w", dir, cause(err))
	}
	if !info.IsDir() {
		return nil, fmt.Errorf("cannot serve %q: it is not a directory", dir)
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot serve %q: %w", dir, cause(err))
	}
	d := &disk{
		root:         root,
		hidden:       hidden,
		pageTimeout:  5 * time.Second,
		listings:     newListings(maxKeptNames),
		hardLink:     root.Link,
		writeInPlace: !canCopyAttributes,
	}
	for _, prefix := range []string{resolved, absolute} {
		d.prefixes = append(d.prefixes, strings.TrimSuffix(filepath.ToSlash(prefix), "/")+"/")
	}
	return d, nil
}

// serves reports whether a file of this name can be an Object.
func (d *disk) serves(name string) bool {
	if strings.HasPrefix(name, draftPrefix) {
		return false
	}
	if strings.HasPrefix(name, ".") && !d.hidden {
		return false
	}
	return wip.ValidName(name) && plainName(name)
}

// resolve returns the file or directory that name leads to from dir, and its
// path. Both paths are relative to the root and free of links.
//
// The root would follow links by itself, but also into dot files.
func (d *disk) resolve(nearest openDir, dir, name string) (string, fs.FileInfo, error) {
	at := dir              // the directory that has been reached
	rest := []string{name} // the names still to follow from there
	links := 0
	for len(rest) > 0 {
		name, rest = rest[0], rest[1:]
		switch {
		case name == "" || name == ".":
			continue
		case name == ".." && at != ".":
			at = path.Dir(at)
			continue
		case !d.serves(name) || isShortName(d.root, at, name):
			return "", nil, fs.ErrNotExist
		}
		next := path.Join(at, name)
		from, short := nearest.shorten(d.root, next)
		info, err := from.Lstat(short)
		switch {
		case err != nil:
			return "", nil, err
		case len(rest) == 0 && (info.IsDir() || info.Mode().IsRegular()):
			return next, info, nil
		case info.IsDir():
			at = next
		case info.Mode().Type() == fs.ModeSymlink && links < maxLinks:
			var target string
			if at, target, err = d.readLink(next); err != nil {
				return "", nil, err
			}
			rest = append(strings.Split(target, "/"), rest...)
			links++
		default:
			return "", nil, fs.ErrNotExist
		}
	}
	info, err := d.root.Lstat(at)
	return at, info, err
}

// readLink returns a link's target, and the directory that it is relative to.
func (d *disk) readLink(link string) (dir, target string, err error) {
	if target, err = d.root.Readlink(link); err != nil {
		return "", "", err
	}
	target = filepath.ToSlash(target)
	if !path.IsAbs(target) && !filepath.IsAbs(target) {
		return path.Dir(link), target, nil
	}
	for _, prefix := range d.prefixes {
		if strings.HasPrefix(target+"/", prefix) {
			return ".", target[len(prefix)-1:], nil
		}
	}
	return "", "", fs.ErrNotExist
}

// resolveIn is resolve for one of many names in dir, which is open as handle.
func (d *disk) resolveIn(handle *os.Root, dir, name string) (string, fs.FileInfo, error) {
	if info, err := handle.Lstat(name); err == nil && (info.IsDir() || info.Mode().IsRegular()) {
		return path.Join(dir, name), info, nil
	}
	return d.resolve(openDir{}, dir, name)
}
