// Package servetest serves one Go value in process for the tests of Go types,
// options and validation, and holds every answer to the value's Descriptor.
package servetest

import (
	"bytes"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// Path is where the value is mounted.
const Path = "/it"

// A Setup is what a Host needs besides the value.
type Setup struct {
	Options    []registry.Option
	Middleware []wiphost.Middleware
	Prototype  any  // the value itself, if nil
	Expose     bool // in place of Register and Mount
}

// A Served is a value behind a Host.
type Served struct {
	Host       wip.Host
	Descriptor *wip.Descriptor // as a client parses it
	Log        bytes.Buffer

	t         testing.TB
	schema    *wip.Schema
	reference wip.Reference
	validator wip.Optional
}

// Try serves value, or returns the set-up's mistakes.
func (s Setup) Try(t testing.TB, value any) (*Served, error) {
	t.Helper()
	served := &Served{t: t}
	host := wiphost.New(wiphost.Logger(slog.New(slog.NewTextHandler(&served.Log, nil))))
	if s.Prototype == nil {
		s.Prototype = value
	}
	if s.Expose {
		host.Expose(Path, value, s.Options...)
	} else {
		host.Mount(Path, value, host.Register(string(wip.Root), "it", s.Prototype, s.Options...))
	}
	host.Use(s.Middleware...)
	var err error
	if served.Host, err = host.As(nil); err != nil {
		return nil, err
	}
	observed, err := served.Host.Observe(t.Context(), Path, 0)
	require.NoError(t, err)
	require.Len(t, observed.Object.Interfaces, 1)
	served.reference = observed.Object.Interfaces[0]
	fetched, err := served.Host.FetchInterface(t.Context(), served.reference)
	require.NoError(t, err)
	served.Descriptor, err = wip.ParseDescriptor(fetched.Descriptor.AppendJSON(nil))
	require.NoError(t, err)
	served.schema, served.validator = wip.NewSchema(served.Descriptor), fetched.Validator
	return served, nil
}

// Serve serves value, which must be sound.
func (s Setup) Serve(t testing.TB, value any) *Served {
	t.Helper()
	served, err := s.Try(t, value)
	require.NoError(t, err)
	return served
}

// Mistakes returns the text of the set-up's mistakes, of which there must be some.
func (s Setup) Mistakes(t testing.TB, value any) string {
	t.Helper()
	_, err := s.Try(t, value)
	require.Error(t, err)
	return err.Error()
}

// With returns the Setup that has these options.
func With(options ...registry.Option) Setup { return Setup{Options: options} }

// Call returns an operation's result or its failure. Arguments that were
// accepted, and the result, must fit the Descriptor.
func (s *Served) Call(operation, arguments string) (string, *wip.Failure) {
	s.t.Helper()
	result, err := s.Host.CallOperation(s.t.Context(), wip.Call{
		Path: Path, Interface: s.reference, InterfaceValidator: s.validator, Operation: operation, Arguments: []byte(arguments),
	})
	if err != nil {
		var failure *wip.Failure
		require.ErrorAs(s.t, err, &failure)
		return "", failure
	}
	_, err = s.schema.Arguments(operation, []byte(arguments), wip.Walk{})
	require.NoError(s.t, err, "the Host took %s", arguments)
	_, err = s.schema.Result(operation, result.Value, wip.Walk{})
	require.NoError(s.t, err, "the Host returned %s", result.Value)
	return string(result.Value), nil
}

// Result returns the result of a call that must succeed.
func (s *Served) Result(operation, arguments string) string {
	s.t.Helper()
	result, failure := s.Call(operation, arguments)
	require.Nil(s.t, failure, "%s %s\n%s", operation, arguments, &s.Log)
	return result
}

// Failure returns the message of a call that must fail with the code.
func (s *Served) Failure(code wip.Code, operation, arguments string) string {
	s.t.Helper()
	result, failure := s.Call(operation, arguments)
	require.NotNil(s.t, failure, "%s %s returned %s", operation, arguments, result)
	require.Equal(s.t, code, failure.Code, "%s %s: %s\n%s", operation, arguments, failure.Message, &s.Log)
	return failure.Message
}

// Signature spells an operation on one line, as in "(by: integer) Total{sum: integer}".
// A declared type has its definition after its name.
func (s *Served) Signature(operation string) string {
	s.t.Helper()
	op := s.Descriptor.Operation(operation)
	require.NotNil(s.t, op, "no operation %s", operation)
	return "(" + s.spellFields(op.Parameters) + ") " + s.Spell(&op.Returns.Type)
}

// Operations returns the operations' names.
func (s *Served) Operations() []string {
	var names []string
	for _, op := range s.Descriptor.Operations {
		names = append(names, op.Name)
	}
	return names
}

// Spell spells a type as Signature does.
func (s *Served) Spell(t *wip.Type) string {
	switch t.Kind {
	case wip.KindNamed:
		return t.Name + s.Spell(s.schema.Resolve(t))
	case wip.KindList:
		return "[" + s.Spell(t.Items) + "]"
	case wip.KindRecord:
		return "{" + s.spellFields(t.Fields) + "}"
	case wip.KindEnum, wip.KindUnion:
		cases := make([]string, len(t.Cases))
		for i, c := range t.Cases {
			if cases[i] = c.Name; c.Payload != nil {
				cases[i] += "(" + s.Spell(c.Payload) + ")"
			}
		}
		return "<" + string(t.Kind) + " " + strings.Join(cases, " | ") + ">"
	}
	return string(t.Kind)
}

func (s *Served) spellFields(fields []wip.Field) string {
	parts := make([]string, len(fields))
	for i, f := range fields {
		if parts[i] = f.Name; !f.Required {
			parts[i] += "?"
		}
		parts[i] += ": " + s.Spell(&f.Type)
	}
	return strings.Join(parts, ", ")
}

// Echo has the one operation "echo", which returns its parameter "v".
type Echo[T any] struct{}

// Echo returns V.
func (Echo[T]) Echo(args struct{ V T }) T { return args.V }

// Taker has the one operation "take", whose parameters are T's fields.
type Taker[T any] struct{ Got T }

// Take keeps its arguments.
func (t *Taker[T]) Take(args T) { t.Got = args }

// Giver has the one operation "give".
type Giver[T any] struct{ value T }

// Give returns the Giver of value.
func Give[T any](value T) *Giver[T] { return &Giver[T]{value} }

// Give returns the value.
func (g *Giver[T]) Give() T { return g.value }
