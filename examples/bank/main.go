// Bank is a gRPC service on PostgreSQL that is also published over WIP. All the glue is in wip.go.
//
// With BANK_TOKEN in the environment, callers must send it as a bearer token.
// Without it, the bank listens only on loopback.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"

	"github.com/labstack/echo/v4"
	"google.golang.org/grpc"

	"github.com/wipgo/wipgo/examples/bank/bankpb"
	"github.com/wipgo/wipgo/examples/bank/db"
	"github.com/wipgo/wipgo/examples/bank/service"
	"github.com/wipgo/wipgo/examples/internal/address"
	"github.com/wipgo/wipgo/examples/internal/graceful"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

type options struct{ database, addr, grpcAddr, token string }

func main() {
	o := options{token: os.Getenv("BANK_TOKEN")}
	flag.StringVar(&o.database, "db", "", "the database, as `postgres://…`")
	flag.StringVar(&o.addr, "addr", address.Default, address.Usage)
	flag.StringVar(&o.grpcAddr, "grpc", "127.0.0.1:0", "where to serve gRPC, as `HOST:PORT`")
	flag.Parse()
	if err := run(graceful.UntilSignal(), o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bank:", err)
		os.Exit(1)
	}
}

// run serves both protocols until ctx ends.
func run(ctx context.Context, o options, out io.Writer) error {
	if o.database == "" {
		return errors.New("name a database with -db postgres://USER@HOST/NAME")
	}
	store, err := db.Open(ctx, o.database)
	if err != nil {
		return fmt.Errorf("opening the database: %w", err)
	}
	defer store.Close()
	wipListener, err := listen("-addr", o.addr, o.token)
	if err != nil {
		return err
	}
	defer wipListener.Close()
	grpcListener, err := listen("-grpc", o.grpcAddr, o.token)
	if err != nil {
		return err
	}
	defer grpcListener.Close()

	bank, interceptors := &service.Server{Store: store}, service.Interceptors(o.token)
	handler, err := routes(newHost(bank, interceptors...))
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.ChainUnaryInterceptor(interceptors...))
	bankpb.RegisterBankServer(server, bank)
	ctx, stop := context.WithCancel(ctx)
	ended := make(chan error, 1)
	go func() {
		ended <- server.Serve(grpcListener)
		stop()
	}()
	endpoint := address.Endpoint(*wipListener.Addr().(*net.TCPAddr))
	fmt.Fprintf(out, "Explorer: %s/explorer\ngRPC: %s\nexport WIP_ENDPOINT=%[1]s\n", endpoint, grpcListener.Addr())
	err = graceful.Serve(ctx, wipListener, handler)
	server.GracefulStop()
	return errors.Join(err, <-ended)
}

func listen(option, addr, token string) (net.Listener, error) {
	listener, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s (port 0 picks a free one)", err, option)
	}
	if token == "" && !listener.Addr().(*net.TCPAddr).IP.IsLoopback() {
		listener.Close()
		return nil, fmt.Errorf("%s %s would let anyone move money; set BANK_TOKEN, or listen on 127.0.0.1", option, addr)
	}
	return listener, nil
}

func routes(host *wiphost.Host) (http.Handler, error) {
	e := echo.New()
	explorer.Attach(e.Group("/wip"))
	return e, host.Attach(e.Group("/wip"))
}
