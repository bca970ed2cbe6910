package main

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path"
	"time"
)

// draftPrefix starts the name of a file that is still being written. Such a
// file is never served.
const draftPrefix = ".fsbrowser-"

// withDraft writes data to a new file in dir, the draft, and has publish give
// it its real name once it is safely on disk. So no reader, and no crash, finds
// half a file.
func (d *disk) withDraft(dir string, data []byte, mode fs.FileMode, publish func(draft string) error) error {
	draft := path.Join(dir, draftPrefix+rand.Text())
	f, err := d.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	err = errors.Join(err, f.Sync(), f.Close())
	if err == nil {
		d.touch(draft)
		err = publish(draft)
	}
	_ = d.root.Remove(draft) // after a rename it is gone already
	if err == nil {
		d.syncDirectory(dir)
	}
	return err
}

// touch stamps a file with the exact time. The system's own stamp may be coarse
// and inodes are reused, so two quick writes could otherwise end in the same version.
func (d *disk) touch(name string) { _ = d.root.Chtimes(name, time.Time{}, time.Now()) }

// syncDirectory makes a change of names outlast a crash, where the system can.
// The change is in force either way, so a failure is not the call's.
func (d *disk) syncDirectory(dir string) {
	if f, err := d.root.Open(dir); err == nil {
		_ = f.Sync()
		f.Close()
	}
}
