// Fsbrowser serves a directory as a WIP Host, at /files.
//
// Usage:
//
//	fsbrowser [-addr HOST:PORT] [-write] [-hidden] [DIR]
//
// Start reading at interfaces.go, which is all that a caller sees, and at
// host.go, which publishes it. The Objects are in directory.go and file.go.
package main
