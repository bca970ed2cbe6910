package tree

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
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
	sum := id.hash(use, texts...)
	return identity(sum[:16])
}

func (id identity) hash(use byte, texts ...string) [sha256.Size]byte {
	b := append(append(make([]byte, 0, 192), use), id[:]...)
	for _, text := range texts {
		b = appendText(b, text)
	}
	return sha256.Sum256(b)
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

// A Token is the text of a ref or a validator. The zero Token is none.
type Token [24]byte

// tokenOf takes five bits of each byte and makes them a letter, A to P or a to
// p. Any 24 letters are canonical base64.
func tokenOf(words ...uint64) (t Token) {
	for i, word := range words[:len(t)/8] {
		binary.LittleEndian.PutUint64(t[8*i:], word&0x2f2f2f2f2f2f2f2f+0x4141414141414141)
	}
	return t
}

// lastingToken is the same in every process.
func lastingToken(sum [sha256.Size]byte) Token {
	le := binary.LittleEndian
	return tokenOf(le.Uint64(sum[:]), le.Uint64(sum[8:]), le.Uint64(sum[16:]))
}

var passingSeed = maphash.MakeSeed()

// passingToken serves a validator that means nothing outside this process. A
// secret seed then does the work of a slower hash, and since validators are only
// compared in pairs, 64 bits are enough. Odd multipliers spread them over the text.
func passingToken(b []byte) Token {
	sum := maphash.Bytes(passingSeed, b)
	return tokenOf(sum, sum*0x9e3779b97f4a7c15, bits.RotateLeft64(sum, 4)*0xd1b54a32d192ed03)
}

func (id identity) ref(name string) Token { return lastingToken(id.hash(forRef, name)) }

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
	opened        map[identity]int // counts the transactions that are writing
}

const ledgerPage = 1 << 15

func newLedger() *ledger {
	start := rand.Uint64() // so that no mark outlasts the process
	return &ledger{recent: map[identity]uint64{}, opened: map[identity]int{}, floor: start, last: start}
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

// open changes the number of transactions that are writing to id, and returns it.
func (l *ledger) open(id identity, change int) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	n := l.opened[id] + change
	if l.opened[id] = n; n == 0 {
		delete(l.opened, id)
	}
	return n
}

// revert gives id its old mark back, unless it has moved on.
func (l *ledger) revert(id identity, mark, old uint64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.recent[id] == mark {
		l.recent[id] = old
	}
}
