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

// publish writes data to a draft in dir, and has place give it its real name
// once it is safely on disk. So no reader, and no crash, finds half a file.
// The draft gets the owner and mode of like, unless that is nil.
func (d *disk) publish(dir string, data []byte, like fs.FileInfo, place func(draft string) error) error {
	draft, mode := path.Join(dir, draftPrefix+rand.Text()), fs.FileMode(0o666)
	if like != nil {
		mode = 0o600 // the content may be private
	}
	f, err := d.root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = errors.Join(fill(f, data, like), f.Close())
	if err == nil {
		// The system's own stamp may be coarse and inodes are reused, so two quick
		// writes could otherwise end in the same version.
		_ = d.root.Chtimes(draft, time.Time{}, time.Now())
		err = place(draft)
	}
	_ = d.root.Remove(draft) // after a rename it is gone already
	if err == nil {
		d.syncDirectory(dir)
	}
	return err
}

func fill(f *os.File, data []byte, like fs.FileInfo) error {
	if _, err := f.Write(data); err != nil {
		return err
	}
	if like != nil {
		// The mode comes last, since writing and a new owner both clear setuid.
		if err := copyOwner(f, like); err != nil {
			return err
		}
		if err := f.Chmod(like.Mode()); err != nil {
			return err
		}
	}
	return f.Sync()
}

// syncDirectory makes a change of names outlast a crash, where the system can.
// The change is in force either way, so a failure is not the call's.
func (d *disk) syncDirectory(dir string) {
	if f, err := d.root.Open(dir); err == nil {
		_ = f.Sync()
		f.Close()
	}
}
