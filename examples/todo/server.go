package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

// newEcho returns the whole service: the Host at /wip, and /healthz beside it.
func newEcho(db *database, tokens tokens) (*echo.Echo, error) {
	e := echo.New()
	e.Match([]string{http.MethodGet, http.MethodHead}, "/healthz", func(c echo.Context) error {
		ctx, cancel := context.WithTimeout(c.Request().Context(), 5*time.Second)
		defer cancel()
		if err := db.check(ctx); err != nil {
			slog.ErrorContext(ctx, "health check failed", "error", err)
			return c.String(http.StatusServiceUnavailable, "the database is unavailable\n")
		}
		return c.String(http.StatusOK, "ok\n")
	})
	return e, newHost(db).Attach(e.Group("/wip", tokens.authenticate()))
}

// chooseAddress resolves addr, and refuses to offer an unguarded service to the network.
func chooseAddress(addr string, tokens tokens) (*net.TCPAddr, error) {
	address, err := net.ResolveTCPAddr("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("-addr must be HOST:PORT, such as 127.0.0.1:8080: %w", err)
	}
	if len(tokens) == 0 && !address.IP.IsLoopback() {
		return nil, fmt.Errorf("-addr %q is not loopback, and without tokens everyone could edit; set %s, or use 127.0.0.1:%d",
			addr, editor.variable(), address.Port)
	}
	return address, nil
}

// serve answers requests until ctx ends, and then finishes those under way.
func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	const patience = 35 * time.Second // the Host ends a request after 30
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	if err := server.Shutdown(ctx); err != nil {
		return errors.Join(fmt.Errorf("shutting down: %w", err), server.Close())
	}
	return nil
}
