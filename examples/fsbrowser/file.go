package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

// A file is the Object of a regular file. Each visit looks it up anew.
type file struct {
	disk *disk
	path string // on disk, free of links
	link string // the name that led to it; the same as path, unless that is a link
	info fs.FileInfo
}

// WIPVersion follows the disk, so that another program's edit is noticed.
func (f *file) WIPVersion(context.Context) (string, error) { return version(f.info), nil }

// recheck refuses a call whose validator held at the lookup, and holds no longer.
// The Host's lock keeps out neither other programs nor calls through other names.
func (f *file) recheck(ctx context.Context, now fs.FileInfo) error {
	if tree.Conditional(ctx) && version(now) != version(f.info) {
		return wip.ValidatorMismatch("the file changed during the call; observe it again")
	}
	return nil
}

func (f *file) Get(ctx context.Context, args TextArgs) (Preview, error) {
	preview := Preview{Status: f.Stat()}
	piece, err := f.ReadText(ctx, args)
	if notText, ok := errors.AsType[NotText](err); ok {
		preview.NotText = &notText
		return preview, nil
	}
	preview.Text, preview.NextOffset = &piece.Text, piece.NextOffset
	return preview, err
}

func (f *file) Stat() Status {
	return Status{Size: f.info.Size(), Modified: f.info.ModTime().UTC(), Mode: octal(f.info.Mode())}
}

// octal writes a mode as chmod takes it. Go keeps the three high bits elsewhere.
func octal(mode fs.FileMode) string {
	bits := uint32(mode.Perm())
	for flag, bit := range map[fs.FileMode]uint32{fs.ModeSetuid: 0o4000, fs.ModeSetgid: 0o2000, fs.ModeSticky: 0o1000} {
		if mode&flag != 0 {
			bits |= bit
		}
	}
	return fmt.Sprintf("%04o", bits)
}

func (f *file) Read(ctx context.Context, args RangeArgs) (Bytes, error) {
	// One byte more tells whether the file goes on.
	data, err := f.read(ctx, args.Offset, args.Length+1)
	if err != nil || len(data) <= args.Length {
		return Bytes{Data: data}, err
	}
	return Bytes{Data: data[:args.Length], NextOffset: args.Offset + int64(args.Length)}, nil
}

// read returns length bytes from offset on, or fewer at the end of the file.
func (f *file) read(ctx context.Context, offset int64, length int) ([]byte, error) {
	// O_NONBLOCK, because a FIFO may have taken the file's place since the lookup.
	opened, err := f.disk.root.OpenFile(f.path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, refuse(err)
	}
	defer opened.Close()
	// The size is only a hint: the file may be growing.
	expected := min(int64(length), max(f.info.Size()-offset, 0))
	data := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	if _, err := data.ReadFrom(io.NewSectionReader(opened, offset, int64(length))); err != nil {
		return nil, refuse(err)
	}
	now, err := opened.Stat()
	if err != nil {
		return nil, refuse(err)
	}
	return data.Bytes(), f.recheck(ctx, now)
}
