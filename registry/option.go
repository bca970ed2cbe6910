package registry

import (
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/reflectdesc"
)

// An Option says something of a Go type that reflection cannot see. Options
// that name a method or a field apply to the registered type, or inside [For]
// to that type. A later Option overrides an earlier one.
type Option func(*settings)

type settings struct {
	catalog *reflectdesc.Catalog
	subject reflect.Type
	mutable bool
	errs    []error
}

func (r *Registry) settings(subject reflect.Type, options []Option) *settings {
	s := &settings{catalog: r.catalog.Extend(), subject: subject}
	Options(options...)(s)
	return s
}

func (s *settings) mistake(format string, args ...any) {
	s.errs = append(s.errs, fmt.Errorf(format, args...))
}

// notes returns the subject's Notes, or nil after recording that there is none.
func (s *settings) notes(option string) *reflectdesc.Notes {
	if s.subject == nil {
		s.mistake("registry.%s applies to no type here; put it inside registry.For", option)
		return nil
	}
	return s.catalog.Edit(s.subject)
}

// Options joins options into one.
func Options(options ...Option) Option {
	return func(s *settings) {
		for _, option := range options {
			if option == nil {
				s.mistake("an option is nil; leave it out, or pass registry.Options() for none")
				continue
			}
			option(s)
		}
	}
}

// For applies options to the type T, wherever it is met. Options for methods do
// not pass to a type that embeds T, which may have replaced them.
func For[T any](options ...Option) Option {
	return func(s *settings) {
		outer := s.subject
		s.subject = reflect.TypeFor[T]()
		Options(options...)(s)
		s.subject = outer
	}
}

// Mutable lets the Interface be replaced. Every call to it must then send the
// Interface validator.
func Mutable() Option {
	return func(s *settings) {
		if s.notes("Mutable") != nil {
			s.mutable = true
		}
	}
}

// Doc documents the Interface, or the type of [For]. The first paragraph is
// the summary.
func Doc(text string) Option {
	return func(s *settings) {
		if notes := s.notes("Doc"); notes != nil {
			notes.Doc = text
		}
	}
}
