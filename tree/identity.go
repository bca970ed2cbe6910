package tree

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"math/rand/v2"
	"reflect"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/wipgo/wipgo/internal/mem"
)

// An identity is never shown: refs and validators are hashes of it.
type identity [16]byte

func randomIdentity() (id identity) {
	binary.LittleEndian.PutUint64(id[:], rand.Uint64())
	binary.LittleEndian.PutUint64(id[8:], rand.Uint64())
	return id
}

// Each use of the hash starts with its own byte.
const (
	forRef byte = iota
	forValidator
	forGiven
	forPlace
	forMount
)

// derive returns the identity that follows from id and some texts.
func (id identity) derive(use byte, texts ...string) identity {
	b := append(append(make([]byte, 0, 192), use), id[:]...)
	for _, text := range texts {
		b = appendText(b, text)
	}
	sum := sha256.Sum256(b)
	return identity(sum[:16])
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// A Token is the text of a ref or a validator. The zero Token is none.
type Token [20]byte

func tokenOf(hash []byte) (t Token) {
	base64.StdEncoding.Encode(t[:], hash[:15])
	return t
}

func (id identity) ref(name string) Token {
	hash := id.derive(forRef, name)
	return tokenOf(hash[:])
}

// Text returns the Token's text, which is empty for none.
func (t *Token) Text() []byte {
	if t[0] == 0 {
		return nil
	}
	return t[:]
}

// Is reports whether there is a Token and text is it.
func (t *Token) Is(text string) bool { return t[0] != 0 && string(t[:]) == text }

// A life is what the Host knows of one pointer's target, or of a mounted value.
type life struct {
	id     identity
	writes atomic.Uint64
	target weak.Pointer[byte]
}

// lives gives pointers their identities without keeping their targets alive. An
// address that is used again gets a new one, as its weak pointer has gone nil.
type lives [64]struct {
	mu      sync.Mutex
	known   map[lifeKey]*life
	sweepAt int
}

// A struct and its first field share an address, so the type is part of the key.
type lifeKey struct {
	address uintptr
	typ     reflect.Type
}

func (l *lives) of(pointer any) *life {
	p := mem.Target(pointer)
	key := lifeKey{p.Address(), reflect.TypeOf(pointer)}
	shard := &l[(key.address>>4^key.address>>10)%uintptr(len(l))]
	shard.mu.Lock()
	defer shard.mu.Unlock()
	if known := shard.known[key]; known != nil && known.target.Value() == mem.At[byte](p) {
		return known
	}
	if len(shard.known) >= shard.sweepAt {
		living := map[lifeKey]*life{}
		for key, known := range shard.known {
			if known.target.Value() != nil {
				living[key] = known
			}
		}
		shard.known, shard.sweepAt = living, 2*len(living)+16
	}
	born := &life{id: randomIdentity(), target: p.Weak()}
	shard.known[key] = born
	return born
}

// A ledger marks writes to Objects that have no life to count them in. It keeps
// the latest only. Forgetting some changes the mark of every Object that it does
// not hold, so a validator may be refused without need, and never returns.
type ledger struct {
	mu            sync.RWMutex
	recent, older map[identity]uint64
	floor, last   uint64
}

const ledgerPage = 1 << 15

func newLedger() *ledger {
	start := rand.Uint64() // so that no mark outlasts the process
	return &ledger{recent: map[identity]uint64{}, floor: start, last: start}
}

func (l *ledger) read(id identity) uint64 {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.mark(id)
}

func (l *ledger) mark(id identity) uint64 {
	if mark, ok := l.recent[id]; ok {
		return mark
	}
	if mark, ok := l.older[id]; ok {
		return mark
	}
	return l.floor
}

// advance gives id a new mark if its mark is old.
func (l *ledger) advance(id identity, old uint64) (uint64, bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.mark(id) != old {
		return 0, false
	}
	if len(l.recent) >= ledgerPage {
		if l.older != nil {
			l.last++
			l.floor = l.last
		}
		l.recent, l.older = map[identity]uint64{}, l.recent
	}
	l.last++
	l.recent[id] = l.last
	return l.last, true
}

// revert gives id its old mark back, unless it has moved on.
func (l *ledger) revert(id identity, mark, old uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.recent[id] == mark {
		l.recent[id] = old
	}
}
