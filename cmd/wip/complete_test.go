package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompletionAsksTheHost(t *testing.T) {
	shop := newTeaShop()
	shop.shelf["$(reboot)"] = &tea{}
	term := terminalAt(t, teaHandler(t, shop))
	for line, want := range map[string]string{
		"tree ":                           "/shop|/both\tTwo ways|:4",
		"tree /s":                         "/shop|/shop/|:4",
		"inspect shop/":                   "shop/green\tSencha|shop/grey\tEarl Grey|:4",
		"call /shop/gree":                 "/shop/green\tSencha|:4",
		"tree /shop ":                     ":4",
		"tree /shed/":                     ":4",
		"tree -e ftp://a /":               ":4",
		"call /shop ":                     "buy|crash|order|refuse|sip|story|:4",
		"call /both ":                     "about\t[read-only]|:4",
		"call /both about -i tw":          "twin\t/::twin|:4",
		"call /shop order t":              "title=\t(string) What to call it.|tags=\t(list)|:6",
		"call /shop order title= tags= t": "tags=\t(list)|:6",
		"call /shop order size=":          "size=small|size=large|:4",
		"call /shop order hot=t":          "hot=true|:4",
		"call /shop order beside=/b":      "beside=/both\tTwo ways|:4",
		"call /shop nothing ":             ":4",
	} {
		got := term.wip(strings.Split("__complete "+line, " ")...)
		assert.Equal(t, want, strings.ReplaceAll(strings.TrimSpace(got.stdout), "\n", "|"), line)
	}
	assert.Zero(t, shop.runs.Load())
}
