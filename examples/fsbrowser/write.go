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
	target := path.Join(d.path, args.Name)
	_, err := d.disk.root.Lstat(target)
	if errors.Is(err, fs.ErrNotExist) {
		// Unlike a rename, a hard link fails if the name has been taken meanwhile.
		err = d.disk.publish(d.path, args.Data, nil, func(draft string) error { return d.disk.root.Link(draft, target) })
		if err == nil {
			return tree.Path(ctx).Child(args.Name), nil
		}
	}
	switch {
	case err == nil || errors.Is(err, fs.ErrExist):
		return "", errExists
	case isAny(err, syscall.ENAMETOOLONG, syscall.EINVAL, syscall.EILSEQ):
		return "", wip.InvalidArguments("name: the file system refuses it: %v", cause(err))
	}
	return "", refuse(err)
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

func (f *file) Write(ctx context.Context, args WriteArgs) error {
	root := f.disk.root
	// A rename asks only for the directory's permission, so ask for the file's.
	if probe, err := root.OpenFile(f.path, os.O_WRONLY|syscall.O_NONBLOCK, 0); err == nil {
		probe.Close()
	} else if errors.Is(err, fs.ErrPermission) {
		return refuse(err)
	}
	return refuse(f.disk.publish(path.Dir(f.path), args.Data, f.info, func(draft string) error {
		return f.commit(ctx, func() error { return root.Rename(draft, f.path) })
	}))
}

func (f *file) Remove(ctx context.Context) error {
	if err := f.commit(ctx, func() error { return f.disk.root.Remove(f.link) }); err != nil {
		return refuse(err)
	}
	f.disk.syncDirectory(path.Dir(f.link))
	return nil
}

// commit makes a change, unless the file is gone or the validator is out of date.
func (f *file) commit(ctx context.Context, change func() error) error {
	f.disk.commit.Lock()
	defer f.disk.commit.Unlock()
	now, err := f.disk.root.Lstat(f.path)
	if err != nil {
		return err
	}
	if err := f.recheck(ctx, now); err != nil {
		return err
	}
	if err := change(); err != nil {
		return err
	}
	// The Host answers with a new validator only if this version is still on disk.
	if after, err := f.disk.root.Lstat(f.path); err == nil {
		f.info = after
	}
	return nil
}
