package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"

	"github.com/labstack/echo/v4"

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

// listen resolves the address first, so that the one it checks is the one it binds.
func listen(opts options) (net.Listener, error) {
	addr, err := net.ResolveTCPAddr("tcp", opts.addr)
	if err != nil {
		return nil, fmt.Errorf("-addr wants HOST:PORT, such as %s: %w", defaultAddr, err)
	}
	if opts.write && !addr.IP.IsLoopback() {
		return nil, fmt.Errorf("-write needs a loopback address, such as %s: anyone who reaches %q could change the files", defaultAddr, opts.addr)
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another with -addr (port 0 picks a free one)", err)
	}
	return listener, nil
}

// greet prints the endpoint and a command to try.
func greet(out io.Writer, opts options, bound *net.TCPAddr) {
	access, addr := "read-only", *bound
	if opts.write {
		access = "writable"
	}
	if addr.IP.IsUnspecified() { // one can listen there, but not connect
		access, addr.IP = access+", on every network interface", net.IPv4(127, 0, 0, 1)
	}
	endpoint := &url.URL{Scheme: "http", Host: addr.String(), Path: "/wip"}
	const list = `{"target":{"path":"/files"},"interface":{"reference":{"scope":"/files","name":"fs.directory"}},"operation":"list","arguments":{}}`
	fmt.Fprintf(out, "Serving %q at %s (%s).\nEndpoint: %s\nExplorer: %[4]s/explorer\nTry:\ncurl '%[4]s/v1/call_operation' -H 'Content-Type: application/json' -d '%s'\n",
		opts.dir, mountPath, access, endpoint, list)
}
