package main

import (
	"context"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
)

// A process is what the command takes from the one that it runs in.
type process struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second interrupt ends the process at once
	// A closed pipe then fails the write, and does not end the process before it
	// can say that an operation ran.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(run(ctx, os.Args[1:], process{os.Stdin, os.Stdout, os.Stderr, getenv}))
}

// getenv gives WIP_CACHE_DIR its default, so that only the real process can
// touch the user's cache directory.
func getenv(name string) string {
	value := os.Getenv(name)
	if name != "WIP_CACHE_DIR" || value != "" {
		return value
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "wip")
}

// run executes a command line and returns its exit status.
func run(ctx context.Context, args []string, p process) int {
	g := &globals{getenv: p.getenv}
	root := newRootCommand(g)
	root.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	root.SetIn(p.stdin)
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	addBuiltins(root) // after SetOut, which completion reads at once
	cmd, err := root.ExecuteContextC(ctx)
	g.json = g.json || !g.started && slices.Contains(args, "--json") // parsing stops at a bad flag
	return g.finish(cmd, err)
}
