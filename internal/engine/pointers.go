package engine

import (
	"maps"
	"reflect"
	"runtime"
	"sync"
	"weak"

	"github.com/wipgo/wipgo/internal/token"
)

// A pointerIdentity is what the Host knows of one pointer's target.
type pointerIdentity struct {
	id     token.Identity
	writes writeCounters
	// target goes nil when the value is collected, so an address that is used again
	// gets another identity. Memory that Go does not manage has none.
	target    weak.Pointer[byte]
	unmanaged bool
}

func (p *pointerIdentity) alive() bool { return p.unmanaged || p.target.Value() != nil }

// A pointerTable gives pointers their identities without keeping their targets
// alive. It has shards so that visits on several cores do not wait for each other.
type pointerTable [64]pointerShard

type pointerShard struct {
	mu      sync.Mutex
	known   map[pointerKey]*pointerIdentity
	sweepAt int
}

// A struct and its first field share an address, so the type is part of the key.
type pointerKey struct {
	address uintptr
	typ     reflect.Type
}

// hasAddress reports whether value is a pointer that no other value can share.
func hasAddress(value any) bool {
	t := reflect.TypeOf(value)
	return t != nil && t.Kind() == reflect.Pointer && t.Elem().Size() > 0
}

func (t *pointerTable) shardOf(pointer reflect.Value) (*pointerShard, pointerKey) {
	key := pointerKey{pointer.Pointer(), pointer.Type()}
	return &t[(key.address>>4^key.address>>10)%uintptr(len(t))], key
}

// find returns the pointer's identity if it has been given one, or nil.
func (t *pointerTable) find(pointer any) *pointerIdentity {
	shard, key := t.shardOf(reflect.ValueOf(pointer))
	shard.mu.Lock()
	defer shard.mu.Unlock()
	if known := shard.known[key]; known != nil && known.alive() {
		return known
	}
	return nil
}

// identityOf returns the pointer's identity, which it is given now if it has none.
func (t *pointerTable) identityOf(pointer any) *pointerIdentity {
	v := reflect.ValueOf(pointer)
	shard, key := t.shardOf(v)
	shard.mu.Lock()
	defer shard.mu.Unlock()
	if known := shard.known[key]; known != nil && known.alive() {
		return known
	}
	if len(shard.known) >= shard.sweepAt {
		shard.sweep()
	}
	fresh := &pointerIdentity{id: token.RandomIdentity()}
	if target := (*byte)(v.UnsafePointer()); isManaged(target) {
		fresh.target = weak.Make(target)
	} else {
		fresh.unmanaged = true
	}
	shard.known[key] = fresh
	return fresh
}

// sweep forgets the targets that have been collected. It runs when the shard has
// doubled, so its cost for each pointer is constant.
func (s *pointerShard) sweep() {
	living := map[pointerKey]*pointerIdentity{} // a new map, since none shrinks
	maps.DeleteFunc(s.known, func(_ pointerKey, p *pointerIdentity) bool { return !p.alive() })
	maps.Copy(living, s.known)
	s.known, s.sweepAt = living, 2*len(living)+16
}

// isManaged reports whether Go allocated the target, as it did not for mapped
// memory or C's. A weak pointer to those ends the process, while a cleanup only
// panics, so that is tried first.
func isManaged(target *byte) (managed bool) {
	defer func() { managed = recover() == nil }()
	runtime.AddCleanup(target, func(struct{}) {}, struct{}{}).Stop()
	return true
}
