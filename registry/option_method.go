package registry

import (
	"reflect"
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
