package main

import (
	"bytes"
	"context"
	"errors"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/examples/internal/typedtest/overlay/fsbrowserapi"
	"github.com/wipgo/wipgo/wip"
)

func init() { tasks["fsbrowser"] = copyAFile }

// copyAFile uploads a file, finds it, and downloads it in pieces.
func copyAFile(ctx context.Context, c *client.Client) {
	content := bytes.Repeat([]byte{0, 0xff, 0xfe}, 50_000)
	root := must(c.Observe(ctx, "/files", 0))
	upload := fsbrowserapi.CreateArgs{Name: "go.bin", Data: content}
	path := must(fsbrowserapi.NewFsDirectoryWriteClient(root).Create(ctx, upload))

	root = must(c.Observe(ctx, "/files", 0))
	_, err := fsbrowserapi.NewFsDirectoryWriteClient(root).Create(ctx, upload)
	equal(errors.Is(err, fsbrowserapi.ErrExists), true)
	equal(must(fsbrowserapi.NewFsDirectoryClient(root).Search(ctx, fsbrowserapi.SearchArgs{Pattern: "go.*"})).Items, []wip.Path{path})

	file := fsbrowserapi.NewFsFileClient(must(c.Observe(ctx, path, 0)))
	var pieces [][]byte
	for piece, err := range file.ReadPages(ctx, fsbrowserapi.ReadArgs{}) {
		pieces = append(pieces, must(piece, err).Data)
	}
	equal(len(pieces), 3)
	equal(bytes.Equal(bytes.Join(pieces, nil), content), true)

	check(fsbrowserapi.NewFsFileWriteClient(must(c.Observe(ctx, path, 0))).Write(ctx, fsbrowserapi.WriteArgs{Data: []byte("theirs")}))
	equal(wip.CodeOf(fsbrowserapi.NewFsFileWriteClient(file.Object()).Remove(ctx)), wip.CodeValidatorMismatch)
	equal(must(fsbrowserapi.NewFsFileClient(must(c.Observe(ctx, path, 0))).ReadText(ctx, fsbrowserapi.ReadTextArgs{})).Text, "theirs")
}
