// Package storetest has only tests: those of the Guards for transactions, on real stores.
package storetest
