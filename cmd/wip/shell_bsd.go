//go:build darwin || dragonfly || freebsd || netbsd || openbsd

package main

import (
	"os"
	"strconv"
	"syscall"
)

// callingShell names the shell or script that runs the command, by the parent's
// process group: a subshell, as in $(wip … | jq), stays in that of its shell.
func callingShell() string {
	group, _ := syscall.Getpgid(os.Getppid()) // it fails only if the parent has just ended
	return strconv.Itoa(group)
}
