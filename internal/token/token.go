// Package token makes the texts of refs and validators. They are hashes, so they
// show nothing of the identities and the state that they stand for.
package token

import (
	"crypto/sha256"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

// Size is the length of a Token's own text.
const Size = 24

// A Token is the text of a ref or a validator. The zero Token is none.
type Token struct {
	// own has only letters. Any 24 letters are canonical base64, and stay so with
	// more base64 after them.
	own [Size]byte
	// tail is another Host's validator, or the mark of a second spelling.
	tail string
}

// secondSpelling ends a validator that calls accept and observations never show.
//
// A client keeps the validator of a call's answer beside the Object that it has
// already. If the call changed the description, and an observation later showed
// that validator with the new one, the client would take it for a breach.
const secondSpelling = "anew"

// of takes five bits of each byte and makes them a letter, A to P or a to p.
func of(words [3]uint64) (t Token) {
	for i, word := range words {
		binary.LittleEndian.PutUint64(t.own[8*i:], word&0x2f2f2f2f2f2f2f2f+0x4141414141414141)
	}
	return t
}

// Lasting returns a Token of data that is the same in every process.
func Lasting(data []byte) Token {
	sum, le := sha256.Sum256(data), binary.LittleEndian
	return of([3]uint64{le.Uint64(sum[:]), le.Uint64(sum[8:]), le.Uint64(sum[16:])})
}

var processSeed = maphash.MakeSeed()

// Passing returns a Token of data that means nothing outside this process. A
// secret seed then does the work of a slower hash, and since validators are only
// compared in pairs, 64 bits are enough. Odd multipliers spread them over the text.
func Passing(data []byte) Token {
	sum := maphash.Bytes(processSeed, data)
	return of([3]uint64{sum, sum * 0x9e3779b97f4a7c15, bits.RotateLeft64(sum, 4) * 0xd1b54a32d192ed03})
}

// Present reports whether there is a Token.
func (t *Token) Present() bool { return t.own[0] != 0 }

// Is reports whether there is a Token and text is exactly it.
func (t *Token) Is(text string) bool {
	return t.Present() && len(text) >= Size && text[:Size] == string(t.own[:]) && text[Size:] == t.tail
}

// Accepts reports whether text is the validator t, in either spelling.
func (t *Token) Accepts(text string) bool {
	return t.Is(text) || t.Is(strings.TrimSuffix(text, secondSpelling))
}

// Respelled returns the validator t in its second spelling.
func (t Token) Respelled() Token {
	t.tail += secondSpelling
	return t
}

// FirstSpelling returns a validator as observations show it, and whether text is
// its second spelling.
func FirstSpelling(text string) (first string, respelled bool) {
	return strings.CutSuffix(text, secondSpelling)
}

// Carrying returns the Token that has another Host's validator after its own
// text, or none if that Host gave none. [Carried] is its inverse.
func (t Token) Carrying(theirs wip.Optional) Token {
	if !theirs.Present {
		return Token{}
	}
	t.tail = theirs.Value
	return t
}

// Carried returns the other Host's validator in one that a caller sent.
func Carried(sent wip.Optional) wip.Optional {
	if len(sent.Value) < Size {
		return wip.Optional{}
	}
	return wip.Some(strings.Clone(sent.Value[Size:])) // what was sent may lie in a pooled buffer
}

// Append appends the Token's text, which is empty for none.
func (t *Token) Append(b []byte) []byte {
	if !t.Present() {
		return b
	}
	return append(append(b, t.own[:]...), t.tail...)
}

// Optional returns the Token as the wire's types hold it.
func (t *Token) Optional() wip.Optional {
	var room [2 * Size]byte
	return wip.Optional{Value: string(t.Append(room[:0])), Present: t.Present()}
}
