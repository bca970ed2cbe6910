package main

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/wipgo/wipgo/wip"
)

// cursors turns the seq of a page's last todo into text and back. That still
// works when the todo has been deleted. The text is one encrypted block, so it
// does not tell how many private todos came between; half of the block is
// zeros, which no other text decrypts to.
type cursors struct{ block cipher.Block }

func newCursors(secret []byte) cursors {
	digest := sha256.Sum256(append([]byte("cursor"), secret...))
	block, _ := aes.NewCipher(digest[:]) // it fails only for a key of the wrong size
	return cursors{block}
}

func (c cursors) encode(seq int64) string {
	b := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(b, uint64(seq))
	c.block.Encrypt(b, b)
	return hex.EncodeToString(b)
}

// decode returns 0, which is before every todo, for no cursor.
func (c cursors) decode(cursor string) (seq int64, err error) {
	if cursor == "" {
		return 0, nil
	}
	b, err := hex.DecodeString(cursor)
	if err == nil && len(b) == aes.BlockSize {
		c.block.Decrypt(b, b)
		if binary.BigEndian.Uint64(b[8:]) == 0 {
			return int64(binary.BigEndian.Uint64(b)), nil
		}
	}
	return 0, wip.InvalidArguments("cursor: must be a next_cursor that this list returned; leave it out for the first page")
}
