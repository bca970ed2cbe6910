package registry

import (
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/codec"
)

func onMethods(option string, methods []string, edit func(*codec.MethodNotes)) Option {
	return func(s *codec.Settings) {
		notes := s.Notes(option)
		if notes == nil {
			return
		}
		t := codec.Pointee(s.Subject)
		if t.Kind() != reflect.Interface {
			t = reflect.PointerTo(t)
		}
		for _, name := range methods {
			if _, ok := t.MethodByName(name); !ok {
				s.Mistake("registry.%s: %s has no method %q; use the method's name in Go", option, codec.Pointee(t), name)
				continue
			}
			method := notes.Methods[name]
			edit(&method)
			notes.Methods[name] = method
		}
	}
}

// ReadOnly declares that the methods change nothing. They share a lock or get a
// read-only transaction, and their errors are never of unknown outcome.
func ReadOnly(methods ...string) Option {
	return onMethods("ReadOnly", methods, func(m *codec.MethodNotes) { m.ReadOnly = true })
}

// Omit leaves the methods out of the Interface.
func Omit(methods ...string) Option {
	return onMethods("Omit", methods, func(m *codec.MethodNotes) { m.Omit = true })
}

// Optional declares that the methods may return nil. Their result is then a
// union of the cases ok and none.
func Optional(methods ...string) Option {
	return onMethods("Optional", methods, func(m *codec.MethodNotes) { m.Optional = true })
}

// Rename gives a method's operation a name other than its own in snake_case.
func Rename(method, operation string) Option {
	return Options(needsName("Rename", method, operation),
		onMethods("Rename", []string{method}, func(m *codec.MethodNotes) { m.Name = operation }))
}

func needsName(option, method, name string) Option {
	return func(s *codec.Settings) {
		if name == "" || !utf8.ValidString(name) {
			s.Mistake("registry.%s: %q is no name for %s to use; give one that is UTF-8 and not empty", option, name, method)
		}
	}
}

// MethodDoc documents a method's operation. The first paragraph is the summary.
func MethodDoc(method, text string) Option {
	return onMethods("MethodDoc", []string{method}, func(m *codec.MethodNotes) { m.Doc = text })
}

// Params names a method's parameters, all but the context. A method whose one
// parameter is a struct needs no names: the fields are its parameters.
func Params(method string, names ...string) Option {
	return onMethods("Params", []string{method}, func(m *codec.MethodNotes) { m.Params = names })
}

// Results names a method's results, all but the error. Several become a record;
// one needs no name.
func Results(method string, names ...string) Option {
	return onMethods("Results", []string{method}, func(m *codec.MethodNotes) { m.Results = names })
}

// Fails declares a domain failure: when the method's error matches target, by
// errors.Is, the result is the union's case of that name. Success is the case ok.
func Fails(method, name string, target error) Option {
	if target == nil {
		return func(s *codec.Settings) {
			s.Mistake("registry.Fails: the error of %s's case %q is nil; pass the error to match", method, name)
		}
	}
	return fails("Fails", method, codec.DomainFailure{Case: name, Is: target})
}

// FailsWith is [Fails] for an error of type E, found by errors.As, which is the
// case's payload.
func FailsWith[E error](method, name string) Option {
	return fails("FailsWith", method, codec.DomainFailure{Case: name, As: reflect.TypeFor[E]()})
}

func fails(option, method string, failure codec.DomainFailure) Option {
	return Options(needsName(option, method, failure.Case), onMethods(option, []string{method}, func(m *codec.MethodNotes) {
		m.Failures = append(slices.Clip(m.Failures), failure)
	}))
}
