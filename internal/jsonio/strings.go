package jsonio

import "strings"

// Strings makes strings that outlive the input they were read from. Short ones
// share an allocation, so one that is kept holds on to a few hundred bytes at
// most, and never to the request.
type Strings struct {
	block strings.Builder
}

const maxBlock = 256

// Keep returns text as a string. At most ahead more bytes will be asked for.
func (s *Strings) Keep(text []byte, ahead int) string {
	if len(text) > s.block.Cap()-s.block.Len() {
		if len(text) > maxBlock/2 {
			return string(text)
		}
		s.block.Reset()
		s.block.Grow(min(len(text)+ahead, maxBlock))
	}
	start := s.block.Len()
	s.block.Write(text)
	return s.block.String()[start:]
}
