package codec

import (
	"context"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/wipgo/wipgo/wip"
)

var (
	contextType = reflect.TypeFor[context.Context]()
	errorType   = reflect.TypeFor[error]()
	noArguments = reflect.TypeFor[struct{}]()
)

// method compiles a method of the form Name([ctx], [args]) ([results], [error]).
func (c *compiler) method(owner reflect.Type, name string, signature reflect.Type, notes MethodNotes) *Method {
	m := &Method{
		Name: notes.Name, ReadOnly: notes.ReadOnly,
		goName: name, where: shortName(Pointee(owner)) + "." + name, signature: signature, doc: notes.Doc,
		optional: notes.Optional,
	}
	if m.Name == "" {
		m.Name = SnakeCase(name)
	}
	c.parameters(m, notes.Params)
	m.catalog = c.catalog
	m.compileResult = func(c *compiler, m *Method) {
		c.result(m, slices.Collect(signature.Outs()), notes.Results, c.catalog.of(owner).Revealed)
		c.resultUnion(m, notes.Failures, c.catalog.writeFailuresOf(owner))
	}
	m.compileResult(c, m)
	return m
}

func (c *compiler) parameters(m *Method, names []string) {
	c.dir = inward
	in := slices.Collect(m.signature.Ins())
	m.takesContext = len(in) > 0 && in[0] == contextType
	if m.takesContext {
		in = in[1:]
	}
	names = c.namesOr(names, len(in), "arg")
	where := m.where + ": args"
	switch {
	case m.signature.IsVariadic():
		m.args = c.mistake(noArguments, m.where, "a variadic method cannot be published; take a struct with a slice, as in %s(args struct{ Items %s }), or leave it out with registry.Omit(%q)",
			m.goName, shortName(in[len(in)-1]), m.goName)
	case slices.Contains(in, contextType):
		m.args = c.mistake(noArguments, m.where, "the context must be the first parameter; move it, or leave the method out with registry.Omit(%q)", m.goName)
	case len(in) == 1 && c.catalog.isRecord(Pointee(in[0])):
		m.passing = asStruct
		if in[0].Kind() == reflect.Pointer {
			m.passing = asPointer
		}
		args := *c.plan(Pointee(in[0]), where)
		args.declared = false
		m.args = &args
	case len(in) == 1 && len(names) == 0 && Pointee(in[0]).Kind() == reflect.Struct:
		m.args = c.mistake(noArguments, m.where, "its %s travels as one value, not as fields, and so needs a name; give one with registry.Params(%q, %s) or wip gen",
			shortName(in[0]), m.goName, placeholders(1))
	case len(in) > 0 && len(names) != len(in):
		m.args = c.mistake(noArguments, m.where, "it has %s and names for %d; take one struct, whose fields are the parameters, or name them with registry.Params(%q, %s) or wip gen",
			count(len(in), "parameter"), len(names), m.goName, placeholders(len(in)))
	default:
		m.args = c.tuple(in, names, where)
	}
}

func (c *compiler) result(m *Method, out []reflect.Type, names, revealed []string) {
	c.dir = outward
	m.returnsError = len(out) > 0 && c.isError(out[len(out)-1])
	if m.returnsError {
		last := out[len(out)-1]
		canBeNil := slices.Contains([]reflect.Kind{reflect.Interface, reflect.Pointer, reflect.Slice, reflect.Map}, last.Kind())
		if !canBeNil {
			c.mistake(last, m.where, "its %s is an error that cannot be nil; return error, or register a conversion to publish it as data", shortName(last))
		}
		out = out[:len(out)-1]
	}
	m.results = len(out)
	names = c.namesOr(names, len(out), "result")
	where := m.where + ": result"
	switch {
	case slices.ContainsFunc(out, c.isError):
		m.result = c.mistake(noArguments, m.where, "the error must be the last result; move it, or leave the method out with registry.Omit(%q)", m.goName)
	case c.catalog.isLenient() && slices.ContainsFunc(out, c.mustBeReleased):
		m.result = c.mistake(noArguments, m.where, "it returns something that must be closed or rolled back, which no caller could do")
	case len(out) == 1:
		m.result = c.plan(out[0], where)
	case len(out) > 1 && len(names) != len(out):
		m.result = c.mistake(noArguments, m.where, "it has %s and names for %d; return one struct, or name them with registry.Results(%q, %s) or wip gen",
			count(len(out), "result"), len(names), m.goName, placeholders(len(out)))
	case len(out) > 1:
		m.result = c.tuple(out, names, where, revealed...)
	}
}

// isError reports whether a result is an error, and has not been given a form as data.
func (c *compiler) isError(t reflect.Type) bool {
	notes := c.catalog.of(t)
	return t == errorType || t.Implements(errorType) && !notes.reshapes() && len(notes.Cases) == 0
}

// resultUnion makes the result a union if it can be none or a domain failure.
func (c *compiler) resultUnion(m *Method, own, shared []DomainFailure) {
	if m.ReadOnly || !m.returnsError {
		shared = nil
	}
	m.returns = m.result
	if !m.optional && len(own)+len(shared) == 0 {
		return
	}
	cases := []variant{unionCase("ok", "", m.result)}
	if m.optional {
		if m.result == nil || m.result.absent == nil {
			c.mistake(noArguments, m.where, "its result cannot be nil; return a pointer, or drop registry.Optional")
		}
		cases = append(cases, unionCase("none", "", nil))
	}
	if len(own) > 0 && !m.returnsError {
		c.mistake(noArguments, m.where, "it has domain failures and returns no error; add an error result, or drop them")
	}
	cases = c.failureCases(m, cases, own, shared)
	c.caseNames(noArguments, cases, m.where)
	m.returns = &plan{kind: wip.KindUnion, cases: cases}
}

// tuple compiles positional parameters or results as the record of a new struct.
func (c *compiler) tuple(types []reflect.Type, names []string, where string, revealed ...string) *plan {
	fields := make([]reflect.StructField, len(types))
	for i, t := range types {
		fields[i] = reflect.StructField{Name: "P" + strconv.Itoa(i), Type: t}
	}
	t := reflect.StructOf(fields)
	members := make([]member, len(types))
	for i := range members {
		f := t.Field(i)
		f.Name = names[i]
		if f.Name == "" || f.Name == "_" {
			return c.mistake(t, where, "number %d needs a name", i+1)
		}
		members[i] = member{StructField: f, place: place{offset: f.Offset}, owner: t, name: SnakeCase(names[i]), depth: 1}
		members[i].revealed = slices.Contains(revealed, names[i])
	}
	return c.recordOf(t, members, where)
}

func placeholders(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Quote(string(rune('a' + i%26)))
	}
	return strings.Join(names, ", ")
}
