package wiphost

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"
)

// A watch acts on an exchange whose time is up. A context interrupts neither a
// stalled read nor a stalled write, and a deadline set up front would lengthen
// the service's own, so one is set only then. A method is never abandoned: one
// that overruns is logged.
type watch struct {
	timer *time.Timer

	mu     sync.Mutex
	phase  phase
	writer http.ResponseWriter // nil in process
	fired  bool
}

type phase int

const (
	reading phase = iota
	parsing
	working
	writing
	done
)

// writeGrace is how long an answer has to leave once the request's time is up.
const writeGrace = time.Second

func (x *exchange) startWatch() {
	x.setPhase(reading)
	if x.watch.timer == nil {
		x.watch.mu.Lock()
		x.watch.timer = time.AfterFunc(x.config.timeout, x.expire)
		x.watch.mu.Unlock()
		return
	}
	x.watch.timer.Reset(x.config.timeout)
}

func (x *exchange) setPhase(p phase) {
	w := &x.watch
	w.mu.Lock()
	if w.phase = p; p == writing && w.fired {
		w.interrupt()
	}
	w.mu.Unlock()
}

// stopWatch reports whether the exchange is free of its watch, and so can be reused.
func (x *exchange) stopWatch() bool {
	w := &x.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	w.phase, w.writer = done, nil
	return w.timer.Stop() && !w.fired
}

func (x *exchange) expire() {
	w := &x.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.phase == done {
		return
	}
	x.request.expired.Store(true)
	w.fired = true
	w.interrupt()
	if w.phase == working {
		attrs := x.attrs()
		// A method that heeds its context is about to return.
		time.AfterFunc(min(x.config.timeout/4, time.Second), func() { x.reportOverrun(attrs) })
	}
}

func (x *exchange) reportOverrun(attrs []slog.Attr) {
	x.watch.mu.Lock()
	running := x.watch.phase == working
	x.watch.mu.Unlock()
	if running {
		x.config.log().LogAttrs(context.Background(), slog.LevelWarn,
			"wip: application code is running past the time limit, and keeps its guard", attrs...)
	}
}

// interrupt needs w.mu. A writer that has no deadlines cannot be interrupted.
func (w *watch) interrupt() {
	switch {
	case w.writer == nil:
	case w.phase == reading:
		_ = http.NewResponseController(w.writer).SetReadDeadline(time.Now())
	case w.phase == writing:
		_ = http.NewResponseController(w.writer).SetWriteDeadline(time.Now().Add(writeGrace))
	}
}

// watchBody interrupts the reading of the body when ctx ends. Pass what it
// returns to bodyRead.
func (x *exchange) watchBody(ctx context.Context, writer http.ResponseWriter) (stop func() bool) {
	w := &x.watch
	w.mu.Lock()
	if w.writer = writer; w.fired {
		w.interrupt()
	}
	w.mu.Unlock()
	if ctx.Done() == nil {
		return nil
	}
	return context.AfterFunc(ctx, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.phase == reading {
			w.interrupt()
		}
	})
}

// bodyRead ends the phase of reading, and reports whether it ran undisturbed.
func (x *exchange) bodyRead(stop func() bool) bool {
	w := &x.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	if stop != nil && !stop() {
		w.fired = true
	}
	w.phase = parsing
	return !w.fired
}
