package explorertest

import (
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
)

func TestTwoQuickClicksCallOnce(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog/1")
	p.open("publish")
	// The page itself times the clicks, so that a busy machine cannot stretch the gap.
	p.do(`const button = document.querySelector(%s);
		const pause = new Promise((resolve) => setTimeout(resolve, 150));
		button.click();
		await pause;
		button.click()`, callButton)
	p.see(outcome, "Success")
	p.call("Success") // a later click counts, and comes after any second call
	assert.Len(t, s.calls("publish"), 2)
}

func TestOutcomesAreToldApart(t *testing.T) {
	p := newService(t).visit("/shop")
	p.open("end")
	for _, c := range []struct{ as, tone, text string }{
		{"nothing", ".neutral", "No result"},
		{"failure", ".failed", "sold_out"},
		{"denial", ".refused", "ask the owner"},
		{"crash", ".unknown", "may or may not have taken effect"},
	} {
		p.fill(input("as"), c.as)
		p.call(c.text)
		p.see(outcome+" "+c.tone, c.text)
	}
}

func TestCallWithoutAUsableAnswerHasAnUnknownOutcome(t *testing.T) {
	s := newService(t)
	p := s.visit("/desk/note")
	for _, c := range []struct {
		says   string
		answer echo.HandlerFunc
	}{
		{"HTTP 502", func(c echo.Context) error { return c.HTML(http.StatusBadGateway, "<h1>Bad gateway</h1>") }},
		{"not a valid answer", func(c echo.Context) error { return c.JSONBlob(http.StatusOK, []byte(`{"ok":true}`)) }},
		{"redirect", func(c echo.Context) error { return c.Redirect(http.StatusTemporaryRedirect, c.Request().URL.Path) }},
		{"connection failed", func(c echo.Context) error {
			c.Response().Header().Set("Content-Length", "99")
			return c.String(http.StatusOK, `{"result":`)
		}},
		// Chromium would send this one again on each connection that it had kept open.
		{"connection failed", func(echo.Context) error { panic(http.ErrAbortHandler) }},
	} {
		before := len(s.calls("append"))
		s.answer(calling("append"), c.answer)
		p.appendText("a", c.says)
		p.see(outcome+" .unknown", "Outcome unknown")
		assert.Len(t, s.calls("append"), before+1, c.says)
	}
}

func TestStopWaitingDropsAQueuedCallUnsent(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog/1")
	gate := s.hold(calling("publish"))
	p.open("publish")
	p.submit()
	gate.holds(1)
	p.open("delete")
	p.submit()
	p.click(outcome+" button", "Stop waiting")
	p.see(outcome, "The call was not sent")

	p.clickNow(".toolbar button", "publish")
	p.clickNow(outcome+" button", "Stop waiting")
	p.see(outcome, "Outcome unknown") // this one had been sent
	p.settle()
	assert.Empty(t, s.calls("delete"))
}

func TestMistakeTakesAwayAnOldSuccess(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog/1")
	p.open("edit")
	p.fill(input("rating"), "2")
	p.call("Success")
	p.fill(input("rating"), "two")
	p.submit()
	p.see(field("rating")+".error", "whole number")
	assert.NotContains(t, p.text(".panel"), "Success")
	assert.Len(t, s.calls("edit"), 1)
}
