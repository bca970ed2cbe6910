// Package interfaces maps a scope and a name to an Interface. It compiles
// registered Go types, detects collisions, replaces and ends Interfaces, and
// gives each Descriptor its validator. Applications reach it through package
// registry. It knows nothing of HTTP or of the tree.
package interfaces
