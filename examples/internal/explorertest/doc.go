// Package explorertest has only tests: those of the explorer, in real browsers.
package explorertest
