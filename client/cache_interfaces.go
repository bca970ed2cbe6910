package client

import (
	"crypto/sha256"
	"errors"

	"github.com/wipgo/wipgo/wip"
)

type knownInterface struct {
	iface  *Interface
	digest [sha256.Size]byte
	size   int
	stale  bool // it is still the Host's word on its validator
}

// A Descriptor with its Schema takes about this many times its JSON, and the
// Schema's maps a little more.
const (
	descriptorFactor = 6
	interfaceCost    = 1536
)

func (c *cache) iface(ref wip.Reference) *Interface {
	c.mu.Lock()
	defer c.mu.Unlock()
	n, known := c.findInterface(ref)
	if known == nil || known.stale {
		return nil
	}
	c.use(n)
	return known.iface
}

func (c *cache) findInterface(ref wip.Reference) (*node, *knownInterface) {
	n := c.find(ref.Scope)
	if n == nil {
		return nil, nil
	}
	return n, n.interfaces[ref.Name]
}

// fetched takes in an Interface. A contradiction is reported once, and both
// sides of it are forgotten: a scope Object without a ref may have been replaced.
func (c *cache) fetched(iface *Interface) error {
	ref, text := iface.Reference, iface.Descriptor.AppendJSON(nil)
	known := &knownInterface{iface: iface, digest: sha256.Sum256(text)}
	known.size = interfaceCost + descriptorFactor*len(text) +
		len(ref.Scope) + len(ref.Name) + len(iface.ScopeRef.Value) + len(iface.Validator.Value)

	c.mu.Lock()
	defer c.mu.Unlock()
	n := c.findOrAdd(ref.Scope)
	defer c.use(n)
	if n.scopeRef != iface.ScopeRef {
		c.dropInterfaces(n)
	}
	if iface.ScopeRef.Present && n.known != nil && n.known.object.Ref != iface.ScopeRef {
		n.expire()
	}
	if old := n.interfaces[ref.Name]; old != nil {
		c.dropInterface(n, ref.Name)
		switch {
		case !old.iface.Validator.Present && iface.Validator.Present:
			return errors.New("an Interface that had no validator, and so cannot change, has gained one")
		case old.iface.Validator == iface.Validator && old.digest != known.digest:
			return errors.New("the Descriptor has changed, and its validator has not")
		}
	}
	if known.size > c.limit {
		return nil // it would push out everything, and then itself
	}
	if n.interfaces == nil {
		n.interfaces = map[string]*knownInterface{}
	}
	n.interfaces[ref.Name], n.scopeRef = known, iface.ScopeRef
	c.size += known.size
	return nil
}

// markInterfaceStale makes an Interface stale, unless it has been fetched since.
func (c *cache) markInterfaceStale(iface *Interface) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, known := c.findInterface(iface.Reference)
	if known != nil && known.iface.Validator == iface.Validator && known.iface.ScopeRef == iface.ScopeRef {
		known.stale = true
	}
}

func (c *cache) interfaceNotFound(ref wip.Reference) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if n, known := c.findInterface(ref); known != nil {
		c.dropInterface(n, ref.Name)
	}
}

func (c *cache) dropInterface(n *node, name string) {
	c.size -= n.interfaces[name].size
	delete(n.interfaces, name)
}

func (c *cache) dropInterfaces(n *node) {
	for _, known := range n.interfaces {
		c.size -= known.size
	}
	n.interfaces, n.scopeRef = nil, wip.Optional{}
}
