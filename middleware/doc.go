// Package middleware has the policies of a Host: authorization, validation of
// arguments, required validators and logging. Pass them to Host.Use in any
// order. For a rule that they do not cover, fill in a [wiphost.Middleware].
package middleware
