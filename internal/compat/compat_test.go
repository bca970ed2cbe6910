package compat_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/compat"
	"github.com/wipgo/wipgo/wip"
)

var text, integer = wip.Type{Kind: wip.KindString}, wip.Type{Kind: wip.KindInteger}

// finder declares a read-only find(filter: Item) -> [Item].
func finder() *wip.Descriptor {
	item := wip.Type{Kind: wip.KindNamed, Name: "Item"}
	d := &wip.Descriptor{
		Types: []wip.TypeDecl{{Name: "Item", Definition: wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{
			{Name: "title", Required: true, Type: text},
			{Name: "size", Type: wip.Type{Kind: wip.KindEnum, Cases: []wip.Case{{Name: "small"}, {Name: "large"}}}},
		}}}},
		Operations: []wip.Operation{{
			Name: "find", Parameters: []wip.Field{{Name: "filter", Type: item}},
			Returns: wip.Returns{Type: wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{{Name: "items", Type: wip.Type{Kind: wip.KindList, Items: &item}}}}},
		}},
	}
	d.Operations[0].SetReadOnly(true)
	return d
}

func TestOnlyAdditionsKeepACallsMeaning(t *testing.T) {
	add := func(fields *[]wip.Field, required bool) {
		*fields = append(*fields, wip.Field{Name: "new", Required: required, Type: text})
	}
	for name, row := range map[string]struct {
		change func(op *wip.Operation, item *wip.Type)
		same   bool
	}{
		"a comment":                {func(op *wip.Operation, _ *wip.Type) { op.Documentation.Summary = "Finds. [read-only]" }, true},
		"an optional parameter":    {func(op *wip.Operation, _ *wip.Type) { add(&op.Parameters, false) }, true},
		"an optional nested field": {func(_ *wip.Operation, item *wip.Type) { add(&item.Fields, false) }, true},
		"a field of the result":    {func(op *wip.Operation, _ *wip.Type) { add(&op.Returns.Type.Fields, true) }, true},
		"a required parameter":     {func(op *wip.Operation, _ *wip.Type) { add(&op.Parameters, true) }, false},
		"a required nested field":  {func(_ *wip.Operation, item *wip.Type) { add(&item.Fields, true) }, false},
		"a parameter gone":         {func(op *wip.Operation, _ *wip.Type) { op.Parameters = nil }, false},
		"a result's field gone":    {func(op *wip.Operation, _ *wip.Type) { op.Returns.Type.Fields = nil }, false},
		"another type":             {func(_ *wip.Operation, item *wip.Type) { item.Fields[0].Type = integer }, false},
		"now optional":             {func(_ *wip.Operation, item *wip.Type) { item.Fields[0].Required = false }, false},
		"another case":             {func(_ *wip.Operation, item *wip.Type) { item.Fields[1].Type.Cases[0].Name = "tiny" }, false},
		"now a write":              {func(op *wip.Operation, _ *wip.Type) { op.SetReadOnly(false) }, false},
		"gone":                     {func(op *wip.Operation, _ *wip.Type) { op.Name = "search" }, false},
	} {
		after := finder()
		row.change(&after.Operations[0], &after.Types[0].Definition)
		require.NoError(t, after.Check())
		assert.Equal(t, row.same, compat.Operation(finder(), after, "find"), name)
	}
}

func TestANamedTypeIsComparedOnce(t *testing.T) {
	d, inner := new(wip.Descriptor), text
	for i := range 64 { // written out, the last has 2^64 fields
		name := fmt.Sprint("T", i)
		pair := wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{{Name: "a", Type: inner}, {Name: "b", Type: inner}}}
		d.Types = append(d.Types, wip.TypeDecl{Name: name, Definition: pair})
		inner = wip.Type{Kind: wip.KindNamed, Name: name}
	}
	d.Operations = []wip.Operation{{Name: "get", Returns: wip.Returns{Type: inner}}}
	assert.True(t, compat.Operation(d, d, "get"))
}
