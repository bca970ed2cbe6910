package conformance

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

func (c *checker) breach(rule Rule, where, format string, args ...any) {
	c.note(c.breaches, rule, where, fmt.Sprintf(format, args...))
}

func (c *checker) skip(rule Rule, where, format string, args ...any) {
	c.note(c.unchecked, rule, where, fmt.Sprintf(format, args...))
}

func (c *checker) note(in findings, rule Rule, where, text string) {
	if c.ctx.Err() != nil {
		return // requests now fail through no fault of the Host
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	in.add(rule, where, jsonio.Clip(text, 1000))
}

// send counts the request that do makes, unless the check has been stopped.
func (c *checker) send(route wip.Route, do func() error) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	err := do()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.requests++
	if route == wip.RouteCallOperation {
		c.calls++
		transport, _ := errors.AsType[*client.TransportError](err)
		lost := err != nil && wip.CodeOf(err) == "" && (transport == nil || transport.Sent)
		c.cutOff = c.cutOff || lost && c.ctx.Err() != nil
	}
	return err
}

// An unusableAnswer is an answer that cannot be used, and the rule that it breaks.
type unusableAnswer struct {
	rule Rule
	error
}

func (f unusableAnswer) Unwrap() error { return f.error }

// expect judges the answer to a request that must fail with one of the codes, or
// succeed if there are none.
func (c *checker) expect(rule Rule, where, request string, err error, want ...wip.Code) {
	code := wip.CodeOf(err)
	if err == nil && len(want) == 0 || slices.Contains(want, code) {
		return
	}
	wanted := "success"
	if len(want) > 0 {
		wanted = strings.ReplaceAll(strings.Trim(fmt.Sprint(want), "[]"), " ", " or ")
	}
	broken, isUnusable := errors.AsType[unusableAnswer](err)
	switch {
	case err == nil:
		c.breach(rule, where, "%s: want %s, got success", request, wanted)
	case isUnusable:
		c.breach(broken.rule, where, "%s: %v", request, err)
	case code == wip.CodeResourceLimitExceeded || errors.Is(err, errTurnedAway) ||
		errors.Is(err, wip.ErrUnsupportedFormat) || errors.Is(err, client.ErrResponseTooLarge):
		c.skip(rule, where, "%s: %v", request, err)
	case code == "" || code == wip.CodeInternal && len(want) == 0:
		c.breach(RuleAnswer, where, "%s: %v", request, err)
	default:
		c.breach(rule, where, "%s: want %s, got %s", request, wanted, code)
	}
}

// inParallel hides a distant Host's latency without crowding it.
func inParallel(n int, do func(i int)) {
	var group errgroup.Group
	group.SetLimit(8)
	for i := range n {
		group.Go(func() error { do(i); return nil })
	}
	_ = group.Wait() // no function fails
}
