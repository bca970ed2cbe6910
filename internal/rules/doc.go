// Package rules knows the grammar of go-playground/validator's tags: how a tag
// divides into rules, which rules name other fields, and how to say a rule in
// English. What a rule accepts is the validator's business, so the package does
// not import it.
package rules
