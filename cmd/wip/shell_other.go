//go:build !(linux || darwin || dragonfly || freebsd || netbsd || openbsd)

package main

import (
	"os"
	"strconv"
)

// callingShell names the shell or script that runs the command.
func callingShell() string { return strconv.Itoa(os.Getppid()) }
