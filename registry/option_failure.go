package registry

import (
	"errors"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/codec"
)

// Fails declares a domain failure: when the method's error matches target, by
// errors.Is, the result is the union's case of that name. Success is the case ok.
func Fails(method, name string, target error) Option {
	return methodFails("Fails", method, codec.DomainFailure{Case: name, Matches: matcherOf(target)})
}

// FailsWith is [Fails] for an error of type E, found by errors.As, which is the
// case's payload.
func FailsWith[E error](method, name string) Option {
	return methodFails("FailsWith", method, codec.DomainFailure{Case: name, As: reflect.TypeFor[E]()})
}

// FailsIf is [Fails] for the errors that matches accepts.
func FailsIf(method, name string, matches func(error) bool) Option {
	return methodFails("FailsIf", method, codec.DomainFailure{Case: name, Matches: matches})
}

// WritesFail is [Fails] for every method that returns an error and is not
// [ReadOnly]. Given to wiphost.Declare it covers the whole Host, and given to
// Register, Expose or [For], that one type. A method's own failures match first.
func WritesFail(name string, target error) Option {
	return writesFail("WritesFail", codec.DomainFailure{Case: name, Matches: matcherOf(target)})
}

// WritesFailWith is [FailsWith] for every write, as [WritesFail] means that.
func WritesFailWith[E error](name string) Option {
	return writesFail("WritesFailWith", codec.DomainFailure{Case: name, As: reflect.TypeFor[E]()})
}

// WritesFailIf is [FailsIf] for every write, as [WritesFail] means that. It suits
// a store's errors, such as a unique violation.
func WritesFailIf(name string, matches func(error) bool) Option {
	return writesFail("WritesFailIf", codec.DomainFailure{Case: name, Matches: matches})
}

// matcherOf returns nil for a nil target.
func matcherOf(target error) func(error) bool {
	if target == nil {
		return nil
	}
	return func(err error) bool { return errors.Is(err, target) }
}

func methodFails(option, method string, failure codec.DomainFailure) Option {
	add := func(m *codec.MethodNotes) { m.Failures = append(slices.Clip(m.Failures), failure) }
	return Options(checkFailure(option, method, failure), onMethods(option, []string{method}, add))
}

func writesFail(option string, failure codec.DomainFailure) Option {
	add := func(s *codec.Settings) { s.Catalog.AddWriteFailure(s.Subject, failure) }
	return Options(checkFailure(option, "every write", failure), add)
}

func checkFailure(option, owner string, failure codec.DomainFailure) Option {
	return Options(needsName(option, owner, failure.Case), func(s *codec.Settings) {
		if failure.As == nil && failure.Matches == nil {
			s.Mistake("registry.%s: the error of %s's case %q is nil; pass the error to match", option, owner, failure.Case)
		}
	})
}
