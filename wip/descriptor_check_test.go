package wip_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// ladder declares T0 to Tn, each made of the next, and the last an entry.
func ladder(n int, rung func(next wip.Type) wip.Type) *wip.Descriptor {
	d := new(wip.Descriptor)
	for i := range n {
		d.Types = append(d.Types, wip.TypeDecl{Name: fmt.Sprint("T", i), Definition: rung(named(fmt.Sprint("T", i+1)))})
	}
	d.Types = append(d.Types, wip.TypeDecl{Name: fmt.Sprint("T", n), Definition: wip.Type{Kind: wip.KindEntry}})
	return d
}

func TestATypeThatDoublesAtEachLevelIsVisitedOnce(t *testing.T) {
	d, err := wip.ParseDescriptor(ladder(100, func(next wip.Type) wip.Type {
		return wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{{Name: "a", Type: next}, {Name: "b", Type: next}}}
	}).AppendJSON(nil))
	require.NoError(t, err)
	_, err = wip.NewSchema(d).Value(new(named("T0")), []byte(`{"a":{"b":1}}`), wip.Walk{})
	assert.EqualError(t, err, "a.b: want an object, got a number")
}

func TestTypesNestWithinALimitInAnyOrder(t *testing.T) {
	for length, want := range map[int]error{255: nil, 256: wip.ErrTooDeep, 50_000: wip.ErrTooDeep} {
		d := ladder(length, func(next wip.Type) wip.Type { return next })
		require.ErrorIs(t, d.Check(), want)
		slices.Reverse(d.Types)
		require.ErrorIs(t, d.Check(), want)
	}
	loop := wip.Type{Kind: wip.KindList}
	loop.Items = &loop
	require.ErrorIs(t, (&wip.Descriptor{Types: []wip.TypeDecl{{Definition: loop}}}).Check(), wip.ErrTooDeep)
	_, err := wip.ParseDescriptor([]byte(`{"types":[{"definition":` + strings.Repeat(`{"items":`, 100_000)))
	require.ErrorIs(t, err, wip.ErrTooDeep)
}

func TestTheDeepestValidDescriptorSurvivesTheWire(t *testing.T) {
	typ := wip.Type{Kind: wip.KindEnum, Cases: []wip.Case{{Name: "a", Documentation: &wip.Doc{}}}}
	for range 255 {
		typ = wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{{Name: "f", Type: typ}}}
	}
	d := &wip.Descriptor{Operations: []wip.Operation{{Parameters: []wip.Field{{Type: typ}}, Returns: wip.Returns{Type: typ}}}}
	got, err := wip.ParseDescriptor(d.AppendJSON(nil))
	require.NoError(t, err)
	assert.Equal(t, d, got)
}

func TestAnotherFormatIsUnsupportedWhereverItStands(t *testing.T) {
	for text, unsupported := range map[string]bool{
		`{"types":7,"new":{"format":"wip-interface/1"},"format":"wip-interface/2"}`: true,
		`{"types":[],"operations":[],"format":""}`:                                  true,
		`{"format":"wip-interface/2","format":"wip-interface/2"}`:                   false,
		`{"format":"wip-interface/2",`:                                              false,
		`{"format":2}`:                                                              false,
		`{"types":[],"operations":[]}`:                                              false,
		`{"format":"wip-interface/1","types":[],"operations":[]}]`:                  false,
	} {
		_, err := wip.ParseDescriptor([]byte(text))
		require.Error(t, err, text)
		assert.Equal(t, unsupported, strings.HasPrefix(err.Error(), wip.ErrUnsupportedFormat.Error()), text)
	}
}
