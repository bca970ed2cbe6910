package explorertest

import (
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

// The other tests use Chromium on a wide screen. This one takes the main flows elsewhere, and presses no Shift or Ctrl.
func TestMainFlows(t *testing.T) {
	for name, open := range map[string]func(*testing.T, string) *tab{"Firefox": newFirefoxTab, "phone": newPhone} {
		t.Run(name, func(t *testing.T) {
			s := newPrivateService(t)
			p := open(t, s.url("/blog"))
			done := func(flow string) {
				t.Helper()
				p.assertFitsWidth()
				p.photograph(name + "-" + flow)
			}
			p.see(trouble, "A token is needed")
			p.signIn("first-" + secret)
			p.see(`tr[data-path="/blog/1"]`, "true")
			p.click(".children button", "Save as CSV")
			assert.Len(t, parseCSV(t, p.saved("blog.csv")), 9)
			done("table")

			p.open("search")
			p.click(".pager button", "Next")
			p.see(".pager", "Page 2")
			p.spot(outcome+" table", "") // which brings the rows into view
			p.see(outcome+" tbody", "Dates")
			p.click(".pager button", "Previous")
			done("search")

			s.editArticle(func(a *articleData) { a.Body = "one\r\n" })
			p.click(outcome+` tr[data-path="/blog/1"] a`, "")
			p.at("/blog/1")
			p.open("edit")
			p.fill(input("title"), "Pears")
			p.fill(input("lead"), "first")
			p.press(kb.Enter, "second")
			p.click(field("see_also")+"button", "Pick")
			p.click(".choice", "Beans")
			s.editArticle(func(a *articleData) { a.Rating = 5 })
			p.call("The Object changed")
			p.see(".changes", "rating")
			done("mismatch")
			p.click(trouble+" button", "Reload")
			p.call("Success")
			now := s.firstArticle()
			assert.Equal(t, []any{"Pears", "one\r\n", "first\nsecond", true, 5, "/blog/2"},
				[]any{now.Title, now.Body, now.Lead, now.Draft, now.Rating, string(*now.SeeAlso)})
			p.back()
			p.at("/blog")

			picture := largePNG(t)
			s.setFile(picture)
			p.goTo("/desk/report.txt")
			p.until("document.querySelector('.file img')?.naturalWidth === 300")
			p.click(".file button", "Save")
			assert.True(t, p.saved("report.txt") == picture, "the saved file differs")
			done("file")

			p.goTo("/desk/" + secret)
			p.at("/desk/" + secret)
			p.signIn("second")
			p.at("/desk")
			assert.NotContains(t, eval[string](p, "document.documentElement.outerHTML + navigation.entries().map((e) => e.url)"), secret)
		})
	}
}
