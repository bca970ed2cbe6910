package proxy

import (
	"encoding/base64"
	"fmt"
	"sync"

	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// An upstreamInterface is the upstream's answer to fetch_interface, with the
// Definition whose operations are forwarded.
type upstreamInterface struct {
	wip.Interface
	def      *interfaces.Definition
	schema   func() *wip.Schema
	scopeRef token.Token // as this Host's callers know it
}

// Interface takes a call's Descriptor from memory if it may, and otherwise fetches it.
func (o *object) Interface(n *engine.Node, ref wip.Reference, call *wip.Call) (*interfaces.Definition, token.Token, error) {
	o.iface = nil
	if call != nil {
		o.call = *call
		if known := o.descriptors.find(call); known != nil && n.Assume() {
			o.iface = known
		}
	}
	if o.iface == nil {
		fetched, err := o.fetchInterface(n.Context(), ref)
		if wip.CodeOf(err) == wip.CodeInterfaceNotFound {
			return nil, token.Token{}, nil
		}
		if err != nil {
			return nil, token.Token{}, fmt.Errorf("the other Host at %s: %w", jsonio.Show(n.Path()), asRefusal(n, err))
		}
		o.iface = define(n, fetched)
		o.descriptors.add(o.iface)
	}
	return o.iface.def, o.iface.scopeRef, nil
}

func define(n *engine.Node, fetched wip.Interface) *upstreamInterface {
	d, ref := fetched.Descriptor, fetched.Reference
	iface := &upstreamInterface{
		Interface: fetched,
		def:       interfaces.Define(string(ref.Scope), ref.Name, d, func(i int) interfaces.Invoker { return forward{&d.Operations[i]} }),
		schema:    sync.OnceValue(func() *wip.Schema { return wip.NewSchema(d) }),
	}
	if fetched.ScopeRef.Present {
		iface.scopeRef = n.RefOf(ref.Scope, identityOf(fetched.ScopeRef))
	}
	// The upstream may give one Descriptor several validators, such as one for each
	// caller, and a call must lead back to the one that its caller fetched.
	if whole := iface.def.View(nil); fetched.Validator.Present && fetched.Validator.Value != whole.Validator {
		both := token.Identity{}.Derive(token.ForValidator, whole.Validator, fetched.Validator.Value)
		whole.Validator = base64.StdEncoding.EncodeToString(both[:])
	}
	return iface
}

// A descriptorCache spares a call the request for a Descriptor that its caller has
// fetched. An entry is found only by the validator and scope_ref that came with it,
// and the upstream is then held to its own, for this caller.
type descriptorCache struct {
	mu    sync.Mutex
	byKey map[descriptorKey]*upstreamInterface
	bytes int
}

type descriptorKey struct {
	ref                 wip.Reference
	validator, scopeRef wip.Optional
}

const maxCachedBytes = 2 << 20 // of Descriptors as JSON, for each mount

func (i *upstreamInterface) key() descriptorKey {
	return descriptorKey{i.Reference, wip.Some(i.def.View(nil).Validator), i.scopeRef.Optional()}
}

func (c *descriptorCache) find(call *wip.Call) *upstreamInterface {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.byKey[descriptorKey{call.Interface, call.InterfaceValidator, call.ScopeRef}]
}

// add starts afresh when the cache is full.
func (c *descriptorCache) add(i *upstreamInterface) {
	const overhead = 512
	key := i.key()
	size := overhead + len(i.def.View(nil).JSON) + len(key.ref.Scope) + len(key.ref.Name)
	if !i.Validator.Present || size > maxCachedBytes { // without one, nothing would tell of a change
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.byKey == nil || c.byKey[key] == nil && c.bytes+size > maxCachedBytes {
		c.byKey, c.bytes = map[descriptorKey]*upstreamInterface{}, 0
	}
	if c.byKey[key] == nil {
		c.bytes += size
	}
	c.byKey[key] = i
}

func (c *descriptorCache) forget(i *upstreamInterface) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.byKey, i.key())
}
