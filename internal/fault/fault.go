// Package fault says what an error from application code means: whether it is a
// panic, and whether it is a refusal, which promises that nothing was changed.
package fault

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/wipgo/wipgo/wip"
)

// A Panic is a recovered panic. It wraps nothing, so it is never a refusal.
type Panic struct {
	Cause any
	Stack []byte
}

func (p *Panic) Error() string { return fmt.Sprint("panic: ", p.Cause) }

// Protect turns a panic in fn into its error.
func Protect(fn func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Panic{Cause: cause, Stack: debug.Stack()}
		}
	}()
	return fn()
}

// A Local is a mistake in middleware that fails the operations it concerns by
// itself, so that all other requests can go on.
type Local struct{ Cause error }

func (l *Local) Error() string { return l.Cause.Error() }
func (l *Local) Unwrap() error { return l.Cause }

// Refusal returns the refusal that err is, or that one of the mappings makes of
// it, or nil.
//
// A joined error is a refusal only if every branch is one. Otherwise a disk error
// joined to a refusal would be answered with "nothing changed", and never logged.
func Refusal(err error, mappings []func(error) error) *wip.Refusal {
	var first *wip.Refusal
	allRefuse := true
	for _, branch := range branchesOf(err) {
		refusal := Refusal(branch, mappings)
		if refusal == nil {
			allRefuse = false
		} else if first == nil {
			first = refusal
		}
	}
	if first != nil && !allRefuse {
		return nil
	}
	// Either the branches all refuse, or none does and a match is about their wrapper.
	if refusal, ok := errors.AsType[*wip.Refusal](err); ok {
		return refusal
	}
	for _, mapping := range mappings {
		if refusal, ok := errors.AsType[*wip.Refusal](mapping(err)); ok {
			return refusal
		}
	}
	return first
}

// branchesOf returns the errors of the outermost join in err's chain. An error
// that presents itself as a refusal, as [wip.NoEffect] does, speaks for all that
// it wraps.
func branchesOf(err error) []error {
	for ; err != nil; err = errors.Unwrap(err) {
		if presents, ok := err.(interface{ As(any) bool }); ok && presents.As(new(*wip.Refusal)) {
			return nil
		}
		if joined, ok := err.(interface{ Unwrap() []error }); ok {
			return joined.Unwrap()
		}
	}
	return nil
}
