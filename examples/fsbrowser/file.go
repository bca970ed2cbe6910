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
	"unicode/utf8"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
)

var errNotText = errors.New("not text")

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

func (f *file) Stat() Status {
	mode := f.info.Mode().Perm()
	for bit, special := range []fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if f.info.Mode()&special != 0 {
			mode |= 0o1000 << bit
		}
	}
	return Status{Size: f.info.Size(), Modified: f.info.ModTime().UTC(), Mode: fmt.Sprintf("%04o", uint32(mode))}
}

func (f *file) Read(ctx context.Context, args RangeArgs) (Bytes, error) {
	// One byte more tells whether the file goes on.
	data, err := f.read(ctx, args.Offset, args.Length+1)
	if err != nil || len(data) <= args.Length {
		return Bytes{Data: data}, err
	}
	return Bytes{Data: data[:args.Length], NextOffset: args.Offset + int64(args.Length)}, nil
}

// ReadText moves both ends of the range back to the start of a character, so
// that pieces join. It returns at least one character, so that reading ends.
func (f *file) ReadText(ctx context.Context, args RangeArgs) (Text, error) {
	margin := int(min(args.Offset, utf8.UTFMax-1))
	base := args.Offset - int64(margin)
	data, err := f.read(ctx, base, margin+args.Length+utf8.UTFMax)
	if err != nil || len(data) <= margin {
		return Text{}, err
	}
	start, end := characterStart(data, margin), len(data)
	if margin+args.Length < end {
		_, first := utf8.DecodeRune(data[start:])
		end = max(characterStart(data, margin+args.Length), start+first)
	}
	piece := data[start:end]
	if end <= margin || !utf8.Valid(piece) || bytes.IndexByte(piece, 0) >= 0 {
		return Text{}, errNotText
	}
	if end == len(data) {
		return Text{Text: string(piece)}, nil
	}
	return Text{Text: string(piece), NextOffset: base + int64(end)}, nil
}

// characterStart returns the start of the character that data[i] is part of.
func characterStart(data []byte, i int) int {
	for start := i; start >= 0 && start > i-utf8.UTFMax; start-- {
		if utf8.RuneStart(data[start]) {
			return start
		}
	}
	return i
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
