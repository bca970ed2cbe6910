package client

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/wip"
)

// A cache is a tree of the paths that a Client has heard of, within a bound.
// Using a node counts as using its ancestors afterwards, so the one that was
// used longest ago is always a leaf.
//
// The cache only saves requests and remembers what the Host has promised. Which
// Object a call reaches never depends on it: an [Object] holds its own
// observation.
type cache struct {
	clock atomic.Uint64 // orders answers and changes; it ticks under mu

	mu          sync.Mutex
	limit, size int
	root        *node
	recent      node // the head of a ring: its older is the newest node
	refs        map[string]*knownObject
}

type node struct {
	name         string
	parent       *node
	children     map[string]*node
	slots        int // the most that children has held, since a map never shrinks
	newer, older *node

	known    *knownObject
	version  uint64 // that of known while the node is fresh
	answered uint64 // when an observation last included the node

	interfaces map[string]*knownInterface // those whose scope this is
	scopeRef   wip.Optional               // that they were fetched with
}

// Estimates of the bytes that the cache spends beside the Host's own text.
const (
	nodeCost      = 128
	slotCost      = 48
	mapCost       = 256
	objectCost    = 208
	referenceCost = 32
)

func newCache() *cache {
	c := &cache{limit: 32 << 20, refs: map[string]*knownObject{}}
	c.recent.newer, c.recent.older = &c.recent, &c.recent
	return c
}

func (c *cache) now() uint64 { return c.clock.Load() }

// find returns the node at path, or nil, as for anything that is no path.
func (c *cache) find(path wip.Path) *node {
	n := c.root
	if path == wip.Root {
		return n
	}
	rest, more := strings.CutPrefix(string(path), "/")
	if !more {
		return nil
	}
	for more && n != nil {
		var name string
		name, rest, more = strings.Cut(rest, "/")
		n = n.children[name]
	}
	return n
}

// findOrAdd returns the node at path, making it if need be. Call use afterwards.
func (c *cache) findOrAdd(path wip.Path) *node {
	if c.root == nil {
		c.root = c.newNode(nil, "")
	}
	n := c.root
	if path != wip.Root {
		for name := range strings.SplitSeq(string(path[1:]), "/") {
			if child := n.children[name]; child != nil {
				n = child
			} else {
				n = c.addChild(n, name, 1)
			}
		}
	}
	return n
}

// addChild makes a child, one of about that many siblings.
func (c *cache) addChild(parent *node, name string, siblings int) *node {
	if parent.children == nil {
		parent.children = make(map[string]*node, siblings)
		c.size += mapCost
	}
	n := c.newNode(parent, strings.Clone(name))
	parent.children[n.name] = n
	if len(parent.children) > parent.slots {
		parent.slots++
		c.size += slotCost
	}
	return n
}

func (c *cache) newNode(parent *node, name string) *node {
	n := &node{name: name, parent: parent}
	n.newer, n.older = n, n
	c.size += nodeCost + len(name)
	return n
}

func (n *node) unlink() { n.newer.older, n.older.newer = n.older, n.newer }

// touch makes n the newest. Its ancestors must follow.
func (c *cache) touch(n *node) {
	n.unlink()
	n.newer, n.older = &c.recent, c.recent.older
	n.newer.older, n.older.newer = n, n
}

// use notes that n was used, and brings the cache back within its bound.
func (c *cache) use(n *node) {
	for ; n != nil; n = n.parent {
		c.touch(n)
	}
	for c.size > c.limit && c.root != nil {
		c.remove(c.recent.newer)
	}
}

// remove forgets n and all below it.
func (c *cache) remove(n *node) {
	for _, child := range n.children {
		c.remove(child)
	}
	c.dropObject(n)
	c.dropInterfaces(n)
	n.unlink()
	c.size -= nodeCost + len(n.name)
	parent := n.parent
	if parent == nil {
		c.root = nil
		return
	}
	delete(parent.children, n.name)
	if len(parent.children) == 0 {
		c.size -= mapCost + parent.slots*slotCost
		parent.children, parent.slots = nil, 0
	}
}

// expire makes the Objects at n and below stale. Their Interfaces stay.
func (n *node) expire() {
	n.version = 0
	for _, child := range n.children {
		child.expire()
	}
}
