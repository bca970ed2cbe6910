// Package wiptest tests a Host from a Go test. [Call], [Refused] and [Try] make a
// call as a given caller in one line. [Check] and [CheckHandler] crawl the Host
// and report every breach of the protocol, with the code of "wip check".
// [Signatures] compares its Interfaces with a golden file, so that a change of
// the API shows in review.
//
// The caller is the value that policies and methods get from tree.Caller; nil is
// nobody. A set-up mistake of the Host fails the test.
package wiptest
