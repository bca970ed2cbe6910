package wiphost

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/wipgo/wipgo/internal/engine"
)

// A request is the context of one interaction, with the Host's time limit.
// Application code may keep it, so it is never reused.
//
// Most requests end before anything waits on them, so the standard library's
// context, with its timer and channel, is made only when Done is called.
type request struct {
	parent  context.Context
	host    *Host
	begun   time.Duration // since the Host was made, which takes one clock and not two
	http    *http.Request // nil in process
	expired atomic.Bool   // its time is up, or it has been answered
	real    atomic.Pointer[realContext]

	visit  engine.Visit
	values [3]string // of the response's headers
	digits [12]byte  // of its length
}

type realContext struct {
	context.Context
	cancel context.CancelFunc
}

func (r *request) deadline() time.Time { return r.host.made.Add(r.begun).Add(r.host.config.timeout) }

func (r *request) realize() context.Context {
	if r.real.Load() == nil {
		ctx, cancel := context.WithDeadline(r.parent, r.deadline())
		if !r.real.CompareAndSwap(nil, &realContext{ctx, cancel}) || r.expired.Load() && time.Now().Before(r.deadline()) {
			cancel()
		}
	}
	return r.real.Load().Context
}

// expire ends the context for lack of time. It settles the error at once:
// net/http cancels the parent when a read is interrupted, which would hide the cause.
func (r *request) expire() {
	r.expired.Store(true)
	r.realize()
}

// end cancels the context, as net/http does when a handler returns.
func (r *request) end() {
	r.expired.Store(true)
	if made := r.real.Load(); made != nil {
		made.cancel()
	}
}

// allowance returns how long the request was given, by the Host or by the service around it.
func (r *request) allowance() time.Duration {
	deadline, _ := r.Deadline()
	return (deadline.Sub(r.host.made) - r.begun).Round(time.Millisecond)
}

func (r *request) Deadline() (time.Time, bool) {
	if sooner, ok := r.parent.Deadline(); ok && sooner.Before(r.deadline()) {
		return sooner, true
	}
	return r.deadline(), true
}

func (r *request) Done() <-chan struct{} { return r.realize().Done() }

func (r *request) Err() error {
	if r.real.Load() == nil && !r.expired.Load() && r.parent.Err() == nil {
		return nil
	}
	return r.realize().Err()
}

type requestKey struct{}

func (r *request) Value(key any) any {
	if key == (requestKey{}) && r.http != nil {
		return r.http
	}
	if made := r.real.Load(); made != nil {
		return made.Value(key)
	}
	return r.parent.Value(key)
}

// Header returns the header of the HTTP request that ctx comes from, or nil.
// It must not be changed.
func Header(ctx context.Context) http.Header {
	if r := Request(ctx); r != nil {
		return r.Header
	}
	return nil
}

// Request returns the HTTP request that ctx comes from, or nil: for the caller's
// address and certificate. Its body has been read, and it must not be changed.
func Request(ctx context.Context) *http.Request {
	r, _ := ctx.Value(requestKey{}).(*http.Request)
	return r
}
