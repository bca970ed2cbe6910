// Package wiphost serves Go values as a WIP Host. [Host.Register] reflects a Go
// interface into an Interface, [Host.Mount] puts a value at a path, [Host.Use]
// adds policies, and [Host.Attach] or [Host.Handler] serves it all and reports
// every set-up mistake at once. Each of the three interactions is one function
// in the specification's order; the package knows no policy itself.
package wiphost
