// Package govalue is the source whose Objects are an application's Go values: the
// mounted value, the children in its fields, those that its WIP methods give, and
// the records of tree.Rows. At set-up it checks every type that a mount is known
// to hold.
package govalue
