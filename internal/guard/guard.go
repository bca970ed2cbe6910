// Package guard keeps a visit's preconditions true while its method runs. Locks
// and transactions all stand behind [Guard], and the engine goes only by what
// each one [Promises]. A new kind is a file here and a constructor in package tree.
package guard

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/token"
	"github.com/wipgo/wipgo/wip"
)

// A Guard protects the Objects of the mounts that are given it.
type Guard interface {
	// Run takes the Guard as h asks, runs body, and lets go, also after a panic.
	// Waiting ends with ctx. It returns body's error unless it has its own, such
	// as [ErrConflict] or an [UnsureError].
	Run(ctx context.Context, h *Hold, body Body) error
	// Promises never changes.
	Promises() Promises
	// Domain is equal for Guards that protect the same data, so that holding one
	// is holding the other.
	Domain() any
	// Updates changes whenever code outside the Host's operations has said that it
	// wrote to the Object at path. It is called while the Guard is held.
	Updates(path wip.Path) uint64
}

// Promises is all that the engine knows of a Guard.
type Promises struct {
	// Protects says that what the Host reads of an Object stays so until the method
	// has run. Without it no field is read, and validators cover no state.
	Protects bool
	// Exclusive says that while a write runs, nothing else changes any Object.
	Exclusive bool
	// PerObject says that a Hold covers only the Object whose Key it has.
	PerObject bool
	// Atomic says that a Body that fails leaves nothing behind, and that a Body may
	// see the data as it was when Run began.
	Atomic bool
}

// A Body is the part of a visit that runs under a Guard. A store may run it more
// than once.
type Body interface{ RunGuarded() error }

// BodyFunc makes a function a [Body].
type BodyFunc func() error

// RunGuarded calls f.
func (f BodyFunc) RunGuarded() error { return f() }

// A Key names the Object that a Hold is for: by its identity, or else by its path.
// For a long path, Path is its start and ID a hash of the rest.
type Key struct {
	ID   token.Identity
	Path wip.Path
}

// A Hold is one taking of a Guard. Contexts that application code has kept may
// still read it, so it is never used twice.
type Hold struct {
	Key   Key
	Write bool
	// Conflicts counts the earlier attempts of this visit that ended in [ErrConflict].
	Conflicts int
	// Wrote is set by the Body once a method that writes has started.
	Wrote bool

	loan  Loan
	store atomic.Pointer[context.Context]
}

// Context returns the context that the store gave for the Body, or nil.
func (h *Hold) Context() context.Context {
	if ctx := h.store.Load(); ctx != nil {
		return *ctx
	}
	return nil
}

// HoldKey is the key under which a visit's context gives its current *Hold.
type HoldKey struct{}

// HoldOf returns the Hold of the innermost visit that ctx belongs to, or nil.
func HoldOf(ctx context.Context) *Hold {
	h, _ := ctx.Value(HoldKey{}).(*Hold)
	return h
}

// ErrConflict means that a transaction met another and was rolled back. The visit
// starts again.
var ErrConflict = errors.New("the transaction met another")

// An UnsureError means that an atomic Guard cannot say whether a write was committed.
type UnsureError struct{ Cause error }

func (e *UnsureError) Error() string { return e.Cause.Error() }
func (e *UnsureError) Unwrap() error { return e.Cause }

// noUpdates serves the Guards that other code cannot take.
type noUpdates struct{}

func (noUpdates) Updates(wip.Path) uint64 { return 0 }

// None is the Guard that does nothing.
var None Guard = none{}

type none struct{ noUpdates }

func (none) Run(_ context.Context, _ *Hold, body Body) error { return body.RunGuarded() }
func (none) Promises() Promises                              { return Promises{} }
func (none) Domain() any                                     { return none{} }
