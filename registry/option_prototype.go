package registry

import "github.com/wipgo/wipgo/internal/codec"

// Lenient publishes what can be published of a type that was not written for it.
// Parameters and results with no names become arg1, arg2… and result1, result2….
// A method or a result's field that would be a set-up error is left out, and the
// Host logs it with the reason. A wrong option is still a set-up error.
//
// It is meant for prototypes. All other exported methods are published, so [Omit]
// those that callers should not have, such as Close.
func Lenient() Option {
	return func(s *codec.Settings) { s.Catalog.SetLenient() }
}

// Updatable gives the struct of Expose, or of [For], an operation "update". It has
// an optional parameter for each field that "get" returns, except ID, a key and
// volatile fields. A field that may be empty, such as a pointer, takes a
// [wip.Patch]. The fields' validation rules apply to what is sent; rules that
// name other fields are a set-up error, and struct-level rules do not run.
//
// A list or a struct that is sent replaces the old one whole. So it is a set-up
// error if a field may hold a value that middleware.HideObjects hides.
func Updatable() Option {
	return func(s *codec.Settings) {
		if notes := s.Notes("Updatable"); notes != nil {
			notes.Updatable = true
		}
	}
}
