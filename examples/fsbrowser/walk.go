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

	disk      *disk
	began     uint64 // the tick of the first page; see listings
	itemsLeft int
	bytesLeft int
	deadline  time.Time
	// timedOut is set only after a name has been visited, so that each page moves on.
	timedOut bool
	next     wip.Path // where the next page starts, once this one is over
}

// A level is a directory on the walk's way.
type level struct {
	path  string
	entry wip.Path
	depth int

	handle *os.Root // nil if its names are all that a search needs of it
	cached bool     // its names were read for an earlier page, so each may have changed
}

func (w *walk) isList() bool   { return w.pattern == "" }
func (w *walk) pageOver() bool { return w.next != "" }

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
	w.disk = d.disk
	w.began = from.began
	w.itemsLeft, w.bytesLeft = args.Limit, maxPageBytes
	w.deadline = time.Now().Add(d.disk.pageTimeout)

	err = w.walkDirectory(ctx, d.disk.root, d.path, level{path: d.path, entry: top, depth: d.depth}, from.position)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil:
		return "", refuse(err)
	case !w.pageOver():
		return "", nil
	}
	position := strings.TrimPrefix(string(w.next), string(top)+"/")
	return cursor{began: w.began, position: position}.encode(query), nil
}

// walkDirectory visits what lies in dir, from a position on, until the page is
// over. Name leads to dir from parent.
func (w *walk) walkDirectory(ctx context.Context, parent *os.Root, name string, dir level, position string) (err error) {
	if dir.depth == tree.MaxDepth { // what lies below could not be observed
		return nil
	}
	cache := w.disk.listings
	all, cached := cache.get(dir.path, w.began)
	if !cached {
		all = listing{dir: dir.path, readAt: cache.clock.Load()}
		all.names, all.size, err = w.disk.readNames(ctx, parent, name, math.MaxInt)
		if err != nil {
			return err
		}
	}
	dir.cached = cached

	if w.isList() || cached || slices.ContainsFunc(all.names, isDirectoryOrLink) {
		dir.handle, err = openDirectory(parent, name)
		if err != nil {
			return err
		}
		defer dir.handle.Close()
	}
	err = w.walkNames(ctx, dir, all.names, position)
	if w.pageOver() && all.size > maxChildren { // the next page starts in here
		cache.put(all)
	}
	return err
}

// walkNames visits dir's names from position on, which is a path below dir.
func (w *walk) walkNames(ctx context.Context, dir level, names []dirent, position string) error {
	first, below, _ := strings.Cut(position, "/")
	start, _ := slices.BinarySearchFunc(names, dirent{name: first}, compareNames)
	for _, n := range names[start:] {
		if n.name != first {
			below = ""
		}
		var err error
		if below == "" { // or else an earlier page has dealt with n itself
			err = w.visit(dir, n)
		}
		if err == nil && n.kind.IsDir() && !w.isList() && !w.pageOver() {
			err = w.enter(ctx, dir, n.name, below)
		}
		if err != nil && !unreachable(err) {
			return err
		}
		if w.pageOver() {
			break
		}
	}
	return nil
}

// visit adds n to the page if it belongs there, or ends the page at n.
func (w *walk) visit(dir level, n dirent) (err error) {
	wanted := w.isList() || w.pattern.matches(n.name)
	if !wanted && !n.kind.IsDir() {
		return nil
	}
	var info fs.FileInfo
	mayLeadNowhere := dir.cached || n.kind == fs.ModeSymlink
	if w.isList() || mayLeadNowhere {
		if _, info, err = w.disk.resolveIn(dir.handle, dir.path, n.name); err != nil {
			return err
		}
	}
	entry := dir.entry.Child(n.name)
	full := w.itemsLeft == 0 || w.bytesLeft <= 0
	switch {
	case w.timedOut, wanted && full:
		w.next = entry
	case wanted:
		w.found(entry, info)
		w.itemsLeft--
		w.bytesLeft -= len(entry)
	}
	if n.kind.IsDir() {
		w.timedOut = !time.Now().Before(w.deadline)
	}
	return nil
}

// enter walks a subdirectory. Links are never entered, so a walk ends.
func (w *walk) enter(ctx context.Context, dir level, name, position string) error {
	if dir.cached { // a link may have taken the directory's place
		info, err := dir.handle.Lstat(name)
		if err != nil || !info.IsDir() {
			return err
		}
	}
	below := level{path: path.Join(dir.path, name), entry: dir.entry.Child(name), depth: dir.depth + 1}
	return w.walkDirectory(ctx, dir.handle, name, below, position)
}
