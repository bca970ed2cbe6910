package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/examples/internal/address"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

// newEcho returns the whole service: the Host at /wip, with its explorer, and /healthz.
func newEcho(db *database, tokens tokens, requests *slog.Logger) (*echo.Echo, error) {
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
	explorer.Attach(e.Group("/wip")) // the page holds no data, and a browser must load it before it can send a token
	return e, newHost(db, requests).Attach(e.Group("/wip", tokens.authenticate()))
}

// chooseAddress resolves addr, and refuses to offer an unguarded service to the network.
func chooseAddress(addr string, tokens tokens) (*net.TCPAddr, error) {
	resolved, err := address.Resolve(addr)
	if err != nil {
		return nil, err
	}
	if len(tokens) == 0 && !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("-addr %q is not loopback, and without tokens everyone could edit; set %s, or use 127.0.0.1:%d",
			addr, editor.variable(), resolved.Port)
	}
	return resolved, nil
}
