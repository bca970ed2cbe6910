// Package client talks to WIP Hosts, over HTTP or in the same process.
//
// A [Client] observes a Worldspace and gives an [Object] for each thing that it
// sees. Calls are made on that Object, so a call reaches what the program
// looked at or is refused. The Client checks every answer, sends validators and
// scope_ref by itself, keeps a bounded cache, and never sends again a call that
// may have run. [Client.Retry] starts again when someone else was quicker.
//
// [HTTP] and [Checked] are the layer below: a strict [wip.Host] with no state,
// for programs that handle validators themselves, such as a proxy.
//
// # Errors
//
// Ask first whether an error matches [ErrOutcomeUnknown]: the operation may
// have run. A [*DomainFailure] or a [*ResultError] says that it ran. Any other
// error says that it had no effect. The cause is a [*wip.Failure], a
// [*TransportError], an [*InvalidResponseError], [wip.ErrUnsupportedFormat], an
// [*AmbiguousError], or a Go value that cannot be used.
package client
