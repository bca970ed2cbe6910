package wiphost

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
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
		return x.parse()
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

// A body is the buffer that a request is read into.
type body struct {
	bytes.Buffer
	limited io.LimitedReader
}

func (x *exchange) tooLarge() error {
	return wip.ResourceLimitExceeded("the request is larger than the limit of %d bytes", x.config.maxBody)
}

func (x *exchange) readBody(w http.ResponseWriter, r *http.Request) error {
	limit := min(int64(x.config.maxBody), math.MaxInt64-1)
	n, err := r.ContentLength, error(nil)
	x.startWatch(w)
	if n <= limit && r.Body != nil {
		x.in.limited = io.LimitedReader{R: r.Body, N: limit + 1}
		// The service's middleware may have wrapped the body.
		err = protect(func() (err error) { n, err = x.in.ReadFrom(&x.in.limited); return err })
		x.in.limited.R = nil
	}
	undisturbed := x.endReading()
	if !undisturbed || err != nil || n > limit {
		w.Header().Set("Connection", "close") // or the server would read on before it answers
	}
	if undisturbed && (err != nil || n > limit) && !errors.Is(err, os.ErrDeadlineExceeded) {
		// It reads on after the answer too, and would wait for a client that has stalled.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(grace))
	}
	switch {
	case n > limit:
		return x.tooLarge()
	case err == nil:
		return nil
	case errors.Is(x.request.Err(), context.DeadlineExceeded):
		return context.DeadlineExceeded
	case errors.Is(err, os.ErrDeadlineExceeded):
		return wip.ResourceLimitExceeded("the body did not arrive in the time that the service allows")
	}
	if _, panicked := errors.AsType[*panicError](err); panicked {
		return err
	}
	if _, outer := errors.AsType[*http.MaxBytesError](err); outer || errors.Is(err, echo.ErrStatusRequestEntityTooLarge) {
		return wip.ResourceLimitExceeded("the request is larger than the service's limit on bodies")
	}
	return &wip.Refusal{Code: wip.CodeInvalidRequest, Message: "the body could not be read to its end"}
}

func (x *exchange) parse() error {
	err := x.host.repeats.Parse(&x.Request, x.route, x.in.Bytes(), x.config.maxNesting)
	if err == nil {
		return nil
	}
	// The envelope stops at its first fault, which may be a symptom of the nesting.
	if fault := jsonio.Inspect(x.in.Bytes(), x.config.maxNesting); errors.Is(fault, jsonio.ErrTooDeep) {
		err = fault
	}
	x.Arguments = nil
	return x.malformed(err)
}

func (x *exchange) respond(w http.ResponseWriter) {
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
		x.out = wire.CloseResult(x.out, x.token.Text())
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
		_ = protect(http.NewResponseController(w).Flush) // Echo panics if it cannot
	}
}
