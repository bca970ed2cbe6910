package main

import (
	"context"
	"io"
	"os"
	"os/signal"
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
	os.Exit(run(ctx, os.Args[1:], process{os.Stdin, os.Stdout, os.Stderr, os.Getenv}))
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
