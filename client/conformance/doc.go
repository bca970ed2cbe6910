// Package conformance checks from outside that a Host keeps the protocol. It is
// the code behind "wip check" and wiptest.Check, and works on a Host written in
// any language.
//
// A check crawls a bounded part of the Worldspace and judges every answer, then
// sends requests whose answer the protocol fixes. It sends nothing to
// call_operation unless [Options.Calls] is set. It sees one caller's view, and
// cannot tell whether a Host's policies are the intended ones.
package conformance
