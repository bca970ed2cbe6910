package registry

import (
	"reflect"

	"github.com/wipgo/wipgo/internal/codec"
)

// An Option says something of a Go type that reflection cannot see. Options
// that name a method or a field apply to the registered type, or inside [For]
// to that type. A later Option overrides an earlier one.
type Option func(*codec.Settings)

// Options joins options into one.
func Options(options ...Option) Option {
	return func(s *codec.Settings) {
		for _, option := range options {
			if option == nil {
				s.Mistake("an option is nil; leave it out, or pass registry.Options() for none")
				continue
			}
			option(s)
		}
	}
}

// For applies options to the type T, wherever it is met. Options for methods do
// not pass to a type that embeds T, which may have replaced them.
func For[T any](options ...Option) Option {
	return func(s *codec.Settings) {
		outer := s.Subject
		s.Subject = reflect.TypeFor[T]()
		Options(options...)(s)
		s.Subject = outer
	}
}

// Mutable lets the Interface be replaced. Every call to it must then send the
// Interface validator.
func Mutable() Option {
	return func(s *codec.Settings) {
		if s.Notes("Mutable") != nil {
			s.Mutable = true
		}
	}
}

// Doc documents the Interface, or the type of [For]. The first paragraph is
// the summary.
func Doc(text string) Option {
	return func(s *codec.Settings) {
		if notes := s.Notes("Doc"); notes != nil {
			notes.Doc = text
		}
	}
}
