package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"os"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/examples/internal/address"
	"github.com/wipgo/wipgo/examples/internal/graceful"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

func main() {
	opts, err := parseOptions(os.Args[1:], os.Stderr)
	if errors.Is(err, flag.ErrHelp) {
		return
	} else if err != nil {
		os.Exit(2)
	}
	if err := run(graceful.UntilSignal(), opts, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "fsbrowser:", err)
		os.Exit(1)
	}
}

// run serves until ctx ends, and then lets the calls under way finish.
func run(ctx context.Context, opts options, out io.Writer) error {
	d, err := openDisk(opts.dir, opts.hidden)
	if err != nil {
		return err
	}
	defer d.root.Close()

	e := echo.New()
	group := e.Group("/wip")
	if err := newHost(d, opts.write).Attach(group); err != nil {
		return err
	}
	explorer.Attach(group)
	listener, err := listen(opts)
	if err != nil {
		return err
	}
	greet(out, opts, listener.Addr().(*net.TCPAddr))
	return graceful.Serve(ctx, listener, e)
}

func listen(opts options) (net.Listener, error) {
	addr, err := address.Resolve(opts.addr)
	if err != nil {
		return nil, err
	}
	if opts.write && !addr.IP.IsLoopback() {
		return nil, fmt.Errorf("-write needs a loopback address, such as %s: anyone who reaches %q could change the files", address.Default, opts.addr)
	}
	return address.Listen(addr)
}

// greet prints the endpoint and a command to try.
func greet(out io.Writer, opts options, bound *net.TCPAddr) {
	access := "read-only"
	if opts.write {
		access = "writable"
	}
	if bound.IP.IsUnspecified() {
		access += ", on every network interface"
	}
	const list = `{"target":{"path":"/files"},"interface":{"reference":{"scope":"/files","name":"fs.directory"}},"operation":"list","arguments":{}}`
	fmt.Fprintf(out, "Serving %q at %s (%s).\nEndpoint: %s\nExplorer: %[4]s/explorer\nTry:\ncurl '%[4]s/v1/call_operation' -H 'Content-Type: application/json' -d '%s'\n",
		opts.dir, mountPath, access, address.Endpoint(*bound), list)
}
