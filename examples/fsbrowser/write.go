package main

import (
	"context"
	"errors"
	"os"
	"path"
	"syscall"
)

func (f *file) Write(ctx context.Context, args WriteArgs) error {
	if f.disk.writeInPlace {
		return f.change(ctx, func() error { return f.overwrite(args.Data) })
	}
	// The draft is private until it has the file's own permissions.
	return refuse(f.disk.withDraft(path.Dir(f.path), args.Data, 0o600, func(draft string) error {
		return f.change(ctx, func() error { return f.replaceWith(draft) })
	}))
}

func (f *file) Remove(ctx context.Context) error {
	if err := f.change(ctx, func() error { return f.disk.root.Remove(f.link) }); err != nil {
		return refuse(err)
	}
	f.disk.syncDirectory(path.Dir(f.link))
	return nil
}

// change calls apply, unless the file is gone or the caller's validator is out of date.
func (f *file) change(ctx context.Context, apply func() error) error {
	f.disk.changing.Lock()
	defer f.disk.changing.Unlock()
	now, err := f.disk.root.Lstat(f.path)
	if err != nil {
		return refuse(err)
	}
	if err := f.recheck(ctx, now); err != nil {
		return err
	}
	if err := apply(); err != nil {
		return err
	}
	// The Host answers with a new validator only if this version is still on disk.
	if after, err := f.disk.root.Lstat(f.path); err == nil {
		f.info = after
	}
	return nil
}

// openForWriting does not wait on a FIFO that has taken the file's place.
func (f *file) openForWriting() (*os.File, error) {
	return f.disk.root.OpenFile(f.path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
}

// replaceWith puts a draft in the file's place. It copies the file's attributes
// only now, so that it does not undo a chmod made while the draft was written.
func (f *file) replaceWith(draft string) error {
	root := f.disk.root
	// A rename needs only the directory's permission, so this asks for the file's.
	old, err := f.openForWriting()
	if errors.Is(err, syscall.ETXTBSY) { // a running program can be replaced, though not written
		old, err = root.Open(f.path)
	}
	if err != nil {
		return err
	}
	defer old.Close()
	replacement, err := root.Open(draft)
	if err != nil {
		return err
	}
	defer replacement.Close()
	if err := copyAttributes(replacement, old); err != nil {
		return err
	}
	if err := replacement.Sync(); err != nil {
		return err
	}
	return root.Rename(draft, f.path)
}

// overwrite changes the content of the file itself. That keeps all else about it
// on any system, but is not one step. So only its first errors are refusals.
func (f *file) overwrite(data []byte) error {
	opened, err := f.openForWriting()
	if err != nil {
		return refuse(err)
	}
	defer opened.Close()
	info, err := opened.Stat()
	if err != nil {
		return refuse(err)
	}
	// The file grows first, so that a full disk shows while the old content is whole.
	overlap := min(info.Size(), int64(len(data)))
	if _, err := opened.WriteAt(data[overlap:], overlap); err != nil {
		if undoErr := opened.Truncate(info.Size()); undoErr != nil {
			return errors.Join(err, undoErr)
		}
		return refuse(err)
	}
	if _, err := opened.WriteAt(data[:overlap], 0); err != nil {
		return err
	}
	if err := opened.Truncate(int64(len(data))); err != nil {
		return err
	}
	f.disk.touch(f.path)
	return opened.Sync()
}
