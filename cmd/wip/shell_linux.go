package main

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// wrappers run one command for a shell, and are not what the user works in.
var wrappers = []string{"timeout", "time", "xargs", "sudo", "go"}

// callingShell names the shell or script that runs the command. That is the
// parent process, unless it is a wrapper, or a subshell as in $(wip … | jq),
// which has the command line of its own parent.
func callingShell() string {
	p := readProcess(strconv.Itoa(os.Getppid()))
	for p.commandLine != "" {
		parent := readProcess(p.parent)
		isSubshell := parent.commandLine == p.commandLine
		if !isSubshell && !slices.Contains(wrappers, p.name) {
			break
		}
		p = parent
	}
	return p.id + " " + p.started // an id alone may be used again
}

type processInfo struct{ id, name, parent, started, commandLine string }

// readProcess leaves empty what /proc does not show.
func readProcess(id string) processInfo {
	commandLine, _ := os.ReadFile("/proc/" + id + "/cmdline")
	stat, _ := os.ReadFile("/proc/" + id + "/stat")
	p := processInfo{id: id, commandLine: string(commandLine)}
	// As proc_pid_stat(5) numbers them, field 2 is the name in parentheses, which may
	// hold anything, 4 is the parent, and 22 is the start time.
	_, rest, _ := strings.Cut(string(stat), "(")
	end := strings.LastIndexByte(rest, ')')
	if fields := strings.Fields(rest[end+1:]); end >= 0 && len(fields) > 22-3 {
		p.name, p.parent, p.started = rest[:end], fields[4-3], fields[22-3]
	}
	return p
}
