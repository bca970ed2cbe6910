//go:build unix

package tree_test

import (
	"reflect"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPointerIntoMappedMemoryIsServed(t *testing.T) {
	page, err := syscall.Mmap(-1, 0, 4096, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	require.NoError(t, err)
	defer func() { require.NoError(t, syscall.Munmap(page)) }()
	at := func(offset int) *tally { return (*tally)(reflect.ValueOf(&page[offset]).UnsafePointer()) }

	w := newWorld(t)
	w.Mount("/mounted", at(0), w.counter)
	w.Mount("/rack", &rack{Pointer: at(64)}, w.tallies())
	w.call(given(w.object("/mounted").Validator, op("/mounted", "add")))
	w.call(given(w.object("/rack/pointer").Validator, op("/rack/pointer", "add")))
	assert.Equal(t, [2]int{1, 1}, [2]int{at(0).n, at(64).n})
}
