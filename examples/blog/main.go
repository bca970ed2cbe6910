// Blog adds a WIP endpoint to a REST service without editing it. All the glue is in wip.go.
package main

import (
	"context"
	"crypto/rand"
	"flag"
	"fmt"
	"io"
	"net"
	"os"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/examples/blog/service"
	"github.com/wipgo/wipgo/examples/internal/graceful"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

func main() {
	addr := flag.String("addr", "127.0.0.1:8080", "where to listen, as `HOST:PORT`")
	flag.Parse()
	if err := run(graceful.UntilSignal(), *addr, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "blog:", err)
		os.Exit(1)
	}
}

// run serves an empty blog with two users until ctx ends.
func run(ctx context.Context, addr string, out io.Writer) error {
	s, secret := &service.Service{Store: service.NewMemory()}, []byte(rand.Text())
	e, err := newServer(s, secret)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return fmt.Errorf("%w; choose another address with -addr (port 0 picks a free one)", err)
	}
	defer listener.Close()
	fmt.Fprintf(out, "REST: http://%s/api/articles\nExplorer: http://%[1]s/wip/explorer\nexport WIP_ENDPOINT=http://%[1]s/wip\n", listener.Addr())
	for _, name := range []string{"author", "reader"} {
		u := &service.User{Name: name}
		if err := s.Store.SaveUser(ctx, u); err != nil {
			return err
		}
		token, err := service.Token(secret, u.ID)
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "export WIP_TOKEN=%s # %s\n", token, name)
	}
	return graceful.Serve(ctx, listener, e)
}

func newServer(s *service.Service, secret []byte) (*echo.Echo, error) {
	e := echo.New()
	s.Routes(e.Group("/api", service.JWT(secret)))
	if err := newHost(s).Attach(e.Group("/wip", service.JWT(secret))); err != nil {
		return nil, err
	}
	explorer.Attach(e.Group("/wip"))
	return e, nil
}
