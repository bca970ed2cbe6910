package wip

import (
	"encoding/json"
	"fmt"
)

// A Patch is one field of a partial update: it leaves the stored value alone,
// clears it, or sets it. The zero Patch leaves it alone.
//
//	type EditArgs struct {
//		Bio wip.Patch[string] `validate:"max=200"`
//	}
//
// On the wire the field is left out, {"$case":"clear"}, or
// {"$case":"set","value":"…"}. Validation rules judge the value that is set.
type Patch[T any] struct {
	// The Host's codec reads and writes these fields by position.
	value      T
	set, clear bool
}

// Set returns the Patch that sets a field to value.
func Set[T any](value T) Patch[T] { return Patch[T]{value: value, set: true} }

// Clear returns the Patch that clears a field.
func Clear[T any]() Patch[T] { return Patch[T]{clear: true} }

// Get returns the new value, and whether p sets one.
func (p Patch[T]) Get() (value T, isSet bool) { return p.value, p.set }

// IsClear reports whether p clears the field.
func (p Patch[T]) IsClear() bool { return p.clear }

// IsZero reports whether p leaves the field alone.
func (p Patch[T]) IsZero() bool { return !p.set && !p.clear }

// Apply changes field as p says. Clearing stores the zero value.
func (p Patch[T]) Apply(field *T) {
	if !p.IsZero() {
		*field = p.value
	}
}

// ApplyPointer is [Patch.Apply] for a field that is a pointer. Clearing stores nil.
func (p Patch[T]) ApplyPointer(field **T) {
	switch {
	case p.set:
		*field = &p.value
	case p.clear:
		*field = nil
	}
}

// patchJSON is a Patch's form on the wire.
type patchJSON[T any] struct {
	Case  string `json:"$case"`
	Value *T     `json:"value,omitempty"`
}

// MarshalJSON lets encoding/json write p, as for a log. The zero Patch is null;
// tag the field `json:",omitzero"` to leave it out.
func (p Patch[T]) MarshalJSON() ([]byte, error) {
	switch {
	case p.set:
		return json.Marshal(patchJSON[T]{Case: "set", Value: &p.value})
	case p.clear:
		return json.Marshal(patchJSON[T]{Case: "clear"})
	}
	return []byte("null"), nil
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Patch[T]) UnmarshalJSON(data []byte) error {
	var union *patchJSON[json.RawMessage]
	if err := json.Unmarshal(data, &union); err != nil {
		return err
	}
	switch {
	case union == nil:
		*p = Patch[T]{}
	case union.Case == "clear":
		*p = Clear[T]()
	case union.Case == "set":
		*p = Patch[T]{set: true}
		if union.Value != nil {
			return json.Unmarshal(*union.Value, &p.value)
		}
	default:
		return fmt.Errorf(`a Patch's "$case" is "set" or "clear", not %q`, union.Case)
	}
	return nil
}
