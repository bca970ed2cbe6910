package client

import (
	"fmt"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// A knownObject is the last word on an Object, shared by every path with its
// ref. A new version makes it stale at all of them at once.
type knownObject struct {
	object  wip.Object
	version uint64
	paths   int
}

func objectSize(o *wip.Object) int {
	size := objectCost + len(o.Name) + len(o.Description.Value) + len(o.Ref.Value) + len(o.Validator.Value)
	for _, ref := range o.Interfaces {
		size += referenceCost + len(ref.Scope) + len(ref.Name)
	}
	return size
}

func (c *cache) object(path wip.Path) (wip.Object, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	n := c.find(path)
	if n == nil || n.known == nil || n.version != n.known.version {
		return wip.Object{}, false
	}
	object := n.known.object
	c.use(n)
	return object, true
}

// observed takes in the answer to an observation that was asked for at the
// given time. A contradiction is reported once: the cache then holds neither
// side of it as fresh, so a Host that has been mended can be used again.
func (c *cache) observed(path wip.Path, o *wip.Observation, asked uint64) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	in := cacheUpdate{cache: c, asked: asked, answered: c.clock.Add(1), room: c.limit / 4}
	n := c.findOrAdd(path)
	in.observation(n, o)
	if in.contradiction != nil {
		n.expire()
	}
	c.use(n)
	return in.contradiction
}

// A cacheUpdate stores one observation, with the cache's lock held.
type cacheUpdate struct {
	*cache
	asked, answered uint64
	contradiction   error
	// room is what the children that are new to the cache may still take. A huge
	// listing would otherwise push out all that is in use, and then itself.
	room int
}

func (in *cacheUpdate) observation(n *node, o *wip.Observation) {
	in.store(n, &o.Object)
	taken := 0
	for i := range o.Children {
		child := &o.Children[i]
		known := n.children[child.Object.Name]
		if known == nil {
			if in.room <= 0 && in.refs[child.Object.Ref.Value] == nil {
				continue
			}
			known = in.addChild(n, child.Object.Name, min(len(o.Children), max(0, in.room)/(nodeCost+objectCost)))
			in.room -= nodeCost + slotCost + objectSize(&child.Object)
		}
		in.observation(known, child)
		taken++
	}
	if o.Children != nil && len(n.children) > taken {
		for _, child := range n.children {
			if child.answered != in.answered {
				child.expire()
			}
		}
	}
	in.touch(n)
}

func (in *cacheUpdate) store(n *node, o *wip.Object) {
	n.answered = in.answered
	replaced := n.known != nil && n.known.object.Ref != o.Ref
	if replaced {
		n.expire()
		in.dropObject(n)
	}
	scopeReplaced := replaced
	if n.scopeRef.Present {
		scopeReplaced = n.scopeRef != o.Ref
	}
	if scopeReplaced {
		in.dropInterfaces(n)
	}
	if n.known == nil {
		in.attach(n, o)
	}
	known := n.known
	if wire.Contradict(&known.object, o) {
		in.contradiction = fmt.Errorf("the Object %s has another name, description or Interface list under the same ref and validator", jsonio.Show(o.Name))
		in.replace(known, o, in.answered)
	}
	if in.asked < known.version && known.version != in.answered {
		return // news that came while this answer was on its way may be the newer
	}
	if !wire.Same(&known.object, o) {
		in.replace(known, o, in.answered)
	}
	n.version = known.version
}

func (in *cacheUpdate) attach(n *node, o *wip.Object) {
	if o.Ref.Present {
		n.known = in.refs[o.Ref.Value]
	}
	if n.known == nil {
		n.known = &knownObject{object: *o, version: in.answered}
		in.size += objectSize(o)
		if o.Ref.Present {
			in.refs[o.Ref.Value] = n.known
		}
	}
	n.known.paths++
}

func (c *cache) replace(known *knownObject, o *wip.Object, version uint64) {
	c.size += objectSize(o) - objectSize(&known.object)
	known.object, known.version = *o, version
}

func (c *cache) dropObject(n *node) {
	known := n.known
	if known == nil {
		return
	}
	n.known, n.version = nil, 0
	known.paths--
	if known.paths == 0 {
		c.size -= objectSize(&known.object)
		if known.object.Ref.Present {
			delete(c.refs, known.object.Ref.Value)
		}
	}
}

func (c *cache) notFound(path wip.Path) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if n := c.find(path); n != nil {
		c.remove(n)
	}
}

// markStale makes the Object that was seen at path stale, there and at every path
// with its ref.
func (c *cache) markStale(path wip.Path, seen *wip.Object) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := c.clock.Add(1)
	if n := c.find(path); n != nil && n.known != nil {
		n.known.version = now
	}
	if known := c.refs[seen.Ref.Value]; known != nil && seen.Ref.Present {
		known.version = now
	}
}
