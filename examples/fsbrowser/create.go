package main

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"
	"syscall"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

var errExists = errors.New("the name is taken")

func (d *directory) Create(ctx context.Context, args CreateArgs) (wip.Path, error) {
	if err := d.checkNewName(args.Name); err != nil {
		return "", err
	}
	err := d.disk.create(path.Join(d.path, args.Name), args.Data)
	switch {
	case err == nil:
		return tree.Path(ctx).Child(args.Name), nil
	case errors.Is(err, fs.ErrExist):
		return "", errExists
	case d.refusesName(err):
		return "", wip.InvalidArguments("name: the file system refuses it: %v", cause(err))
	}
	return "", refuse(err)
}

// refusesName reports whether err is how the file system turns down a new name.
func (d *directory) refusesName(err error) bool {
	if errors.Is(err, fs.ErrNotExist) { // exFAT's answer to "a?b", unless the directory is gone
		_, err := d.disk.root.Lstat(d.path)
		return err == nil
	}
	return isAny(err, syscall.ENAMETOOLONG, syscall.EINVAL, syscall.EILSEQ)
}

// checkNewName does not look at the disk, so its answer reveals no dot file.
func (d *directory) checkNewName(name string) error {
	switch {
	case !wip.ValidName(name) || !plainName(name):
		return wip.InvalidArguments(`name: it must be one file name: not empty, "." or "..", and without a slash or a character that the system forbids`)
	case strings.HasPrefix(name, draftPrefix):
		return wip.InvalidArguments("name: those that start with %s are reserved", draftPrefix)
	case !d.disk.serves(name):
		return wip.InvalidArguments("name: it starts with a dot, and the Host runs without -hidden")
	case d.depth == tree.MaxDepth:
		return wip.ResourceLimitExceeded("the file would lie deeper than the limit of %d names", tree.MaxDepth)
	}
	return nil
}

// create makes a file at target, or returns fs.ErrExist. It never replaces anything.
func (d *disk) create(target string, data []byte) error {
	_, err := d.root.Lstat(target)
	if err == nil {
		return fs.ErrExist
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return d.withDraft(path.Dir(target), data, 0o666, func(draft string) error {
		// Unlike a rename, a hard link fails if the name has been taken meanwhile.
		err := d.hardLink(draft, target)
		if err == nil || errors.Is(err, fs.ErrExist) {
			return err
		}
		// Systems disagree on the error for "no hard links here". Any other cause comes up again.
		return d.reserveAndRename(draft, target)
	})
}

// reserveAndRename gives a draft its name on a file system without hard links,
// such as FAT. An empty file takes the name first, which fails if it is taken.
func (d *disk) reserveAndRename(draft, target string) error {
	d.changing.Lock() // or a write to the empty file would be lost
	defer d.changing.Unlock()
	empty, err := d.root.OpenFile(target, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	empty.Close()
	if err := d.root.Rename(draft, target); err != nil {
		_ = d.root.Remove(target)
		return err
	}
	return nil
}
