package client

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

func encodeArguments(arguments any) ([]byte, error) {
	if raw, ok := arguments.(json.RawMessage); ok { // no case of its own: in Go 1.27 it is jsontext.Value
		arguments = jsontext.Value(raw)
	}
	var text []byte
	var err error
	switch given := arguments.(type) {
	case nil:
	case jsontext.Value:
		text = given
	case []byte:
		text = given
	case string:
		text = []byte(given)
	default:
		switch v := reflect.ValueOf(given); {
		case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
			text, err = encodeNamed(v)
		case v.Kind() != reflect.Pointer || !v.IsNil():
			text, err = codec.Marshal(given)
		}
	}
	if _, invalid := errors.AsType[*jsonio.Fault](err); invalid {
		return nil, refuse(wip.CodeInvalidArguments, "%v", err)
	} else if err != nil {
		// No Host has judged it, so a test that expects invalid_arguments must not pass.
		return nil, fmt.Errorf("the client cannot write a %T, since it knows nothing of a Host's options; use a client.Union, the converted type, or JSON text: %w", arguments, err)
	}
	if len(text) == 0 {
		return []byte("{}"), nil
	}
	return text, nil
}

// encodeNamed writes a map of arguments as an object, where any other map is a
// list of pairs, and each value as a struct's field would be written.
func encodeNamed(arguments reflect.Value) ([]byte, error) {
	names := arguments.MapKeys()
	slices.SortFunc(names, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	text := []byte{'{'}
	for _, name := range names {
		given := arguments.MapIndex(name).Interface()
		if v := reflect.ValueOf(given); v.Kind() == reflect.Pointer && v.IsNil() {
			continue
		}
		if len(text) > 1 {
			text = append(text, ',')
		}
		value, err := encodeValue(given)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		text = append(append(jsonio.AppendLabel(text, name.String()), ':'), value...)
	}
	return append(text, '}'), nil
}

func encodeValue(value any) ([]byte, error) {
	if value == nil {
		return []byte("null"), nil
	}
	return codec.Marshal(value)
}

// checkDestination finds the usual slip before the operation has run.
func checkDestination(result any) error {
	if v := reflect.ValueOf(result); result != nil && (v.Kind() != reflect.Pointer || v.IsNil()) {
		return fmt.Errorf("the result needs a pointer to a variable, or nil; got %T", result)
	}
	return nil
}

// decodeResult stores a valid value of type t.
func decodeResult(t *wip.Type, value []byte, result any) error {
	if raw, ok := result.(*json.RawMessage); ok {
		result = (*jsontext.Value)(raw)
	}
	var err error
	switch into := result.(type) {
	case *jsontext.Value:
		*into = value
	case *Union:
		err = into.UnmarshalJSON(value)
	case *any:
		err = codec.Unmarshal(value, into)
	default:
		outcome := Union{Case: "ok", Value: value}
		if t.Kind == wip.KindUnion && slices.ContainsFunc(t.Cases, func(c wip.Case) bool { return c.Name == "ok" }) {
			if outcome, err = parseUnion(value); err == nil && outcome.Case != "ok" {
				return &DomainFailure{outcome}
			}
		}
		if err == nil && result != nil {
			err = outcome.Decode(result)
		}
	}
	if err != nil {
		return &ResultError{Value: value, Err: err}
	}
	return nil
}
