package client

import (
	"context"
	"math/rand/v2"
	"time"

	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

const (
	maxAttempts  = 50
	firstBackoff = time.Millisecond
	maxBackoff   = 200 * time.Millisecond
	// maxUnexplained is how often an Object that looks unchanged may be refused.
	// The method itself is then refusing, and waiting will not help.
	maxUnexplained = 3
)

// Retry observes the Object at path and gives it to use. If use fails with
// validator_mismatch, because someone else was quicker, Retry waits a moment
// and starts again with a new observation: up to 50 times, which take a few
// seconds. So use should read what it needs, and then write once.
//
// It does not start again once a write through the Object has run, which would
// repeat that write; nor after a refused call for a further page or piece,
// which would splice two versions.
func (c *Client) Retry(ctx context.Context, path wip.Path, use func(*Object) error) error {
	var refused wip.Object
	backoff, unexplained := firstBackoff, 0
	for attempt := 1; ; attempt++ {
		object, err := c.Observe(ctx, path, 0)
		if err != nil {
			return err
		}
		seen := object.snapshot()
		err = use(object)
		if wip.CodeOf(err) != wip.CodeValidatorMismatch || object.unrepeatable.Load() {
			return err
		}
		if !wire.Same(&refused, &seen) {
			refused, unexplained = seen, 0
		}
		unexplained++
		if attempt == maxAttempts || unexplained == maxUnexplained {
			return err
		}
		select {
		case <-time.After(rand.N(backoff)): // at random, so that rivals do not meet again
		case <-ctx.Done():
			return &TransportError{Route: wip.RouteObserve, Err: ctx.Err()}
		}
		backoff = min(2*backoff, maxBackoff)
	}
}
