package wip_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/wip"
)

func TestOnlyAReadOnlyOperationKeepsTheMark(t *testing.T) {
	for _, c := range []struct {
		summary  string
		readOnly bool
		want     *wip.Doc
	}{
		{"", true, &wip.Doc{Summary: "[read-only]"}},
		{"Counts.", true, &wip.Doc{Summary: "Counts. [read-only]"}},
		{"Counts. [read-only]", true, &wip.Doc{Summary: "Counts. [read-only]"}},
		{"Deletes. [read-only] [read-only]", false, &wip.Doc{Summary: "Deletes."}},
		{"[read-only]", false, nil},
	} {
		op := wip.Operation{Documentation: &wip.Doc{Summary: c.summary}}
		op.SetReadOnly(c.readOnly)
		assert.Equal(t, c.want, op.Documentation, c.summary)
		assert.Equal(t, c.readOnly, op.ReadOnly(), c.summary)
	}
}

func TestAnOperationIsPagedByAParameterThatItsResultContinues(t *testing.T) {
	text := wip.Type{Kind: wip.KindString}
	page := wip.Type{Kind: wip.KindNamed, Name: "Page"}
	cursor := []wip.Field{{Name: "cursor", Type: text}}
	d := &wip.Descriptor{
		Types: []wip.TypeDecl{{Name: "Page", Definition: wip.Type{Kind: wip.KindRecord, Fields: []wip.Field{{Name: "next_cursor", Type: text}}}}},
		Operations: []wip.Operation{
			{Name: "plain", Parameters: cursor, Returns: wip.Returns{Type: page}},
			{Name: "fallible", Parameters: cursor, Returns: wip.Returns{Type: wip.Type{Kind: wip.KindUnion, Cases: []wip.Case{{Name: "ok", Payload: &page}}}}},
			{Name: "first", Returns: wip.Returns{Type: page}},
		},
	}
	for name, want := range map[string]string{"plain": "cursor", "fallible": "cursor", "first": ""} {
		got, paged := wip.NewSchema(d).Cursor(d.Operation(name))
		assert.Equal(t, want, got, name)
		assert.Equal(t, want != "", paged, name)
	}
}
