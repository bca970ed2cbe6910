package main

import (
	"flag"
	"fmt"
	"io"

	"github.com/wipgo/wipgo/examples/internal/address"
)

// options are what the command line says.
type options struct {
	dir, addr     string
	write, hidden bool
}

// parseOptions reads flags on either side of DIR. It reports a mistake to
// stderr, with the usage.
func parseOptions(args []string, stderr io.Writer) (options, error) {
	opts := options{dir: "."}
	flags := flag.NewFlagSet("fsbrowser", flag.ContinueOnError)
	flags.StringVar(&opts.addr, "addr", address.Default, address.Usage)
	flags.BoolVar(&opts.write, "write", false, "allow create, write and remove; needs a loopback address")
	flags.BoolVar(&opts.hidden, "hidden", false, "serve names that start with a dot")
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprintln(stderr, "Usage: fsbrowser [-addr HOST:PORT] [-write] [-hidden] [DIR]")
		fmt.Fprintln(stderr, "Serves DIR, or the current directory, as a WIP Host.")
		flags.PrintDefaults()
	}

	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return opts, err
	}
	opts.dir = flags.Arg(0)
	if err := flags.Parse(flags.Args()[1:]); err != nil || flags.NArg() == 0 {
		return opts, err
	}
	err := fmt.Errorf("only one DIR can be served, but %q follows %q", flags.Arg(0), opts.dir)
	fmt.Fprintln(stderr, err)
	flags.Usage()
	return opts, err
}
