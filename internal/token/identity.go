package token

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// An Identity tells one Object from all others. It is never shown.
type Identity [16]byte

// RandomIdentity returns an Identity that nothing else has or will have.
func RandomIdentity() (id Identity) {
	binary.LittleEndian.PutUint64(id[:], rand.Uint64())
	binary.LittleEndian.PutUint64(id[8:], rand.Uint64())
	return id
}

// A Purpose starts all that is hashed, so that no two uses of a hash can collide.
type Purpose byte

// The purposes. Refs outlast the process and depend on these numbers.
const (
	ForRef Purpose = iota
	ForValidator
	ForGivenIdentity
	ForPlace
	ForMount
)

// Derive returns the Identity that follows from id and some texts.
func (id Identity) Derive(purpose Purpose, texts ...string) Identity {
	data := id.Start(make([]byte, 0, 192), purpose)
	for _, text := range texts {
		data = AppendText(data, text)
	}
	sum := sha256.Sum256(data)
	return Identity(sum[:len(id)])
}

// Ref returns the ref of the Object under one name. The protocol gives each ref
// one name, so an Object that has two has two refs.
func (id Identity) Ref(name string) Token {
	return Lasting(AppendText(id.Start(make([]byte, 0, 192), ForRef), name))
}

// Start begins the data of a hash about id.
func (id Identity) Start(data []byte, purpose Purpose) []byte {
	return append(append(data, byte(purpose)), id[:]...)
}

// AppendText appends text with its length, so that it cannot run into what follows.
func AppendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}
