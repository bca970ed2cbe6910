// Package wire is the HTTP binding of WIP, for Host and client alike: the
// envelopes of requests and responses, the headers and the status codes. It
// keeps arguments and results raw, and knows nothing of an application's types.
package wire
