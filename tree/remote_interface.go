package tree

import (
	"encoding/base64"
	"fmt"
	"sync"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// A remoteInterface is another Host's answer to fetch_interface, as a Definition
// whose operations are forwarded.
type remoteInterface struct {
	wip.Interface
	def      *registry.Definition
	schema   func() *wip.Schema
	scopeRef Token // as this Host's callers know it
}

// knownInterfaces spares a call the request for a Descriptor that its caller has
// fetched. An entry is found only by the validator and scope_ref that came with
// it, and the other Host is then held to its own, for this caller.
type knownInterfaces struct {
	mu    sync.Mutex
	byKey map[knownKey]*remoteInterface
	bytes int
}

type knownKey struct {
	ref                 wip.Reference
	validator, scopeRef wip.Optional
}

const maxKnownBytes = 2 << 20 // of Descriptors as JSON, for each mount

func (k *knownInterfaces) find(call *wip.Call) *remoteInterface {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.byKey[knownKey{call.Interface, call.InterfaceValidator, call.ScopeRef}]
}

func (i *remoteInterface) key() knownKey {
	scopeRef := wip.Optional{Value: string(i.scopeRef.Text()), Present: i.ScopeRef.Present}
	return knownKey{i.Reference, wip.Some(i.def.View(nil).Validator), scopeRef}
}

func (k *knownInterfaces) add(i *remoteInterface) {
	key := i.key()
	size := 512 + len(i.def.View(nil).JSON) + len(key.ref.Scope) + len(key.ref.Name)
	if !i.Validator.Present || size > maxKnownBytes { // without one, nothing would tell of a change
		return
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.byKey[key] == nil {
		if k.bytes += size; k.byKey == nil || k.bytes > maxKnownBytes {
			k.byKey, k.bytes = map[knownKey]*remoteInterface{}, size
		}
	}
	k.byKey[key] = i
}

func (k *knownInterfaces) forget(i *remoteInterface) {
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.byKey, i.key())
}

func (n *Node) fetchRemote(ref wip.Reference) (*remoteInterface, error) {
	fetched, err := n.site.remote.FetchInterface(n.Context(), ref)
	if wip.CodeOf(err) == wip.CodeInterfaceNotFound {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("the other Host at %s: %w", jsonio.Show(n.path), n.relayed(err))
	}
	d := fetched.Descriptor
	iface := &remoteInterface{
		Interface: fetched, scopeRef: n.site.remoteRef(fetched.ScopeRef, ref.Scope),
		def:    registry.Define(d, func(i int) registry.Invoker { return forward{&d.Operations[i]} }),
		schema: sync.OnceValue(func() *wip.Schema { return wip.NewSchema(d) }),
	}
	iface.def.Scope, iface.def.Name = string(ref.Scope), ref.Name
	// The other Host may give one Descriptor several validators, such as one for
	// each caller, and a call must lead back to the one that its caller fetched.
	if whole := iface.def.View(nil); fetched.Validator.Present && fetched.Validator.Value != whole.Validator {
		both := n.site.salt.derive(forValidator, whole.Validator, fetched.Validator.Value)
		whole.Validator = base64.StdEncoding.EncodeToString(both[:])
	}
	n.site.remote.known.add(iface)
	return iface, nil
}
