package main

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"sync"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// maxChildren is the most entries that a directory shows when it is observed.
const maxChildren = 1000

// A directory is the Object of a directory on disk.
type directory struct {
	// Its fields never change. A mutex tells the Host that it need not wait for one of
	// the directory's methods before it looks up a child.
	_ sync.Mutex

	disk    *disk
	path    string // on disk, free of links
	parent  *directory
	depth   int     // in names below the mount
	nearest openDir // the nearest directory above that this request has open
}

// WIPVersion is a constant, so that files that come and go refuse neither a
// create nor the next page of a list.
func (d *directory) WIPVersion(context.Context) (string, error) { return "directory", nil }

// WIPDescription says why a directory shows no children, unless it is empty.
func (d *directory) WIPDescription(ctx context.Context) (string, error) {
	if d.repeatsAncestor() {
		return "A link back to a directory above it. Call list for its entries.", nil
	}
	err := d.checkSize(ctx)
	switch {
	case errors.Is(err, errTooManyNames):
		return "Over 1,000 entries, too many to show as children. Call list or search for them.", nil
	case unreachable(err):
		return "This directory cannot be read.", nil
	}
	return "", err
}

// checkSize returns errTooManyNames for a directory that is too large to show its children.
func (d *directory) checkSize(ctx context.Context) error {
	from, rest := d.nearest.shorten(d.disk.root, d.path)
	names, _, err := d.disk.readNames(ctx, from, rest, maxChildren)
	if err == nil && len(names) > maxChildren {
		// Some of the names are links, which count only if they lead somewhere.
		_, err = d.children(ctx)
	}
	return err
}

// WIPChild finds one child without reading the directory.
func (d *directory) WIPChild(ctx context.Context, name string) (any, error) {
	nearest := d.nearest.descend(ctx, d.disk.root, d.path)
	target, info, err := d.disk.resolve(nearest, d.path, name)
	if unreachable(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	return d.child(nearest, name, target, info), nil
}

// WIPChildren returns every child, or none if there are too many. A directory
// that cannot be read has none either, so that its parent can be observed.
func (d *directory) WIPChildren(ctx context.Context) ([]tree.Child, error) {
	if d.depth == tree.MaxDepth || d.repeatsAncestor() {
		return nil, nil
	}
	children, err := d.children(ctx)
	if errors.Is(err, errTooManyNames) || unreachable(err) {
		return nil, nil
	}
	return children, err
}

func (d *directory) children(ctx context.Context) ([]tree.Child, error) {
	handle, err := openDirectory(d.disk.root, d.path)
	if err != nil {
		return nil, err
	}
	defer handle.Close()
	names, _, err := d.disk.readNames(ctx, handle, ".", maxChildren)
	if err != nil {
		return nil, err
	}
	var children []tree.Child
	for _, n := range names {
		target, info, err := d.disk.resolveIn(handle, d.path, n.name)
		switch {
		case unreachable(err):
			continue
		case err != nil:
			return nil, err
		case len(children) == maxChildren:
			return nil, errTooManyNames
		}
		children = append(children, tree.Child{Name: n.name, Value: d.child(d.nearest, n.name, target, info)})
	}
	return children, nil
}

// child returns the Object for a name in d, which leads to target.
func (d *directory) child(nearest openDir, name, target string, info fs.FileInfo) any {
	if info.IsDir() {
		return &directory{disk: d.disk, path: target, parent: d, depth: d.depth + 1, nearest: nearest}
	}
	return &file{disk: d.disk, path: target, link: path.Join(d.path, name), info: info}
}

// repeatsAncestor reports whether a link has led back to a directory on the way
// here. With children, it would make a deep observation endless.
func (d *directory) repeatsAncestor() bool {
	for above := d.parent; above != nil; above = above.parent {
		if above.path == d.path {
			return true
		}
	}
	return false
}

func (d *directory) Get(ctx context.Context, args PageArgs) (Listing, error) {
	return d.List(ctx, args)
}

func (d *directory) List(ctx context.Context, args PageArgs) (Listing, error) {
	var items []Item
	w := walk{found: func(entry wip.Path, info fs.FileInfo) {
		if info.IsDir() {
			items = append(items, Item{Entry: entry, Kind: KindDirectory})
		} else {
			items = append(items, Item{Entry: entry, Kind: KindFile, Size: info.Size()})
		}
	}}
	next, err := w.page(ctx, d, args)
	return Listing{Items: items, NextCursor: next}, err
}

func (d *directory) Search(ctx context.Context, args SearchArgs) (Matches, error) {
	pattern, err := parseGlob(args.Pattern)
	if err != nil {
		return Matches{}, err
	}
	var items []wip.Path
	w := walk{pattern: pattern, found: func(entry wip.Path, _ fs.FileInfo) { items = append(items, entry) }}
	next, err := w.page(ctx, d, args.PageArgs)
	return Matches{Items: items, NextCursor: next}, err
}
