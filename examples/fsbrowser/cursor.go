package main

import (
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"

	"github.com/wipgo/wipgo/wip"
)

// A cursor says where a list or a search goes on. It holds a name rather than
// a count, so it stays right when files come and go, and after a restart.
//
// Its position is only compared with names that are served, and never opened,
// so a forged cursor reaches nothing.
type cursor struct {
	began    uint64 // the tick of the first page; see listings
	position string // the first path still to be looked at, below the directory
}

const tickSize = 8 // the bytes of a uint64

// encode returns the cursor's text: the tick, the position and a checksum. That
// also covers query, which says what is being paged through.
func (c cursor) encode(query string) string {
	b := append(binary.BigEndian.AppendUint64(nil, c.began), c.position...)
	return base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(b, checksum(query, b)))
}

func decodeCursor(text, query string) (cursor, error) {
	b, err := base64.RawURLEncoding.DecodeString(text)
	end := len(b) - crc32.Size
	intact := err == nil && end >= tickSize && binary.BigEndian.Uint32(b[end:]) == checksum(query, b[:end])
	if !intact {
		return cursor{}, wip.InvalidArguments("cursor: it is not a next_cursor of this operation, directory and pattern; leave it out to start again")
	}
	return cursor{began: binary.BigEndian.Uint64(b), position: string(b[tickSize:end])}, nil
}

func checksum(query string, b []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE([]byte(query)), crc32.IEEETable, b)
}
