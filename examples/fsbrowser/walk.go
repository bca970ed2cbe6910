package main

import (
	"context"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// maxPageBytes ends a page of very long paths before its limit.
const maxPageBytes = 4 << 20

// A walk makes one page of a list or a search. It visits names in sorted order,
// each directory just before what it holds.
type walk struct {
	pattern glob // "" for a list, which takes every name and stays in its directory
	// found takes the page's items. Only a list can count on info.
	found func(entry wip.Path, info fs.FileInfo)

	disk         *disk
	began        uint64
	items, bytes int // the room left on the page
	deadline     time.Time
	late         bool     // the deadline has passed, and the walk has moved on from its cursor
	next         wip.Path // where the next page starts, once this one is over
}

// A level is a directory on the walk's way.
type level struct {
	handle *os.Root // nil if its names are all that a search needs of it
	path   string
	entry  wip.Path
	depth  int
}

// page walks d from the cursor on, and returns the next cursor, or "" at the end.
func (w *walk) page(ctx context.Context, d *directory, args PageArgs) (next string, err error) {
	top := tree.Path(ctx)
	query := string(top) + "/" + string(w.pattern)
	var from cursor
	if args.Cursor == "" {
		from.began = d.disk.listings.clock.Add(1)
	} else if from, err = decodeCursor(args.Cursor, query); err != nil {
		return "", err
	}
	w.disk, w.began, w.deadline = d.disk, from.began, time.Now().Add(d.disk.patience)
	w.items, w.bytes = args.Limit, maxPageBytes

	if err := w.through(ctx, d.disk.root, d.path, level{path: d.path, entry: top, depth: d.depth}, from.position); ctx.Err() != nil {
		return "", ctx.Err()
	} else if err != nil || w.next == "" {
		return "", refuse(err)
	}
	return cursor{w.began, string(w.next[len(top)+1:])}.encode(query), nil
}

// through visits what lies in dir, from a position on, until the page is over.
// Name leads to dir from above.
func (w *walk) through(ctx context.Context, above *os.Root, name string, dir level, position string) (err error) {
	if dir.depth == tree.MaxDepth { // what lies below could not be observed
		return nil
	}
	kept := w.disk.listings
	all, stale := kept.get(dir.path, w.began)
	if !stale {
		all = listing{dir: dir.path, read: kept.clock.Load()}
		if all.names, all.size, err = w.disk.readNames(ctx, above, name, math.MaxInt); err != nil {
			return err
		}
	}
	if w.pattern == "" || stale || slices.ContainsFunc(all.names, func(n dirent) bool { return n.kind != 0 }) {
		if dir.handle, err = openDirectory(above, name); err != nil {
			return err
		}
		defer dir.handle.Close()
	}
	err = w.along(ctx, dir, all.names, stale, position)
	if w.next != "" && all.size > maxChildren { // the next page starts in here
		kept.put(all)
	}
	return err
}

// along visits names. They are stale if they were read for an earlier page.
func (w *walk) along(ctx context.Context, dir level, names []dirent, stale bool, position string) error {
	first, below, _ := strings.Cut(position, "/")
	start, _ := slices.BinarySearchFunc(names, first, func(n dirent, name string) int { return strings.Compare(n.name, name) })
	for _, n := range names[start:] {
		if n.name != first {
			below = ""
		}
		var err error
		if below == "" { // or else an earlier page has dealt with n itself
			err = w.visit(dir, n, stale)
		}
		if err == nil && w.next == "" && w.pattern != "" && n.kind == fs.ModeDir {
			err = w.enter(ctx, dir, n.name, stale, below)
		}
		if w.next != "" || err != nil && !unreachable(err) {
			return err
		}
	}
	return nil
}

// visit adds n to the page if it belongs there, or ends the page at n.
func (w *walk) visit(dir level, n dirent, stale bool) (err error) {
	wanted := w.pattern == "" || w.pattern.matches(n.name)
	if !wanted && n.kind != fs.ModeDir {
		return nil
	}
	var info fs.FileInfo
	if w.pattern == "" || stale || n.kind == fs.ModeSymlink {
		if _, info, err = w.disk.inspect(dir.handle, dir.path, n.name); err != nil {
			return err
		}
	}
	entry := dir.entry.Child(n.name)
	switch {
	case w.late || wanted && (w.items == 0 || w.bytes <= 0):
		w.next = entry
	case wanted:
		w.found(entry, info)
		w.items, w.bytes = w.items-1, w.bytes-len(entry)
	}
	if n.kind == fs.ModeDir {
		w.late = !time.Now().Before(w.deadline)
	}
	return nil
}

// enter goes through a subdirectory. Links are never entered, so a walk ends.
func (w *walk) enter(ctx context.Context, dir level, name string, stale bool, position string) error {
	if stale { // a link may have taken the directory's place
		if info, err := dir.handle.Lstat(name); err != nil || !info.IsDir() {
			return err
		}
	}
	below := level{path: path.Join(dir.path, name), entry: dir.entry.Child(name), depth: dir.depth + 1}
	return w.through(ctx, dir.handle, name, below, position)
}
