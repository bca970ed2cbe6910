package tree

import (
	"context"
	"fmt"
	"time"

	"github.com/wipgo/wipgo/wip"
)

// listingPatience is how long the listing of a parent waits for other Hosts.
const listingPatience = 2 * time.Second

// An inquiry is the observation of another Host's root, under way.
type inquiry struct {
	patience context.Context
	answered chan struct{}
	seen     wip.Observation
	err      error
}

// wait returns the answer, and does not count on the other Host to heed its context.
func (q *inquiry) wait() (*wip.Observation, error) {
	<-q.patience.Done()
	select {
	case <-q.answered:
		return &q.seen, q.err
	default:
		return nil, q.patience.Err()
	}
}

// fetch asks another Host for n. Where the observation has more than that Host's
// Objects, one that is down or slow leaves a placeholder, and the rest is listed.
func (o *observer) fetch(n *Node, depth uint32) error {
	asked := depth == o.depth
	if asked && (depth == 0 || n.parent != nil || len(o.visit.tree.childrenOf(n.slot)) == 0) {
		return n.observeRemote(depth)
	}
	if o.inquiries == nil {
		o.inquiries = map[*site]*inquiry{}
		top := n.slot
		for range o.depth - depth {
			top = top.parent
		}
		o.inquireBelow(top, o.depth)
	}
	seen, err := o.inquire(n, depth).wait()
	// A listing that is too large is not cut short. At depth 0 the limit is another, such as time.
	if code := wip.CodeOf(err); err == nil || code == wip.CodeNotFound || code == wip.CodeResourceLimitExceeded && depth > 0 {
		return n.observed(seen, err)
	}
	if err := o.visit.Err(); err != nil {
		return err
	}
	o.visit.policy.Warn(n.Context(), "another Host is unavailable", n.path, err)
	placeholder := wip.Object{Description: wip.Some("Unavailable: its Host did not answer. Observe it to try again.")}
	n.remote = &remoteNode{seen: &wip.Observation{Object: placeholder}, unavailable: true}
	return nil
}

// inquireBelow asks at once all the other Hosts that the caller sees below s, so
// that their delays do not add up.
func (o *observer) inquireBelow(s *slot, depth uint32) {
	if depth == 0 {
		return
	}
	v := o.visit
	for _, child := range v.tree.childrenOf(s) {
		if site := child.site.Load(); site != nil && site.remote != nil {
			var scout Visit
			scout.Start(v.ctx, v.tree, v.policy, v.caller)
			// The observation meets any error for itself when it gets there.
			_ = scout.Run(child.path, "", false, func(n *Node) error {
				if n.site == site {
					o.inquire(n, depth-1)
				}
				return nil
			})
		}
		o.inquireBelow(child, depth-1)
	}
}

// inquire starts to observe the other Host whose root is n, unless it has.
func (o *observer) inquire(n *Node, depth uint32) *inquiry {
	if q := o.inquiries[n.site]; q != nil {
		return q
	}
	patience := listingPatience
	if deadline, ok := o.visit.Deadline(); ok && (depth == o.depth || time.Until(deadline)/4 < patience) {
		patience = time.Until(deadline) / 4 // what was asked for itself gets longer
	}
	ctx, cancel := context.WithTimeout(n.Context(), patience)
	q := &inquiry{patience: ctx, answered: make(chan struct{})}
	o.inquiries[n.site] = q
	go func() {
		defer cancel()
		defer close(q.answered)
		defer func() {
			if cause := recover(); cause != nil {
				q.err = fmt.Errorf("panic: %v", cause)
			}
		}()
		q.seen, q.err = n.site.remote.Observe(ctx, n.path, depth)
	}()
	return q
}
