// Package engine is the Worldspace at run time: the mounts, one request's visit
// to an Object under its Guard, and the refs and validators that follow from what
// the visit sees.
//
// It sees every Object through the interface [Object], and every Guard through
// [guard.Guard]. It never asks which kind it has, so a new source of Objects needs
// no change here. Start with source.go, and then visit.go. It knows nothing of
// JSON, HTTP or Go's reflection on an application's types.
package engine
