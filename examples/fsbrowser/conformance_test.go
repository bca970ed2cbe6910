package main

import (
	"testing"

	"github.com/wipgo/wipgo/wiphost/wiptest"
)

func TestTheHostConformsAndKeepsItsSignatures(t *testing.T) {
	s := newFixture(t, map[string]string{"notes.txt": "hello", "src/main.go": "package main"})
	host := newHost(s.disk, true)
	wiptest.Check(t, host, nil)
	wiptest.Signatures(t, host, nil, "testdata/signatures.txt")
}
