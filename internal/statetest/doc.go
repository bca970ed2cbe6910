// Package statetest has only tests. They mount Objects whose data has random Go
// types, change it by every route, and hold that the old validator is refused, and
// that a write which cannot have changed the Object leaves its validator alone.
//
// Each case follows from its number, which a failure prints. For a longer run:
//
//	go test ./internal/statetest -cases=100000
package statetest
