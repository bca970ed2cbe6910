// Package reflectdesc turns Go types into what the wire sees of them, with no
// Host. [Describe] gives the Descriptor of a Go interface, and [Marshal] and
// [Unmarshal] write and read values as a Host does, for a program that shares
// the Host's Go types.
package reflectdesc
