package explorertest

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDocumentationIsShown(t *testing.T) {
	p := newService(t).visit(t, "/shop")
	p.see(".description", "A corner shop.")
	p.see(".interface header", "Takes orders.")
	p.see(".interface header", "Open day and night.")
	op := p.open("order")
	p.see(op+"summary", "Places an order.")
	p.see(op+"form", "It ships within a day.")
	p.see(op+field("items"), "What to deliver.")
	p.choose(op+field("size")+"select", "large")
	p.see(op+field("size"), "Needs a van.")
	p.see(p.open("end")+".returns", "sold_out")
	p.click(".types summary", "")
	p.see(".types", "As printed on the front.")
	p.photograph("documentation")
}

func TestUnreadableDescriptorIsExplained(t *testing.T) {
	for descriptor, message := range map[string]string{
		`{"format": "wip-interface/2"}`: "format wip-interface/2",
		`{"format": "wip-interface/1"}`: "malformed",
	} {
		p := newService(t, func(next echo.HandlerFunc) echo.HandlerFunc {
			return func(c echo.Context) error {
				if strings.HasSuffix(c.Path(), "/fetch_interface") {
					return c.JSONBlob(http.StatusOK, []byte(`{"interface": {"scope": "/", "name": "shop"}, "descriptor": `+descriptor+`}`))
				}
				return next(c)
			}
		}).visit(t, "/shop")
		p.see(".interface .refused", message)
	}
}

func TestListEnumAndUnionAreFilledIn(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/shop")
	op := p.open("order")
	for _, name := range []string{"tea", "mistake", "milk"} {
		p.click(op+field("items")+".add", "")
		p.press(name, kb.Tab, "2")
	}
	p.click(op+`[aria-label="Remove item 2"]`, "")
	p.click(op+".primary", "")
	p.see(op+field("size")+".error", "Choose one.")
	p.choose(op+field("size")+"select", "small")
	p.choose(op+field("payment")+"select", "card")
	p.fill(op+field("payment", "number")+"textarea", "4242")
	p.choose(op+field("payment")+"select", "cash")
	p.choose(op+field("payment")+"select", "card")
	p.click(op+field("gift")+"input", "")
	p.call(op, "Success")

	assert.Len(t, s.sent(), 1)
	assert.JSONEq(t, `{"items": [{"name": "tea", "count": 2}, {"name": "milk", "count": 2}], "size": "small",
		"payment": {"$case": "card", "value": {"number": "4242"}}, "gift": true}`, s.arguments(t))
	p.see(op+".outcome tbody tr", "milk")
	p.see(op+".outcome .case", "card")
	p.photograph("form")

	p.choose(op+field("payment")+"select", "cash")
	p.call(op, "cash")
	assert.Contains(t, s.arguments(t), `"payment":{"$case":"cash"}`)
}

func TestLeftOutDiffersFromEmpty(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/shop")
	op := p.open("echo")
	p.call(op, "Success")
	assert.Equal(t, `{}`, s.arguments(t))
	p.photograph("optional")

	for _, name := range []string{"note", "tags", "item", "data"} {
		p.click(op+field(name)+".check input", "")
	}
	p.fill(op+field("item", "count")+"input", "0")
	p.choose(op+field("flag")+"select", "false")
	p.fill(op+field("extra")+"textarea", "null")
	p.call(op, "Success")
	assert.Equal(t, `{"note":"","tags":[],"item":{"name":"","count":0},"flag":false,"data":"","extra":null}`, s.arguments(t))
}

func TestScalarsAreSentAsTheyWereMeant(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/shop")
	op := p.open("echo")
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
		{field: "extra", typed: "[1.10,1e400]", sent: "[1.10,1e400]", shown: "1.10,\n  1e400"},
		{field: "extra", typed: "{oops}", mistake: "Enter JSON"},
		{field: "note", typed: " two\nlines ", sent: `" two\nlines "`, shown: " two\nlines "},
		{field: "data", typed: "héllo", sent: `"aMOpbGxv"`, shown: "héllo"},
		{field: "place", typed: "few/a b/", sent: `"/few/a b"`},
		{field: "place", typed: s.endpoint + "/explorer#/few/a%20b", sent: `"/few/a b"`},
		{field: "place", typed: "/few/../shop", mistake: `".."`},
	} {
		input, before := op+field(c.field)+":is(textarea, input.mono)", len(s.sent())
		p.fill(input, c.typed)
		if c.mistake != "" {
			p.click(op+".primary", "")
			p.see(op+field(c.field)+".error", c.mistake)
			assert.Len(t, s.sent(), before, c.typed)
		} else {
			p.call(op, "Success")
			assert.Equal(t, `{"`+c.field+`":`+c.sent+`}`, s.arguments(t))
			assert.Contains(t, p.text(op+".outcome"), c.shown)
		}
		p.fill(input, "x")
		p.press(kb.Backspace)
	}
}

func TestBytesComeFromBase64OrAFile(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/shop")
	op := p.open("echo")
	data := op + field("data")

	p.choose(data+"select", "Base64")
	p.fill(data+"textarea", "AAEC\n/w\n")
	p.call(op, "4 bytes")
	assert.Equal(t, `{"data":"AAEC/w=="}`, s.arguments(t))

	file := filepath.Join(t.TempDir(), "data")
	require.NoError(t, os.WriteFile(file, []byte("\xff\r\n"), 0o600))
	p.choose(data+"select", "File")
	p.do(chromedp.SetUploadFiles(chromedp.CSS(data+"[type=file]"), []string{file}))
	p.call(op, "3 bytes, as base64")
	assert.Equal(t, `{"data":"/w0K"}`, s.arguments(t))
}

func TestLongResultIsShownAPageAtATime(t *testing.T) {
	p := newService(t).visit(t, "/shop")
	op := p.open("stock")
	p.call(op, "part-99")
	assert.Equal(t, 100, p.count(op+"tbody tr"))
	p.click(op+".more", "150 left")
	p.click(op+".more", "50 left")
	assert.Equal(t, 250, p.count(op+"tbody tr"))
	p.click(op+".tools button", "JSON")
	p.see(op+".outcome pre", `"name": "part-249"`)
}
