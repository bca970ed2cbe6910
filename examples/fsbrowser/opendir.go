package main

import (
	"context"
	"os"
	"strings"
)

// reopenEvery is how many names deep a lookup goes before it opens another directory.
const reopenEvery = 8

// An openDir is a directory that stays open while a request looks up what lies
// below it. An os.Root opens every directory of a path on each access, so
// starting from the top each time would make a lookup quadratic in its depth.
//
// The zero value stands for the top.
type openDir struct {
	handle *os.Root
	prefix string // its path and a slash
}

// shorten returns the shortest way to path: from o if path lies below it, or else from root.
func (o openDir) shorten(root *os.Root, path string) (from *os.Root, rest string) {
	rest, isBelow := strings.CutPrefix(path, o.prefix)
	if o.handle == nil || !isBelow {
		return root, path
	}
	return o.handle, rest
}

// descend returns the openDir from which to look up what lies in dir: o while
// dir is near, or else dir itself, which then stays open until ctx ends.
func (o openDir) descend(ctx context.Context, root *os.Root, dir string) openDir {
	from, rest := o.shorten(root, dir)
	if strings.Count(rest, "/") < reopenEvery {
		return o
	}
	handle, err := openDirectory(from, rest)
	if err != nil {
		return o // the lookup that follows meets the same error, and reports it
	}
	context.AfterFunc(ctx, func() { handle.Close() })
	return openDir{handle: handle, prefix: dir + "/"}
}
