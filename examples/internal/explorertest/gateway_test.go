package explorertest

import (
	"net/http"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/explorer"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

// gatewayTo returns the URL of the explorer of a Host that has upstream at /up, and an Object of its own at /local.
func gatewayTo(upstream *service) string {
	host, e := wiphost.New(quiet), echo.New()
	host.Mount("/up", proxy.New(upstream.endpoint, proxy.ForwardHeaders("Authorization")))
	host.Mount("/local/note", &note{Title: "Close by"})
	require.NoError(upstream.t, host.Attach(e.Group("/wip")))
	explorer.Attach(e.Group("/wip"))
	return serve(upstream.t, e) + "/wip/explorer"
}

func TestPageSaysWhatItWaitsForAndHoldsUpNoOther(t *testing.T) {
	s := newService(t)
	p := newTab(t, gatewayTo(s)+"#/local/note")
	p.at("/local/note")
	gate := s.hold(func(r request) bool { return r.Path != "/" })
	// More pages than a browser has connections.
	for _, name := range []string{"1", "2", "3", "4", "5", "6", "7"} {
		p.do("location.hash = %s", "#/up/blog/"+name)
		p.until("document.querySelector('.floating').textContent.includes(%s)", "Waiting for /up/blog/"+name)
		require.True(t, eventually(func() bool { return len(s.received(observing("/blog/"+name))) > 0 }))
		gate.holds(1)
	}
	p.clickNow(".floating button", "Stop waiting")
	gate.holds(0)
	p.click(trouble+" button", "Try again")
	gate.holds(1)
	p.do("location.hash = '#/local/note'")
	p.see("h1", "Close by")
	gate.holds(0)
}

func TestRowsOfAPageThatWasLeftAreCanceled(t *testing.T) {
	s := newService(t)
	gate := s.hold(calling("get"))
	p := s.visit("/many")
	gate.holds(4)
	p.goTo("/shop")
	p.at("/shop")
	gate.holds(0)
	gate.release()
	p.back()
	p.see(`tr[data-path="/many/n00000"]`, "N00000!")
}

func TestUpstreamThatAnswers401AsksForAToken(t *testing.T) {
	p := newTab(t, gatewayTo(newService(t, requireHeader("Authorization", "Bearer s3cret")))+"#/up/blog")
	p.see(trouble, "A token is needed")
	p.see(treeItem("/up"), "wants a token")
	p.click(trouble+" button", "Enter a token")
	p.press("s3cret", kb.Enter)
	p.at("/up/blog")
	p.see(".children", "Soon.") // a proxy passes on which operations are read-only
}

func TestRefusedFieldIsMarkedThroughAProxy(t *testing.T) {
	p := newTab(t, gatewayTo(newService(t))+"#/up/blog/1?edit")
	p.fill(input("rating"), "6")
	p.call("The arguments were refused")
	p.see(field("rating")+".error", "5")
}

func TestOutageLeavesTheTreeOnceItIsOver(t *testing.T) {
	s := newService(t)
	p := s.visit("/shop")
	s.answer(func(request) bool { return true }, func(c echo.Context) error { return c.NoContent(http.StatusBadGateway) })
	p.click(`[data-path="/few"] .twisty`, "")
	p.see("#tree", "Could not be listed")
	p.click(".reload", "")
	p.see(trouble, "HTTP 502")

	s.setIntercept(nil)
	p.click(trouble+" button", "Try again")
	p.see("#tree", "n00001")
	assert.NotContains(t, p.text("body"), "ould not be")
}
