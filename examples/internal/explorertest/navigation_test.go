package explorertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func treeItem(path string) string { return fmt.Sprintf("#tree [data-path=%q]", path) }

func TestTreeLoadsAsItOpens(t *testing.T) {
	p := newTab(t, newService(t).endpoint+"/explorer/")
	p.at("/")
	assert.Equal(t, 7, p.count("[role=treeitem]"))
	p.click(treeItem("/few")+" .twisty", "")
	p.click(treeItem("/few/n00001")+" > .row", "I am n00001")
	p.at("/few/n00001")
	assert.Equal(t, 9, p.count("[role=treeitem]"))
	assert.Zero(t, p.count(treeItem("/few/n00001")+"[aria-expanded]"), "it has turned out to be a leaf")
}

func TestTreeIsAsTheHostSays(t *testing.T) {
	for _, unlisted := range []bool{false, true} {
		t.Run(fmt.Sprint("unlisted=", unlisted), func(t *testing.T) {
			s := newService(t)
			s.update(func() { s.blog.unlisted = unlisted })
			p := s.visit("/blog/1")
			reloadParent := func() {
				p.click(".crumbs a", "blog")
				p.at("/blog")
				p.click(".reload", "")
				p.settle()
			}
			s.update(func() { s.blog.articles[0].name = "renamed" })
			reloadParent()
			assert.Zero(t, p.count(treeItem("/blog/1")))
			assert.Equal(t, !unlisted, p.count(treeItem("/blog/renamed")) == 1)

			p.goTo("/blog/2")
			p.at("/blog/2")
			p.open("delete")
			p.call("Success")
			p.gone(treeItem("/blog/2"), "")
			reloadParent()
			assert.Zero(t, p.count(treeItem("/blog/2")))
		})
	}
}

func TestBackFindsAPageAsItWasLeft(t *testing.T) {
	p := newService(t).visit("/shop")
	p.open("echo")
	p.fill(input("place"), "/desk/note")
	p.call("Draft")
	p.click(outcome+" a", "Draft")
	p.at("/desk/note")
	p.back()
	p.at("/shop")
	assert.Equal(t, "/desk/note", p.value(input("place")))
	p.see(outcome+" a", "Draft")
}

func TestObjectsWithOddNamesAreReachable(t *testing.T) {
	p := newService(t).visit("/")
	for _, name := range []string{"a b", "100%", "%41", "%2F", "a#b?c=d&e+f", "日本語", "e\u0301", `\"'`, "<b>"} {
		p.goTo("/few/" + name)
		p.at("/few/" + name)
		assert.Equal(t, "I am "+name, p.text("h1"))
	}
	p.goTo("/few/%2F #?")
	p.at("/few/%2F #?")
	inChromium(p, chromedp.Reload())
	p.at("/few/%2F #?")
	for hash, path := range map[string]string{"#/few/50% 日本": "/few/50% 日本", "#few/x/": "/few/x"} {
		p.do("location.hash = %s", hash)
		p.at(path)
	}
}

func TestPastedPathLeadsThereAndATypoStays(t *testing.T) {
	s := newService(t)
	p := s.visit("/")
	underLocalhost := strings.Replace(s.url(""), "127.0.0.1", "localhost", 1)
	for pasted, path := range map[string]string{
		"/few/a%20b":                  "/few/a b",
		"#/few/c%20d":                 "/few/c d",
		underLocalhost + "/few/e%20f": "/few/e f",
		" /few/trailing ":             "/few/trailing",
		strings.TrimPrefix(underLocalhost, "http://") + "/blog?search": "/blog",
	} {
		p.goTo(pasted)
		p.at(path)
		assert.Empty(t, p.value("#goto-path"))
	}
	p.goTo("/few/nobody")
	p.see("#goto-error", "no Object at this path")
	assert.Equal(t, "/few/nobody", p.value("#goto-path"))

	p.do("location.hash = '#/few/nobody'")
	p.see(trouble, "No Object here")
	p.gone(treeItem("/few/nobody"), "")
}

