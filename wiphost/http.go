package wiphost

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// Attach adds the three routes to group, whose prefix becomes the endpoint, and
// touches nothing else. If the set-up has mistakes it adds nothing, and returns
// them all.
func (h *Host) Attach(group *echo.Group) error {
	if err := h.ready(nil); err != nil {
		return err
	}
	for _, route := range wire.Routes {
		handler := func(c echo.Context) error {
			h.serve(c.Response(), c.Request(), route, c)
			return nil
		}
		// Echo would answer 404 to other methods in a group that has middleware.
		group.Any(wire.Suffix(route), handler)
		group.RouteNotFound(wire.Suffix(route), handler)
	}
	return nil
}

// Handler returns the Host as an http.Handler, or all the set-up's mistakes. It
// knows the routes by the end of their paths, so it works under any prefix,
// stripped or not.
func (h *Host) Handler() (http.Handler, error) {
	var mistake error
	if h.config.echoCaller != nil {
		mistake = errors.New("Handler has no echo.Context to give wiphost.Caller; use wiphost.RequestCaller, or Attach")
	}
	if err := h.ready(mistake); err != nil {
		return nil, err
	}
	var suffixes [len(wire.Routes)]string
	for i, route := range wire.Routes {
		suffixes[i] = wire.Suffix(route)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for i, suffix := range suffixes {
			if strings.HasSuffix(r.URL.Path, suffix) || r.URL.Path == suffix[1:] {
				h.serve(w, r, wire.Routes[i], nil)
				return
			}
		}
		turnAway(w, http.StatusNotFound, "no such WIP route")
	}), nil
}

// serve answers a request to one of the routes. C is nil outside Echo.
func (h *Host) serve(w http.ResponseWriter, r *http.Request, route wip.Route, c echo.Context) {
	if len(r.Header["Origin"]) > 0 {
		// A browser sends a request again, unseen by the page, if a connection that
		// it has used before drops without an answer. A call must never run twice.
		if r.ProtoMajor == 1 {
			w.Header().Set("Connection", "close")
		}
		if wire.Rebound(r) && !slices.Contains(h.config.hosts, wire.Hostname(r.Host)) {
			turnAway(w, http.StatusForbidden, "this Host is local, and does not answer web pages under that name; see wiphost.AllowHosts")
			return
		}
	}
	if status, reason := wire.Screen(r); status != 0 {
		turnAway(w, status, reason)
		return
	}
	x := h.begin(r.Context(), route)
	defer x.end()
	x.request.http = r
	if route == wip.RouteCallOperation {
		x.out = wire.OpenResult(x.out)
	}
	defer x.respond(w) // also if application code ends the goroutine
	x.run(func() error {
		err := x.readBody(w, r)
		if identify := h.config.requestCaller; identify != nil {
			x.caller = identify(r)
		} else if identify := h.config.echoCaller; identify != nil {
			x.caller = identify(c)
		}
		if err != nil {
			return err
		}
		if err := x.parse(); err != nil {
			return err
		}
		return x.reserveArguments()
	})
}

// turnAway answers without a WIP envelope.
func turnAway(w http.ResponseWriter, status int, reason string) {
	if status == http.StatusMethodNotAllowed {
		w.Header().Set("Allow", http.MethodPost)
	}
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, reason, status)
}

func (x *exchange) respond(w http.ResponseWriter) {
	x.releaseArguments()
	status := http.StatusOK
	switch {
	case x.failure != nil:
		status, x.out = wire.Status(x.failure.Code), wire.AppendFailure(x.out[:0], x.failure)
	case x.route == wip.RouteObserve:
		x.out = wire.AppendObservation(x.out, &x.observation)
	case x.route == wip.RouteFetchInterface:
		iface := x.fetched()
		x.out = wire.AppendInterface(x.out, &iface, x.view.JSON)
	default:
		var room [2 * token.Size]byte
		x.out = wire.CloseResult(x.out, x.token.Append(room[:0]))
	}
	header, values := w.Header(), &x.request.values
	values[0], values[1] = wire.ContentType, "no-store"
	header["Content-Type"], header["Cache-Control"] = values[0:1:1], values[1:2:2]
	// Below this size net/http counts the body itself, if the handler returns.
	if len(x.out) > 2048 || !x.returned {
		values[2] = mem.String(strconv.AppendInt(x.request.digits[:0], int64(len(x.out)), 10))
		header["Content-Length"] = values[2:]
	}
	if !x.returned {
		header.Set("Connection", "close") // it ends with the goroutine
	}
	x.startWriting()
	w.WriteHeader(status)
	_, _ = w.Write(x.out) // a client that has gone cannot be told
	if !x.returned {
		_ = fault.Protect(http.NewResponseController(w).Flush) // Echo panics if it cannot
	}
}
