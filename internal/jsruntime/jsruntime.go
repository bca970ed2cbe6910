// Package jsruntime holds the WIP client in JavaScript: the one piece of code
// behind both the explorer and every client that "wip client --lang ts" writes.
// It is plain ES modules with no dependency and no build step. The entry is
// wip.js, which documents the API.
package jsruntime

import (
	"embed"
	"io/fs"
)

//go:embed js
var files embed.FS

// FS returns the modules. They import each other as "./NAME.js", so they must
// stay in one directory.
func FS() fs.FS {
	modules, _ := fs.Sub(files, "js") // fails only for a malformed name
	return modules
}
