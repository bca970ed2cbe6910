package main

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// A dirent is a name in a directory, with its type when the directory was read.
type dirent struct {
	name string
	kind fs.FileMode // 0, fs.ModeDir or fs.ModeSymlink
}

func compareNames(a, b dirent) int { return strings.Compare(a.name, b.name) }

func isDirectoryOrLink(n dirent) bool { return !n.kind.IsRegular() }

var errTooManyNames = errors.New("the directory has too many entries")

// openDirectory opens name as a Root. Without the "/.", it would wait for ever
// on a FIFO that has taken the directory's place.
func openDirectory(in *os.Root, name string) (*os.Root, error) { return in.OpenRoot(name + "/.") }

// readNames returns the served names in a directory, sorted, and how many it
// read to find them. It stops with errTooManyNames once it has found more than
// limit files and directories. Links do not count, since they may lead nowhere.
func (d *disk) readNames(ctx context.Context, in *os.Root, name string, limit int) (names []dirent, read int, err error) {
	dir, err := openForNames(in, name)
	if err != nil {
		return nil, 0, err
	}
	defer dir.Close()
	for count := 0; count <= limit; {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		batch, err := dir.ReadDir(512)
		if errors.Is(err, io.EOF) {
			slices.SortFunc(names, compareNames)
			return names, read, nil
		}
		if err != nil {
			return nil, 0, err
		}
		read += len(batch)
		names = slices.Grow(names, len(batch))
		for _, e := range batch {
			isSpecial := e.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 // a FIFO, a socket or a device
			if isSpecial || !d.serves(e.Name()) {
				continue
			}
			names = append(names, dirent{name: e.Name(), kind: e.Type()})
			if e.Type() != fs.ModeSymlink {
				count++
			}
		}
	}
	return nil, 0, errTooManyNames
}
