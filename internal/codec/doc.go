// Package codec compiles Go types, once, into plans. One plan yields a
// type's part of a Descriptor, its decoder, its encoder and the walk that
// applies validate rules, so they cannot disagree. The package alone decides
// which of a struct's fields are published. It knows nothing of paths or HTTP.
// Applications reach it through the options of package registry.
package codec
