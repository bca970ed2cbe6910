package proxy

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/wip"
)

// listingPatience is how long the listing of a parent waits for other Hosts.
const listingPatience = 2 * time.Second

// unavailable stands in a listing for an upstream that is down or slow, so that the
// rest is still listed.
var unavailable = wip.Observation{Object: wip.Object{Description: wip.Some("Unavailable: its Host did not answer. Observe it to try again.")}}

// unauthorized stands in a listing for an upstream that turns the request away.
var unauthorized = wip.Observation{Object: wip.Object{Description: wip.Some("Unavailable: its Host wants a token, or another one.")}}

// An inquiry is the observation of an upstream's root, under way.
type inquiry struct {
	depth    uint32
	patience context.Context // ends with the answer, or when it is too late for one
	answered chan struct{}
	seen     wip.Observation
	err      error
}

// prefetch starts to observe the upstream for a listing that has other Objects too.
func (m *mounted) prefetch(root *engine.Node, depth uint32, asked bool) engine.Object {
	patience := listingPatience
	if deadline, ok := root.Context().Deadline(); ok {
		// What was asked for itself gets longer.
		if quarter := time.Until(deadline) / 4; asked || quarter < patience {
			patience = quarter
		}
	}
	ctx, cancel := context.WithTimeout(root.Context(), patience)
	q := &inquiry{depth: depth, patience: ctx, answered: make(chan struct{})}
	go func() {
		defer cancel()
		defer close(q.answered)
		q.err = fault.Protect(func() (err error) {
			q.seen, err = m.observe(ctx, root.Path(), depth)
			return err
		})
	}()
	return &object{mounted: m, inquiry: q}
}

// wait returns the answer, and does not count on the upstream to heed its context.
func (q *inquiry) wait() (*wip.Observation, error) {
	<-q.patience.Done()
	select {
	case <-q.answered:
		return &q.seen, q.err
	default:
		return nil, q.patience.Err()
	}
}

func (o *object) awaitInquiry(n *engine.Node) error {
	seen, err := o.inquiry.wait()
	// A listing that is too large is not cut short. At depth 0 the limit is another, such as time.
	tooLarge := wip.CodeOf(err) == wip.CodeResourceLimitExceeded && o.inquiry.depth > 0
	if err == nil || tooLarge || wip.CodeOf(err) == wip.CodeNotFound {
		return o.observed(n, seen, err)
	}
	if err := n.Context().Err(); err != nil {
		return err
	}
	n.Warn("another Host is unavailable", err)
	o.seen = &unavailable
	if failure, failed := errors.AsType[*wip.Failure](err); failed && strings.HasSuffix(failure.Message, wantsCredentials) {
		o.seen = &unauthorized
	}
	return nil
}
