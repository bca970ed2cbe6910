package explorertest

import (
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func (p *tab) goTo(path string) {
	p.t.Helper()
	p.fill("#goto-path", path)
	p.press(kb.Enter)
}

func (p *tab) focusOn(path string) {
	p.t.Helper()
	p.until("document.activeElement.dataset.path === %s", path)
}

func (p *tab) back() {
	p.t.Helper()
	eval[bool](p, "history.back(), true")
}

func TestTreeLoadsAsItOpens(t *testing.T) {
	p := newTab(t, newService(t).endpoint+"/explorer/")
	p.at("/")
	assert.Equal(t, 6, p.count("[role=treeitem]"))
	p.click(`[data-path="/few"] .twisty`, "")
	p.click(`[data-path="/few/n00001"] > .row`, "I am n00001")
	p.at("/few/n00001")
	assert.Equal(t, 8, p.count("[role=treeitem]"))
	assert.Zero(t, p.count(`[data-path="/few/n00001"][aria-expanded]`), "it has turned out to be a leaf")
}

func TestReloadAndBackKeepThePlace(t *testing.T) {
	p := newService(t).visit(t, "/shop")
	op := p.open("echo")
	p.fill(op+field("place")+"input", "/desk/note")
	p.call(op, "Success")
	p.click(op+".outcome a", "/desk/note")
	p.at("/desk/note")

	p.back()
	p.at("/shop")
	p.click(op+".outcome a", "/desk/note") // the result is still there
	p.at("/desk/note")
	p.do(chromedp.Reload())
	p.at("/desk/note")
	p.see(".description", "Draft")
	p.back()
	p.at("/shop")
}

func TestUnlistedObjectsWithOddNamesAreReachable(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/")
	for _, name := range []string{"a b", "100%", "%41", "%2F", "a#b?c=d&e+f", "日本語", "e\u0301", `\"'`, "<b>"} {
		p.goTo("/few/" + name)
		p.at("/few/" + name)
		p.do(chromedp.Reload())
		p.at("/few/" + name)
		assert.Equal(t, "I am "+name, p.text(".description"))
	}
	for hash, path := range map[string]string{"#/few/50% 日本": "/few/50% 日本", "#few/x/": "/few/x"} {
		eval[string](p, "location.hash = %s", hash)
		p.at(path)
	}
	p.goTo(" /few/pasted ")
	p.at("/few/pasted")
	p.goTo("/few/nobody")
	p.see("main", "No Object here")
	assert.Zero(t, p.count(`[data-path="/few/nobody"]`))
}

func TestTenThousandChildrenStayUsable(t *testing.T) {
	p := newService(t).visit(t, "/many")
	assert.Less(t, p.count("*"), 2000)
	p.click("#tree .more > .row", "9,900 left")
	p.focusOn("/many/n00100")

	p.fill(".children input", "N0999")
	p.see(".children header", "10 of 10,000")
	p.photograph("children")
	p.click(".children a", "n09999")
	p.at("/many/n09999")
	assert.Less(t, p.count("*"), 2000)
}

func TestObjectWithTooManyChildrenIsStillShown(t *testing.T) {
	p := newService(t).visit(t, "/too-many")
	p.see(".children", "did not list the children")
	p.goTo("/too-many/n10000")
	p.at("/too-many/n10000")
	p.see("#tree", "Too many to list")
}

func TestKeyboardAloneMakesACall(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/")
	for range 6 { // the skip link, the name, go-to, the token and its button come first
		p.press(kb.Tab)
	}
	p.focusOn("/")
	for _, step := range []struct{ key, path string }{
		{kb.End, "/too-many"}, {kb.Home, "/"}, {"f", "/few"}, {kb.ArrowRight, "/few"}, {kb.ArrowRight, "/few/n00000"},
		{kb.ArrowDown, "/few/n00001"}, {kb.ArrowLeft, "/few"}, {kb.ArrowLeft, "/few"}, {kb.ArrowDown, "/many"},
		{kb.ArrowUp, "/few"}, {kb.ArrowUp, "/desk"}, {kb.ArrowRight, "/desk"}, {kb.ArrowDown, "/desk/note"},
	} {
		p.press(step.key)
		p.settle()
		p.focusOn(step.path)
	}
	assert.Equal(t, 1, p.count(`#tree [tabindex="0"]`))
	p.press(kb.Enter)
	p.at("/desk/note")
	p.focusOn("/desk/note")

	for range 5 { // two crumbs, Reload and the scope come first
		p.press(kb.Tab)
	}
	p.press(kb.Enter)
	p.see(field("text"), "")
	p.press(kb.Tab, "a/b", kb.Enter)
	p.see(".success", "a/b")
	assert.Len(t, s.sent(), 1)

	p.press(kb.Tab, "/", "shop", kb.Enter)
	p.at("/shop")
}

func TestNarrowScreenNeedsNoSidewaysScrolling(t *testing.T) {
	p := newService(t).visit(t, "/")
	p.do(chromedp.EmulateViewport(360, 740))
	assert.Zero(t, p.count("#tree"))
	p.click("#menu", "")
	p.photograph("narrow-tree")
	p.click(`[data-path="/shop"] > .row`, "")
	p.at("/shop")
	op := p.open("echo")
	p.click(op+"button", "curl")
	p.call(op, "Success")
	p.photograph("narrow")
	assert.True(t, eval[bool](p, `[document.documentElement, document.querySelector('main')].every((e) => e.scrollWidth <= e.clientWidth)`))
}
