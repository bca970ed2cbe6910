package codec

import (
	"errors"
	"fmt"
	"reflect"
)

// Settings is what the options of package registry fill in.
type Settings struct {
	Catalog *Catalog
	// Subject is the type whose methods and fields the options name. It is nil
	// for options that apply to every Interface.
	Subject reflect.Type
	Mutable bool

	mistakes []error
}

// NewSettings returns Settings that start with all that base, which may be nil, holds.
func NewSettings(base *Catalog, subject reflect.Type) *Settings {
	return &Settings{Catalog: base.Extend(), Subject: subject}
}

// Mistake records that an option is wrong.
func (s *Settings) Mistake(format string, args ...any) {
	s.mistakes = append(s.mistakes, fmt.Errorf(format, args...))
}

// Err returns the options' mistakes.
func (s *Settings) Err() error { return errors.Join(s.mistakes...) }

// Notes returns the Subject's Notes for the named option to change. If there is
// no Subject, it records that and returns nil.
func (s *Settings) Notes(option string) *Notes {
	if s.Subject == nil {
		s.Mistake("registry.%s applies to no type here; put it inside registry.For", option)
		return nil
	}
	return s.Catalog.Edit(s.Subject)
}
