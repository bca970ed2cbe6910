package recipes

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

const pieceSize = 1 << 20

type largeFile struct{ file *os.File }

type readArgs struct {
	Offset int64 `default:"0" validate:"min=0"`
}

type piece struct {
	Data       []byte
	NextOffset *int64 // nil in the last piece
}

func (f largeFile) Read(args readArgs) (piece, error) {
	data := make([]byte, pieceSize)
	n, err := f.file.ReadAt(data, args.Offset)
	if errors.Is(err, io.EOF) {
		return piece{Data: data[:n]}, nil
	}
	return piece{Data: data, NextOffset: new(args.Offset + pieceSize)}, err
}

func (f largeFile) Append(args struct{ Data []byte }) error {
	_, err := f.file.Write(args.Data)
	return err
}

func (f largeFile) WIPVersion(context.Context) (string, error) {
	info, err := f.file.Stat()
	if err != nil {
		return "", err
	}
	return fmt.Sprint(info.Size(), info.ModTime().UnixNano()), nil
}

// LargeFile publishes a file that was opened with os.O_RDWR and os.O_APPEND.
func LargeFile(file *os.File) *wiphost.Host {
	host := wiphost.New()
	iface := host.Register("/file", "file", largeFile{}, registry.ReadOnly("Read"))
	host.Mount("/file", largeFile{file}, iface, tree.LockPerObject())
	host.Use(middleware.Validate(), middleware.RequireValidator(iface, "append"))
	return host
}
