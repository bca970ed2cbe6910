package main

import (
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

//go:generate go run github.com/wipgo/wipgo/cmd/wip gen

// mountPath is where the directory is served, and the scope of the Interfaces.
const mountPath = "/files"

// newHost publishes d. Unless it is writable, the Interfaces that write do not exist.
func newHost(d *disk, writable bool) *wiphost.Host {
	host := wiphost.New(wiphost.Declare(WIPOptions))
	host.Use(middleware.Validate())

	directories := []*registry.Interface{
		host.Register(mountPath, "fs.directory", (*Directory)(nil),
			registry.ReadOnly("Get", "List", "Search")),
	}
	files := []*registry.Interface{
		host.Register(mountPath, "fs.file", (*File)(nil),
			registry.ReadOnly("Get", "Stat", "Read", "ReadText"),
			registry.FailsWith[NotText]("ReadText", "not_text")),
	}
	if writable {
		directories = append(directories, host.Register(mountPath, "fs.directory.write", (*DirectoryWriter)(nil),
			registry.Fails("Create", "exists", errExists)))
		files = append(files, host.Register(mountPath, "fs.file.write", (*FileWriter)(nil)))
	}

	host.Mount(mountPath, &directory{disk: d, path: "."},
		tree.LockPerObject(),
		tree.For[*directory](directories...),
		tree.For[*file](files...))
	return host
}
