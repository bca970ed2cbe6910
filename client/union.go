package client

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// A Union is a value of any union: a result, or a field of arguments or of a
// result. Switch on Case, then Decode.
type Union struct {
	Case  string
	Value jsontext.Value // nil if the case has no payload
}

// NewUnion returns the Union of a case that has a payload.
func NewUnion(name string, payload any) (Union, error) {
	value, err := encodeValue(payload)
	return Union{Case: name, Value: value}, err
}

// Decode stores the payload in what into points to.
func (u Union) Decode(into any) error {
	if u.Value == nil {
		return jsonio.Faultf("case %s has no payload", jsonio.Show(u.Case))
	}
	return codec.Unmarshal(u.Value, into)
}

// MarshalJSON returns u as the wire has it.
func (u Union) MarshalJSON() ([]byte, error) {
	text, err := jsonio.AppendString([]byte(`{"$case":`), u.Case)
	if u.Value != nil {
		text = append(append(text, `,"value":`...), u.Value...)
	}
	return append(text, '}'), err
}

// UnmarshalJSON reads u as the wire has it.
func (u *Union) UnmarshalJSON(data []byte) (err error) {
	*u, err = parseUnion(bytes.Clone(data))
	return err
}

var unionMembers = jsonio.RecordOf("$case", "value?")

// parseUnion returns a Union that points into data.
func parseUnion(data []byte) (u Union, err error) {
	r := jsonio.NewReader(data, wip.DefaultNesting)
	defer r.Release()
	err = r.Object(unionMembers, func(member int) (err error) {
		if member == 1 {
			u.Value, err = r.Raw()
			return err
		}
		name, err := r.Text("the name of a case")
		u.Case = string(name)
		return err
	})
	if err != nil {
		return Union{}, err
	}
	return u, r.End()
}

// A DomainFailure says that an operation ran, and returned another case of its
// result's union than "ok".
type DomainFailure struct{ Union }

// Error gives the case and the start of its payload.
func (f *DomainFailure) Error() string {
	text := "the operation returned " + jsonio.Show(f.Case)
	if f.Value != nil {
		text += ": " + textview.Escape(jsonio.Clip(string(f.Value), 1000))
	}
	return text
}
