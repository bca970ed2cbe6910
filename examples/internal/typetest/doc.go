// Package typetest tests how other libraries' types travel and are validated. It
// uses the real libraries, which the root module does not require.
package typetest
