// Package state compares what the Host can safely read of a Go value, and says
// when there is more that it cannot. It knows nothing of paths or validators.
//
// Exported fields are read all the way down. Unexported ones are read only if
// they hold no pointer, map or interface, since the application may guard what
// those lead to with a lock that the Host knows nothing of; reading a map beside
// a write to it ends the process. A value that guards itself is not read at all.
package state
