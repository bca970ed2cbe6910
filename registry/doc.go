// Package registry has the options of Host.Register, and the handle that it
// returns. The options say what reflection cannot see: read-only methods, names,
// documentation, enums, unions, conversions and domain failures.
package registry
