package textview_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/internal/vectors"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

func TestSignatureVectors(t *testing.T) {
	type vector struct {
		Name, Text string
		Reference  wip.Reference
		Descriptor *wip.Descriptor
		Object     struct {
			Name        string
			Description *string
			Interfaces  []wip.Reference
		}
	}
	for _, v := range vectors.Load[vector](t, "signatures") {
		t.Run(v.Name, func(t *testing.T) {
			if v.Descriptor != nil {
				assert.Equal(t, v.Text, textview.Interface(v.Reference, v.Descriptor))
				return
			}
			object := wip.Object{Name: v.Object.Name, Interfaces: v.Object.Interfaces, Ref: wip.Some("r"), Validator: wip.Some("AQ==")}
			if v.Object.Description != nil {
				object.Description = wip.Some(*v.Object.Description)
			}
			assert.Equal(t, v.Text, textview.Object(object))
		})
	}
}

func TestAHostsTextCannotDriveATerminal(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b]0;title\a":           `\u001b]0;title\u0007`,
		"a\r\nb\b\f":               `a\r\nb\b\f`,
		"\u009b2J":                 `\u009b2J`,
		"\x9b2J":                   "\uFFFD2J",
		"\u061c\u200e\u200f\u2069": `\u061c\u200e\u200f\u2069`,
		`say "庭" \ é`:              `say "庭" \ é`,
	} {
		assert.Equal(t, want, textview.Escape(text))
	}
}

func TestJSONKeepsItsMeaningAndLayout(t *testing.T) {
	value := "{\r\n\t\"a\u202e\": \"\u009b\x7f\\u001b庭\"\n}"
	got := textview.JSON([]byte(value))
	assert.Equal(t, "{\n\t"+`"a\u202e": "\u009b\u007f\u001b庭"`+"\n}", got)
	assert.JSONEq(t, value, got)
}

func ExampleOperationName() {
	fmt.Println(textview.OperationName(wip.Reference{Scope: "/github", Name: "issue.read"}, "read"))
	fmt.Println(textview.OperationName(wip.Reference{Scope: "/a b", Name: "x::y"}, "a#b"))
	// Output:
	// /github::issue.read#read
	// "/a b"::"x::y"#"a#b"
}

func ExampleOperation() {
	paths := wip.Type{Kind: wip.KindList, Items: &wip.Type{Kind: wip.KindEntry}}
	shelf := &wip.Descriptor{
		Types: []wip.TypeDecl{{Name: "Books", Definition: paths}, {Name: "Loan", Definition: wip.Type{Kind: wip.KindString}}},
		Operations: []wip.Operation{
			{
				Name:       "find",
				Parameters: []wip.Field{{Name: "text", Type: wip.Type{Kind: wip.KindString}}},
				Returns:    wip.Returns{Type: wip.Type{Kind: wip.KindNamed, Name: "Books"}},
			},
			{Name: "lend", Returns: wip.Returns{Type: wip.Type{Kind: wip.KindNamed, Name: "Loan"}}},
		},
	}
	fmt.Print(textview.Operation(wip.Reference{Scope: "/library", Name: "shelf"}, shelf, "find"))
	// Output:
	// interface "/library::shelf" {
	//   type Books = [entry];
	//   operation find(
	//     text?: string,
	//   ) -> Books;
	// }
}
