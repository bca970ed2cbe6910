package jsonio

import "github.com/wipgo/wipgo/internal/mem"

// Strings makes strings that outlive the input they were read from. Short ones
// share an allocation, so one that is kept holds on to a few hundred bytes at
// most, and never to the request.
type Strings struct {
	block []byte
	used  int // the bytes before this are strings now, and never change
}

const maxBlock = 256

// Keep returns text as a string. At most ahead more bytes will be asked for.
func (s *Strings) Keep(text []byte, ahead int) string {
	if len(text) > len(s.block)-s.used {
		if len(text) > maxBlock/2 {
			return string(text)
		}
		s.block, s.used = make([]byte, min(len(text)+ahead, maxBlock)), 0
	}
	kept := s.block[s.used:][:len(text)]
	s.used += copy(kept, text)
	return mem.String(kept)
}
