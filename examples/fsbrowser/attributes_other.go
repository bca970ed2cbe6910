//go:build !linux

package main

import (
	"errors"
	"os"
)

// canCopyAttributes is false, since this program cannot read this system's ACLs
// and streams. A replacement would lose them, so files are written in place.
const canCopyAttributes = false

func copyAttributes(_, _ *os.File) error { return errors.ErrUnsupported }
