// Package otel reports a Host's interactions to OpenTelemetry: a span for each,
// and the histogram rpc.server.call.duration, named by the semantic conventions for
// RPC. Neither has arguments, results or a failure's message, and the histogram
// has no label that a caller can invent.
//
// It is apart from package middleware so that only its users link OpenTelemetry.
package otel
