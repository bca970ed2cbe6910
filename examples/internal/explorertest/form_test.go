package explorertest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestListEnumAndUnionAreFilledIn(t *testing.T) {
	s := newService(t)
	p := s.visit("/shop")
	p.open("order")
	for _, name := range []string{"tea", "mistake", "milk"} {
		p.click(field("items")+".add", "")
		p.press(name, kb.Tab, "2")
	}
	p.click(`[aria-label="Remove item 2"]`, "")
	p.submit()
	p.see(field("size")+".error", "Choose one.")
	p.choose(field("size")+"select", "small")
	p.choose(field("payment")+"select", "card")
	p.fill(field("payment", "number")+"textarea", "4242")
	p.choose(field("payment")+"select", "cash")
	p.choose(field("payment")+"select", "card")
	p.click(field("gift")+"input", "")
	p.call("Success")

	assert.Len(t, s.calls("order"), 1)
	assert.JSONEq(t, `{"items": [{"name": "tea", "count": 2}, {"name": "milk", "count": 2}], "size": "small",
		"payment": {"$case": "card", "value": {"number": "4242"}}, "gift": true}`, s.arguments("order"))
	p.see(outcome+" tbody tr", "milk")
	p.see(outcome+" .case", "card")

	assert.Zero(t, p.count(field("items")+"li"), "the form starts afresh")
	p.choose(field("size")+"select", "small")
	p.choose(field("payment")+"select", "cash")
	p.call("cash")
	assert.Contains(t, s.arguments("order"), `"payment":{"$case":"cash"}`)
}

func TestLeftOutDiffersFromEmpty(t *testing.T) {
	s := newService(t)
	p := s.visit("/shop")
	p.open("echo")
	p.call("")
	assert.Equal(t, `{}`, s.arguments("echo"))

	for _, name := range []string{"note", "tags", "item", "data"} {
		p.click(field(name)+".check input", "")
	}
	p.fill(field("item", "count")+"input", "0")
	p.choose(field("flag")+"select", "false")
	p.fill(field("extra")+"textarea", "null")
	p.call("")
	assert.Equal(t, `{"note":"","tags":[],"item":{"name":"","count":0},"flag":false,"data":"","extra":null}`, s.arguments("echo"))
}

func TestScalarsAreSentAsTheyWereMeant(t *testing.T) {
	s := newService(t)
	p := s.visit("/shop")
	p.open("echo")
	for _, c := range []struct{ field, typed, sent, shown, mistake string }{
		{field: "count", typed: "9007199254740991", sent: "9007199254740991", shown: "9007199254740991"},
		{field: "count", typed: " －０１２ ", sent: "-12"},
		{field: "count", typed: "-0", sent: "0"},
		{field: "count", typed: "1,000", sent: "1000"},
		{field: "count", typed: "9007199254740993", mistake: "within ±9007199254740991"},
		{field: "count", typed: "1.5", mistake: "whole number"},
		{field: "ratio", typed: "+.5", sent: "0.5"},
		{field: "ratio", typed: "0.1234567890123456789012e-3", sent: "0.1234567890123456789012e-3"},
		{field: "ratio", typed: "1,5", mistake: "no commas"},
		{field: "ratio", typed: "1e999", mistake: "too large"},
		{field: "extra", typed: "{\"n\":\n\t12345678901234567890}", sent: `{"n": 12345678901234567890}`, shown: `"n": 12345678901234567890`},
		{field: "extra", typed: "[1.10,1e400]", sent: "[1.10,1e400]", shown: "1e400"},
		{field: "extra", typed: "{oops}", mistake: "Enter JSON"},
		{field: "note", typed: " two\nlines ", sent: `" two\nlines "`, shown: " two\nlines "},
		{field: "data", typed: "héllo", sent: `"aMOpbGxv"`, shown: "héllo"},
		{field: "place", typed: "few/a b/", sent: `"/few/a b"`},
		{field: "place", typed: s.endpoint + "/explorer#/few/a%20b", sent: `"/few/a b"`},
		{field: "place", typed: "/few/a ", sent: `"/few/a"`},
		{field: "place", typed: "/few/a%20b", sent: `"/few/a b"`},
		{field: "place", typed: "/few/../shop", mistake: `".."`},
	} {
		before := len(s.calls("echo"))
		p.fill(input(c.field), c.typed)
		if c.mistake != "" {
			p.submit()
			p.see(field(c.field)+".error", c.mistake)
			assert.Len(t, s.calls("echo"), before, c.typed)
		} else {
			p.call("")
			assert.Equal(t, `{"`+c.field+`":`+c.sent+`}`, s.arguments("echo"))
			assert.Contains(t, p.text(outcome), c.shown)
		}
		p.fill(input(c.field), "")
	}
}

func TestBytesComeFromBase64OrAFile(t *testing.T) {
	s := newService(t)
	p := s.visit("/shop")
	p.open("echo")
	data := field("data")

	p.choose(data+"select", "Base64")
	p.fill(data+"textarea", "AAEC\n/w\n")
	p.call("4 bytes")
	assert.Equal(t, `{"data":"AAEC/w=="}`, s.arguments("echo"))

	file := filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.WriteFile(file, []byte("\xff\r\n"), 0o600))
	p.choose(data+"select", "File")
	inChromium(p, chromedp.SetUploadFiles(chromedp.CSS(data+"[type=file]"), []string{file}))
	p.call("3 bytes")
	assert.Equal(t, `{"data":"/w0K"}`, s.arguments("echo"))
}
