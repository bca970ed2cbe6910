// Package browse is what the wip command and the MCP bridge share: calls by
// path, made for a person or a model who never handles a validator.
//
// A [Session] remembers what its user has seen at each path, and makes a write
// conditional on that. A [Result] leads to further pages, and to a [Table] of its
// entries. [ParsePath] and [NearPath] deal with names as users type them.
package browse
