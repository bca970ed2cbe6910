// Package wip is the vocabulary of the WIP protocol: paths, references,
// Objects, Descriptors, failures and refusals, and the three interactions as
// the [Host] interface. It also holds the one walk of JSON against a
// Descriptor. It knows nothing of reflection or HTTP.
package wip
