// Package mcp offers a Worldspace to AI agents over the Model Context Protocol,
// as four tools: tree, inspect, read and invoke. [Serve] speaks over a pair of
// streams, and [Handler] over HTTP.
//
// The model sees signatures, and never a ref or a validator. The bridge
// remembers what each session has inspected or read, and refuses a write to an
// Object that has changed since.
package mcp
