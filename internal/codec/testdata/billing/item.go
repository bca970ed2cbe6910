// Package billing has a type that is named like one of package stock.
package billing

// An Item is a line of a bill.
type Item struct{ Cents int }
