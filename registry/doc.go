// Package registry maps a scope and a name to an Interface. It compiles
// registered Go types, detects collisions, replaces and ends Interfaces, and
// gives each Descriptor its validator. Its options say what reflection cannot
// see: read-only methods, names, documentation, enums, unions, conversions and
// domain failures. It knows nothing of HTTP.
package registry
