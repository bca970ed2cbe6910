package client

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/compat"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// Expect is for code that was written against one Descriptor, as the clients of
// "wip client" are. The call goes through the Interface ref, or else through the
// Object's only Interface of that name. It is sent only if the Host declares the
// operation as descriptor does, but for documentation, new optional parameters
// and new result fields; otherwise it fails with interface_validator_mismatch.
// So a field that the Host has dropped is never read as a zero.
//
// The Descriptor must be valid and must not change. Keep the option and use it
// again, since it remembers what it has compared.
func Expect(ref wip.Reference, descriptor *wip.Descriptor) CallOption {
	e := &expectation{ref: ref, descriptor: descriptor}
	return func(q *request) { q.expected = e }
}

type expectation struct {
	ref        wip.Reference
	descriptor *wip.Descriptor
	latest     atomic.Pointer[passedOperations]
}

// passedOperations are those of one fetched Interface that meet an expectation.
type passedOperations struct {
	iface *Interface
	names sync.Map
}

// references returns those of an Object's Interfaces that e can mean. Objects
// of one kind often have their Interface in a scope of their own, such as
// /users/ann and /users/bob.
func (e *expectation) references(listed []wip.Reference) []wip.Reference {
	if i := slices.Index(listed, e.ref); i >= 0 {
		return listed[i : i+1]
	}
	return slices.DeleteFunc(slices.Clone(listed), func(ref wip.Reference) bool { return ref.Name != e.ref.Name })
}

// check refuses an operation that iface declares otherwise than expected. A nil e expects nothing.
func (e *expectation) check(iface *Interface, operation string) error {
	if e == nil {
		return nil
	}
	passed := e.latest.Load()
	if passed == nil || passed.iface != iface {
		passed = &passedOperations{iface: iface}
		e.latest.Store(passed)
	}
	if _, known := passed.names.Load(operation); known {
		return nil
	}
	if !compat.Operation(e.descriptor, iface.Descriptor, operation) {
		return refuse(wip.CodeInterfaceValidatorMismatch, "%s has another signature than this client was generated from; run wip client again",
			textview.OperationName(iface.Reference, operation))
	}
	passed.names.Store(operation, true)
	return nil
}
