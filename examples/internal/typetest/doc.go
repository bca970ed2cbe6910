// Package typetest has only tests: those of other libraries' types, which the root
// module does not require.
package typetest
