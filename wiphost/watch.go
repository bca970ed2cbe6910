package wiphost

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/wipgo/wipgo/internal/guard"
)

// A watch acts on an exchange whose time is up. A context interrupts neither a
// stalled read nor a stalled write, and a deadline set up front would lengthen
// the service's own, so one is set only then. A method is never abandoned: one
// that overruns is logged.
//
// Most interactions end within a glance, and watching a context allocates. So the
// timer first fires after a glance, and only then is the context of a read watched.
// It is left running between interactions: when it fires for one that has ended,
// it serves the current one.
type watch struct {
	mu      sync.Mutex
	timer   *time.Timer
	soon    bool        // the timer fires within a glance
	unwatch func() bool // stops watching the context; may be nil
	phase   phase
	writer  http.ResponseWriter // nil in process
	fired   bool
	ticks   int // for which the operation has been running
}

type phase uint8

const (
	idle phase = iota
	reading
	working
	writing
)

const (
	glance = 10 * time.Millisecond
	// tick is how often the watch looks at an interaction that outlasts a glance.
	tick = 100 * time.Millisecond
	// reported stands in for the ticks once the operation has been logged as slow.
	reported = -1
)

// grace is how long a client has to take the answer, once its request is past a limit.
const grace = time.Second

// startWatch begins with reading from writer's connection, which the end of the
// request's context interrupts too.
func (x *exchange) startWatch(writer http.ResponseWriter) {
	w := &x.watch
	w.mu.Lock()
	w.phase, w.writer, w.ticks = reading, writer, 0
	if w.timer == nil {
		w.timer = time.AfterFunc(min(glance, x.config.timeout), x.expire)
	} else if !w.soon {
		w.timer.Reset(min(glance, x.config.timeout))
	}
	w.soon = true
	w.mu.Unlock()
}

// endReading reports whether the reading ran undisturbed.
func (x *exchange) endReading() bool {
	w := &x.watch
	w.mu.Lock()
	contextEnded := w.unwatch != nil && !w.unwatch()
	w.phase, w.fired, w.unwatch = working, w.fired || contextEnded, nil
	undisturbed := !w.fired
	w.mu.Unlock()
	return undisturbed
}

func (w *watch) interruptReading() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.phase == reading {
		w.interrupt()
	}
}

func (x *exchange) startWriting() {
	w := &x.watch
	w.mu.Lock()
	w.phase = writing
	if w.fired {
		w.interrupt()
	}
	w.mu.Unlock()
}

// stopWatch reports whether the exchange is free of its watch, and so can be reused.
func (x *exchange) stopWatch() bool {
	w := &x.watch
	w.mu.Lock()
	free := !w.fired && w.phase != reading
	w.phase, w.writer = idle, nil
	w.mu.Unlock()
	return free
}

func (x *exchange) expire() {
	w := &x.watch
	w.mu.Lock()
	defer w.mu.Unlock()
	w.soon = false
	if w.phase == idle {
		return
	}
	if left := time.Until(x.request.deadline()); left > 0 {
		if w.phase == reading && w.unwatch == nil {
			w.unwatch = context.AfterFunc(x.request.parent, w.interruptReading)
		}
		x.noticeBlocking()
		w.timer.Reset(min(left, tick))
		return
	}
	x.request.expire()
	w.fired = true
	w.interrupt()
	if w.phase == working {
		// A method that heeds its context is about to return.
		time.AfterFunc(min(x.config.timeout/4, time.Second), x.reportOverrun)
	}
}

// noticeBlocking logs, once, an operation that has kept others waiting for a lock
// for long. It needs the watch's mu.
func (x *exchange) noticeBlocking() {
	w := &x.watch
	if w.phase != working || w.ticks == reported || x.running.Load() == nil {
		return
	}
	w.ticks++
	if time.Duration(w.ticks)*tick < guard.LongWait || !x.visit.KeepsOthersWaiting() {
		return
	}
	w.ticks = reported
	attrs := append(x.attrs(), slog.String("advice",
		"give its mount tree.OwnLock or tree.LockPerObject, or tree.Transact or tree.SQL if it uses a database"))
	// The log is the application's code, and must not run under mu.
	go x.host.note(context.Background(), slog.LevelWarn, "a method has kept others waiting for its lock for over a second", attrs...)
}

func (x *exchange) reportOverrun() {
	x.watch.mu.Lock()
	running := x.watch.phase == working
	x.watch.mu.Unlock()
	if !running {
		return
	}
	attrs := []slog.Attr{slog.String("route", string(x.route))}
	if x.parsed.Load() {
		attrs = x.attrs()
	}
	x.host.note(context.Background(), slog.LevelWarn, "application code is running past the time limit, and keeps its guard", attrs...)
}

// interrupt needs w.mu. A writer that has no deadlines cannot be interrupted.
func (w *watch) interrupt() {
	switch {
	case w.writer == nil:
	case w.phase == reading:
		_ = http.NewResponseController(w.writer).SetReadDeadline(time.Now())
	case w.phase == writing:
		_ = http.NewResponseController(w.writer).SetWriteDeadline(time.Now().Add(grace))
	}
}