// onScreen waits until the start of an element's text can be seen, with room for some of it.
func (p *tab) onScreen(selector string) {
	p.t.Helper()
	p.until(`((e) => {
		const box = e?.getBoundingClientRect();
		return box?.width > 60 && [2, 60].every((x) => e.contains(document.elementFromPoint(box.x + x, box.y + box.height / 2)));
	})(document.querySelector(%s))`, selector)
}

func TestDeepSelectionCanBeSeen(t *testing.T) {
	const deep = "/many/n09999/a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/the-last-of-many-levels"
	const name = "[aria-selected=true] > .row .text"
	t.Run("on a desktop", func(t *testing.T) { newService(t).visit(deep).onScreen(name) })
	t.Run("on a phone", func(t *testing.T) {
		p := newPhone(t, newService(t).url(deep))
		p.at(deep)
		p.assertFitsWidth()
		p.click("#menu", "")
		p.onScreen(name)
		p.click(treeItem("/shop")+" > .row", "")
		p.at("/shop")
		p.see("h1", "A corner shop.")
	})
}

func (p *tab) assertFitsWidth() {
	p.t.Helper()
	assert.True(p.t, eval[bool](p, `[document.documentElement, document.querySelector('main')].every((e) => e.scrollWidth <= e.clientWidth)`),
		"the page scrolls sideways")
}

func TestFocusSurvivesBackAndShowMore(t *testing.T) {
	p := newService(t).visit("/many")
	const link = `tr[data-path="/many/n00005"] a`
	p.do("document.querySelector(%s).focus()", link)
	p.press(kb.Enter)
	p.at("/many/n00005")
	p.hasFocus("article")
	p.back()
	p.at("/many")
	p.hasFocus(link)

	p.do("document.querySelector('#tree .more').focus()")
	p.press(kb.Enter)
	p.hasFocus(treeItem("/many/n00100"))
	p.onScreen(treeItem("/many/n00100") + " .text")

	p.goTo("/shop")
	p.at("/shop")
	p.open("echo")
	p.click(field("place")+"button", "Pick")
	p.click(`.picker [aria-label="Look inside many"]`, "")
	p.see(".picker .more", "9,900 left")
	p.do("document.querySelector('.picker .more').focus()")
	p.press(kb.Enter)
	p.until("document.activeElement.textContent.startsWith('n00100')")
}

func TestKeyboardAloneMakesACall(t *testing.T) {
	s := newService(t)
	p := s.visit("/")
	p.press(strings.Repeat(kb.Tab, 6)) // the skip link, the name, go-to, the token and its button come first
	p.hasFocus(treeItem("/"))
	for _, step := range []struct{ key, path string }{
		{kb.End, "/too-many"}, {kb.Home, "/"}, {"f", "/few"}, {kb.ArrowRight, "/few"}, {kb.ArrowRight, "/few/n00000"},
		{kb.ArrowDown, "/few/n00001"}, {kb.ArrowLeft, "/few"}, {kb.ArrowLeft, "/few"}, {kb.ArrowDown, "/many"},
		{kb.ArrowUp, "/few"}, {kb.ArrowUp, "/blog"}, {kb.ArrowUp, "/desk"}, {kb.ArrowRight, "/desk"}, {kb.ArrowDown, "/desk/note"},
	} {
		p.press(step.key)
		p.settle()
		p.hasFocus(treeItem(step.path))
	}
	assert.Equal(t, 1, p.count(`#tree [tabindex="0"]`))
	p.press(kb.Enter)
	p.at("/desk/note")
	p.hasFocus(treeItem("/desk/note"))

	p.press(strings.Repeat(kb.Tab, 4), kb.Enter) // two crumbs and Reload come first
	p.hasFocus(input("text"))
	p.press("a/b", kb.Tab, kb.Enter)
	p.see(outcome, "a/b")
	assert.Len(t, s.calls("append"), 1)

	p.press("/", "shop", kb.Enter)
	p.at("/shop")
}
