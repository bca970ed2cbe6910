// Package explorer serves a web page for browsing a Worldspace and calling its
// operations, at <endpoint>/explorer. The page is a client like any other: it
// holds no data and uses only the three routes beside it, so it can be served
// outside the service's authentication. All its files are embedded.
package explorer
