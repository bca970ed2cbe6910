package wiphost

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"net/http"
	"os"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A body is the buffer that a request is read into.
type body struct {
	bytes.Buffer
	limited io.LimitedReader
}

// readPast reads until the buffer has more than size bytes, or the source ends.
func (b *body) readPast(source io.Reader, size int64) error {
	b.limited = io.LimitedReader{R: source, N: size + 1 - int64(b.Len())}
	defer func() { b.limited.R = nil }()
	// The service's middleware may have wrapped the body.
	return fault.Protect(func() error {
		_, err := b.ReadFrom(&b.limited)
		return err
	})
}

func (x *exchange) tooLarge() error {
	return wip.ResourceLimitExceeded("the request is larger than the limit of %d bytes", x.config.maxBody)
}

// readBody reads the request into x.in, under the watch.
func (x *exchange) readBody(w http.ResponseWriter, r *http.Request) error {
	x.startWatch(w)
	err := x.readWithinLimits(r)
	undisturbed := x.endReading()
	if !undisturbed || err != nil {
		w.Header().Set("Connection", "close") // or the server would read on before it answers
	}
	if err == nil {
		return nil
	}
	if undisturbed && !errors.Is(err, os.ErrDeadlineExceeded) {
		// It reads on after the answer too, and would wait for a client that has stalled.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(grace))
	}
	return x.explainUnread(err)
}

func (x *exchange) readWithinLimits(r *http.Request) error {
	limit := min(int64(x.config.maxBody), math.MaxInt64-1)
	if r.ContentLength > limit {
		return x.tooLarge()
	}
	if err := x.admit(); err != nil || r.Body == nil {
		return err
	}
	// A body proves that it is large before it is given room, so that a stream of
	// unknown length, or a mere claim, takes none.
	err := x.in.readPast(r.Body, min(limit, smallBody))
	if err == nil && x.in.Len() > smallBody {
		err = x.readLarge(r, limit)
	}
	if int64(x.in.Len()) > limit {
		return x.tooLarge()
	}
	return err
}

func (x *exchange) readLarge(r *http.Request, limit int64) error {
	size := r.ContentLength
	if size < int64(x.in.Len()) { // it is unknown, or middleware has changed the body
		size = limit
	}
	if err := x.reserveBody(size); err != nil {
		return err
	}
	if size == r.ContentLength {
		// Growing by doubling would take twice the room.
		x.in.Grow(max(0, int(x.spent.body)-x.in.Len()) + bytes.MinRead)
	}
	return x.in.readPast(r.Body, limit)
}

// explainUnread returns what the caller is told of a body that was not read to its end.
func (x *exchange) explainUnread(err error) error {
	_, refused := errors.AsType[*wip.Refusal](err)
	_, panicked := errors.AsType[*fault.Panic](err)
	_, pastOuterLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case refused || panicked:
		return err
	case errors.Is(x.request.Err(), context.DeadlineExceeded):
		return context.DeadlineExceeded
	case errors.Is(err, os.ErrDeadlineExceeded):
		return wip.ResourceLimitExceeded("the body did not arrive in the time that the service allows")
	case pastOuterLimit || errors.Is(err, echo.ErrStatusRequestEntityTooLarge):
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
	if flaw := jsonio.Inspect(x.in.Bytes(), x.config.maxNesting); errors.Is(flaw, jsonio.ErrTooDeep) {
		err = flaw
	}
	x.Arguments = nil
	return x.malformed(err)
}
