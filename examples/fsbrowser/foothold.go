package main

import (
	"context"
	"os"
	"strings"
)

// stride is how many names a lookup goes on from one foothold.
const stride = 8

// A foothold is an open directory on a request's way down. A Root opens every
// directory of a path for each access, so without footholds a lookup would be
// quadratic in its depth. The zero value is none.
type foothold struct {
	handle *os.Root
	prefix string // its path and a slash
}

// reach returns the nearest way to a path: from f if it lies below, or else from root.
func (f foothold) reach(root *os.Root, path string) (*os.Root, string) {
	if rest, below := strings.CutPrefix(path, f.prefix); below && f.handle != nil {
		return f.handle, rest
	}
	return root, path
}

// advance returns the foothold for what lies in dir. A new one lasts as long as ctx.
func (f foothold) advance(ctx context.Context, root *os.Root, dir string) foothold {
	from, rest := f.reach(root, dir)
	if strings.Count(rest, "/") < stride {
		return f
	}
	handle, err := openDirectory(from, rest)
	if err != nil { // the next lookup meets it too
		return f
	}
	context.AfterFunc(ctx, func() { handle.Close() })
	return foothold{handle, dir + "/"}
}
