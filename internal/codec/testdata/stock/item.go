// Package stock has a type that is named like one of package billing.
package stock

// An Item is a thing on a shelf.
type Item struct{ Count int }
