package main

import (
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// printJSON prints a Go value as one line of JSON.
func printJSON(w io.Writer, value any) error {
	text, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return printRawJSON(w, text)
}

func printRawJSON(w io.Writer, text []byte) error {
	_, err := io.WriteString(w, textview.JSON(text))
	if err == nil {
		_, err = io.WriteString(w, "\n")
	}
	return err
}

// These types give --json the wire's form.
type (
	referenceJSON struct {
		Scope wip.Path `json:"scope"`
		Name  string   `json:"name"`
	}
	objectJSON struct {
		Name        string          `json:"name"`
		Description *string         `json:"description,omitzero"`
		Interfaces  []referenceJSON `json:"interfaces"`
		Ref         *string         `json:"ref,omitzero"`
		Validator   *string         `json:"validator,omitzero"`
	}
	observationJSON struct {
		Object   objectJSON        `json:"object"`
		Children []observationJSON `json:"children,omitzero"`
	}
	interfaceJSON struct {
		Interface  referenceJSON   `json:"interface"`
		ScopeRef   *string         `json:"scope_ref,omitzero"`
		Descriptor *wip.Descriptor `json:"descriptor"`
		Validator  *string         `json:"validator,omitzero"`
	}
)

func ifPresent(o *wip.Optional) *string {
	if !o.Present {
		return nil
	}
	return &o.Value
}

func toObjectJSON(o *wip.Object) objectJSON {
	refs := make([]referenceJSON, len(o.Interfaces))
	for i, ref := range o.Interfaces {
		refs[i] = referenceJSON(ref)
	}
	return objectJSON{o.Name, ifPresent(&o.Description), refs, ifPresent(&o.Ref), ifPresent(&o.Validator)}
}

func toObservationJSON(o *wip.Observation) observationJSON {
	out := observationJSON{Object: toObjectJSON(&o.Object)}
	if o.Children != nil {
		out.Children = make([]observationJSON, len(o.Children))
	}
	for i := range o.Children {
		out.Children[i] = toObservationJSON(&o.Children[i])
	}
	return out
}

func toInterfaceJSON(i *wip.Interface) interfaceJSON {
	return interfaceJSON{referenceJSON(i.Reference), ifPresent(&i.ScopeRef), i.Descriptor, ifPresent(&i.Validator)}
}
