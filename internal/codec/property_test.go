package codec_test

import (
	"bytes"
	"context"
	"flag"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/wip"
)

// TestMain fixes the properties' seed, unless -rapid.seed or RAPID_SEED gives another.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"seed": "1", "checks": "1000", "nofailfile": "true"} {
		if os.Getenv("RAPID_"+strings.ToUpper(name)) == "" {
			if err := flag.Set("rapid."+name, value); err != nil {
				panic(err)
			}
		}
	}
	m.Run()
}

// A carrier holds a value of a type that is made at run time, and so can be in
// no method's signature. A conversion publishes it as that type.
type carrier struct{ value reflect.Value }

// An echoOperation is the operation that echoes one Go type.
type echoOperation struct {
	method *codec.Method
	fn     reflect.Value
	schema *wip.Schema
}

var echoOfCarrier servetest.Echo[carrier]

func codecOf(t require.TestingT, typ reflect.Type) echoOperation {
	catalog := new(codec.Catalog)
	catalog.Edit(reflect.TypeFor[Color]()).Values = []any{Color("red"), Color("very green")}
	catalog.Edit(reflect.TypeFor[Level]()).Constants = []codec.Constant{{Value: Level(1), Name: "Low"}, {Value: Level(2), Name: "High"}}
	catalog.Edit(reflect.TypeFor[Shape]()).Cases = []reflect.Type{reflect.TypeFor[Circle](), reflect.TypeFor[Dot]()}
	catalog.Edit(reflect.TypeFor[carrier]()).Conversion = &codec.Conversion{
		From: reflect.TypeFor[carrier](), To: typ,
		Encode: func(_ context.Context, from, to any) error {
			reflect.ValueOf(to).Elem().Set(from.(*carrier).value)
			return nil
		},
		Decode: func(_ context.Context, to, from any) error {
			from.(*carrier).value = reflect.ValueOf(to).Elem()
			return nil
		},
	}
	compiled, err := codec.Compile(reflect.TypeOf(echoOfCarrier), catalog)
	require.NoError(t, err)
	funcs, err := compiled.Bind(reflect.TypeOf(echoOfCarrier))
	require.NoError(t, err)
	descriptor, err := wip.ParseDescriptor(compiled.Descriptor.AppendJSON(nil))
	require.NoError(t, err)
	return echoOperation{compiled.Methods[0], funcs[0], wip.NewSchema(descriptor)}
}

const nesting = 64

// encode returns value as a result, which must fit the Descriptor.
func (c echoOperation) encode(t require.TestingT, value reflect.Value) []byte {
	data, _, err := c.method.Invoke(context.Background(), c.fn, echoOfCarrier, &struct{ V carrier }{carrier{value}}, nil)
	require.NoError(t, err)
	_, err = c.schema.Result("echo", data, wip.Walk{})
	require.NoError(t, err, "%s", data)
	return data
}

func (c echoOperation) decode(arguments []byte) (reflect.Value, error) {
	args, err := c.method.Decode(context.Background(), arguments, nesting)
	if err != nil {
		return reflect.Value{}, err
	}
	return args.(*struct{ V carrier }).V.value, nil
}

func argumentsOf(value []byte) []byte { return slices.Concat([]byte(`{"v":`), value, []byte(`}`)) }

// goRange matches the refusals of what a Descriptor allows and a Go type cannot hold.
var goRange = regexp.MustCompile(`outside the range of (u?int\d*$|a 32-bit)|want exactly|the same key|want .*, got "|want an object`)

// agree holds the plan's verdict on arguments to the Descriptor's, and returns what it decoded, if anything.
func (c echoOperation) agree(t require.TestingT, arguments []byte, narrow bool) reflect.Value {
	value, refused := c.decode(arguments)
	_, forbidden := c.schema.Arguments("echo", arguments, wip.Walk{Nesting: nesting})
	switch {
	case refused == nil:
		require.NoError(t, forbidden, "the plan took %s", arguments)
	case forbidden == nil:
		require.True(t, narrow && goRange.MatchString(refused.Error()), "the plan refused %s: %v", arguments, refused)
	}
	return value
}

func TestAValueSurvivesTheRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := (&typeMaker{T: t}).draw(4)
		c, value := codecOf(t, typ.Type), typ.value(t)
		data := c.encode(t, value)
		back, err := c.decode(argumentsOf(data))
		require.NoError(t, err, "%s from %s", typ.Type, data)
		require.Equal(t, value.Interface(), back.Interface(), "%s", data)
	})
}

func TestAPlanAcceptsWhatItsDescriptorAllows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		typ := (&typeMaker{T: t}).draw(3)
		c := codecOf(t, typ.Type)
		arguments := argumentsOf(c.encode(t, typ.value(t)))
		for range 8 {
			c.agree(t, mutated(t, arguments), typ.narrow)
		}
	})
}

var literals = oneOf(
	`null`, `true`, `0`, `-0`, `-1`, `1.0`, `1e2`, `300`, `9007199254740991`, `9007199254740992`, `1e39`, `1e999`,
	`""`, `"red"`, `"low"`, `"AQ=="`, `"AR=="`, `"AQ==\n"`, `"/a"`, `"/a/"`, `"1"`, `"\u0031"`, `"\ud800"`, "\"\xff\"",
	`[]`, `[null]`, `[1]`, `{}`, `{"a":1,"a":1}`, `{"a":1,"\u0061":1}`, `{"$case":"dot"}`, `{"$case":"dot","value":null}`,
	`{"value":{"radius":1},"$case":"circle"}`, `{"value":{"radius":1,"radius":1},"$case":"circle"}`, `{"key":"a","value":1}`, `[1,]`, `tru`, ``,
)

// mutated changes one place in a JSON value.
func mutated(t *rapid.T, value jsontext.Value) []byte {
	kind := value.Kind()
	if kind != '{' && kind != '[' {
		return []byte(literals.Draw(t, "literal"))
	}
	type part struct{ label, value []byte }
	var parts []part
	dec := jsontext.NewDecoder(bytes.NewReader(value))
	next := func() []byte {
		raw, err := dec.ReadValue()
		require.NoError(t, err)
		return raw.Clone()
	}
	_, err := dec.ReadToken()
	require.NoError(t, err)
	for dec.PeekKind() != '}' && dec.PeekKind() != ']' {
		var p part
		if kind == '{' {
			p.label = append(next(), ':')
		}
		p.value = next()
		parts = append(parts, p)
	}
	if len(parts) == 0 {
		return []byte(literals.Draw(t, "literal"))
	}
	i := rapid.IntRange(0, len(parts)-1).Draw(t, "part")
	switch rapid.IntRange(0, 15).Draw(t, "change") {
	case 11:
		parts = slices.Delete(parts, i, i+1)
	case 12:
		parts = append(parts, parts[i])
	case 13:
		slices.Reverse(parts)
	case 14:
		parts[i].label = bytes.ToUpper(parts[i].label)
	case 10:
		parts[i].value = []byte(literals.Draw(t, "literal"))
	default:
		parts[i].value = mutated(t, parts[i].value)
	}
	texts := make([][]byte, len(parts))
	for i, p := range parts {
		texts[i] = slices.Concat(p.label, p.value)
	}
	return slices.Concat(value[:1], bytes.Join(texts, []byte(" , ")), value[len(value)-1:])
}
