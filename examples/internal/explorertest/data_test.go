package explorertest

import (
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/wip"
)

func TestPageOpensOnItsDataUnderItsDescription(t *testing.T) {
	s := newService(t)
	s.editArticle(func(a *articleData) { a.SeeAlso = new(wip.Path("/blog/2")) })
	p := s.visit("/blog/1")
	assert.Equal(t, "Apples", p.text("h1"))
	p.see(datum("body"), "Soon.")
	p.see(datum("draft"), "true")
	p.click(datum("see_also")+"a", "Beans") // an entry shows its description
	p.at("/blog/2")
}

func TestOnlyReadsRunWithoutAClick(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog")
	for _, hash := range []string{"#/blog/1?delete", "#/blog/2?publish", "#/blog?add&title=x", "#/desk/report.txt?write&data="} {
		p.do("location.hash = %s", hash)
		p.until("location.hash === %s && document.querySelector('article').dataset.path === %s.slice(1).split('?')[0]", hash, hash)
		p.see(".panel.writes", "Changes data")
		p.settle()
	}
	p.open("read")
	p.see(".panel.reads", "Read-only")
	colour := "getComputedStyle(document.querySelector(%s)).borderColor"
	assert.NotEqual(t, eval[string](p, colour, ".toolbar .reads"), eval[string](p, colour, ".toolbar .writes"))
	assert.Empty(t, s.received(func(r request) bool { return r.Operation != "" && r.Operation != "get" && r.Operation != "read" }))
}

func TestMarkupIsShownAsText(t *testing.T) {
	const title = `<img src=x onerror="console.error('ran')">`
	s := newService(t)
	s.editArticle(func(a *articleData) { a.Title, a.Body = title, title })
	p := s.visit("/blog")
	p.see("#tree", title)
	p.click(".children a", title)
	p.see("h1", title)
	p.see(datum("body"), title)
	assert.Zero(t, p.count("main img, #tree img"))
}

func TestButtonCopiesOneStringExactly(t *testing.T) {
	const body = "  two\r\n\tlines \n\n"
	s := newService(t)
	s.editArticle(func(a *articleData) { a.Body = body })
	p := s.visit("/blog/1")
	p.click(datum("body")+".copy", "")
	p.see(datum("body")+".copy", "Copied")
	assert.Equal(t, body, p.clipboard())
}

func TestDocumentationIsShown(t *testing.T) {
	p := newService(t).visit("/shop")
	p.open("order")
	p.see(".panel header", "Places an order.")
	p.see(".panel header", "It ships within a day.")
	p.see(field("items"), "What to deliver.")
	p.choose(field("size")+"select", "large")
	p.see(field("size"), "Needs a van.")
	p.click(".interface summary", "Takes orders.")
	for _, text := range []string{"Open day and night.", "sold_out", "As printed on the front."} {
		p.see(".interface", text)
	}
	assert.NotContains(t, p.text("main"), "[read-only]")
}

func TestUnreadableDescriptorIsExplained(t *testing.T) {
	s := newService(t)
	p := s.visit("/shop")
	for descriptor, message := range map[string]string{
		`{"format": "wip-interface/2"}`: "wip-interface/2",
		`{"format": "wip-interface/1"}`: "descriptor.types: missing",
	} {
		s.answer(func(r request) bool { return r.Route == "fetch_interface" }, func(c echo.Context) error {
			return c.JSONBlob(http.StatusOK, []byte(`{"interface": {"scope": "/", "name": "shop"}, "descriptor": `+descriptor+`}`))
		})
		p.click(".reload", "")
		p.see(".cards .refused", message)
	}
}
