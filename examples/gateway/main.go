// Gateway serves the Worldspaces of several Hosts as one:
//
//	go run ./examples/gateway /todo=http://127.0.0.1:8081/wip /files=http://127.0.0.1:8082/wip
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/examples/internal/address"
	"github.com/wipgo/wipgo/examples/internal/graceful"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/explorer"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

func main() {
	addr := flag.String("addr", address.Default, address.Usage)
	forward := flag.Bool("forward-auth", false, "send each caller's Authorization header to every upstream")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "usage: gateway [-addr HOST:PORT] [-forward-auth] PATH=ENDPOINT...")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	var options []proxy.Option
	if *forward {
		options = append(options, proxy.ForwardHeaders("Authorization"))
	}
	if err := run(graceful.UntilSignal(), *addr, flag.Args(), os.Stdout, options...); err != nil {
		fmt.Fprintln(os.Stderr, "gateway:", err)
		os.Exit(1)
	}
}

// newHost mounts each PATH=ENDPOINT.
func newHost(mounts []string, options ...proxy.Option) (*wiphost.Host, error) {
	host := wiphost.New()
	for i, mount := range mounts {
		path, endpoint, ok := strings.Cut(mount, "=")
		if !ok || strings.HasPrefix(path, "-") { // not quoted, as it may hold a password
			return nil, fmt.Errorf("argument %d is not PATH=ENDPOINT, such as /todo=http://127.0.0.1:8081/wip; flags come first", i+1)
		}
		if path != "/" {
			path = strings.TrimSuffix(path, "/")
		}
		host.Mount(path, proxy.New(endpoint, options...))
	}
	return host, nil
}

// run serves until ctx ends, and then lets the requests under way finish.
func run(ctx context.Context, addr string, mounts []string, out io.Writer, options ...proxy.Option) error {
	host, err := newHost(mounts, options...)
	if err != nil {
		return err
	}
	e := echo.New()
	group := e.Group("/wip")
	if err := host.Attach(group); err != nil {
		return err
	}
	explorer.Attach(group)

	resolved, err := address.Resolve(addr)
	if err != nil {
		return err
	}
	listener, err := address.Listen(resolved)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, "endpoint: %s\nexplorer: %[1]s/explorer\n", address.Endpoint(*listener.Addr().(*net.TCPAddr)))
	return graceful.Serve(ctx, listener, e)
}
