package mcp

import (
	"context"
	"sync"

	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
)

// A conversation is what the bridge keeps for one MCP session.
type conversation struct {
	memory browse.Memory

	mu   sync.Mutex
	busy map[wip.Path]chan struct{} // each is closed when its path is free
}

func newConversation() *conversation {
	return &conversation{memory: browse.NewMemory(), busy: map[wip.Path]chan struct{}{}}
}

// lock waits until no other tool call of the session works on path. A model sends
// calls in parallel, and they must not take each other's changes for a stranger's.
func (c *conversation) lock(ctx context.Context, path wip.Path) (unlock func(), err error) {
	for {
		c.mu.Lock()
		other, taken := c.busy[path]
		if !taken {
			break
		}
		c.mu.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	defer c.mu.Unlock()
	done := make(chan struct{})
	c.busy[path] = done
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.busy, path)
		close(done)
	}, nil
}
