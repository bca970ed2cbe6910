package state

import (
	"reflect"
	"slices"
	"sync"
)

// OwnLock returns the name of the field by which values of t guard themselves: a
// lock or a channel, in t or in a struct that it embeds. It returns "" if there is
// none. A field tagged `wip:"-"` guards nothing that the Host reads.
//
// Such a value's own goroutines may change it at any moment, so the Host reads
// none of its fields. Nor can it take the lock, which would deadlock with a method
// that holds it while calling the Host.
func OwnLock(t reflect.Type) string { return ownLock(pointee(t), nil) }

func ownLock(t reflect.Type, outer []reflect.Type) string {
	if t.Kind() != reflect.Struct || slices.Contains(outer, t) {
		return ""
	}
	for f := range t.Fields() {
		switch inner := pointee(f.Type); {
		case f.Tag.Get("wip") == "-":
		case inner.Kind() == reflect.Chan || isLock(inner):
			return f.Name
		case f.Anonymous && !isConcurrent(inner):
			if name := ownLock(inner, append(outer, t)); name != "" {
				return name
			}
		}
	}
	return ""
}

var (
	lockerType  = reflect.TypeFor[sync.Locker]()
	lockMethods = []string{"Lock", "Unlock", "TryLock", "RLock", "RUnlock", "TryRLock", "RLocker"}
)

// isLock reports whether t is one of package sync's means to order goroutines, or
// a stand-in for a mutex: a type that has the methods of one and shows nothing else.
func isLock(t reflect.Type) bool {
	if t.PkgPath() == "sync" {
		return !isConcurrent(t)
	}
	withMethods := t
	if t.Kind() != reflect.Interface {
		withMethods = reflect.PointerTo(t)
	}
	// A lock of no size is a noCopy mark for go vet.
	if !withMethods.Implements(lockerType) || t.Size() == 0 {
		return false
	}
	for m := range withMethods.Methods() {
		if !slices.Contains(lockMethods, m.Name) {
			return false
		}
	}
	// A struct of data that embeds a mutex guards itself, and not its neighbours.
	embedsMutex := t.Kind() == reflect.Struct && t.NumField() > 1 &&
		slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous && pointee(f.Type).PkgPath() == "sync" })
	return !embedsMutex
}

// isConcurrent reports whether t is data that is safe for concurrent use by
// itself, and says nothing of the fields beside it.
func isConcurrent(t reflect.Type) bool {
	return t.PkgPath() == "sync/atomic" || t == reflect.TypeFor[sync.Map]() || t == reflect.TypeFor[sync.Pool]()
}

func pointee(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}
