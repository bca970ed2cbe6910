// Package children finds the fields of a struct that hold its children, and the
// children in them. It knows nothing of paths or of the engine.
package children
