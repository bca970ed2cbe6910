package explorertest

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
)

// secret is in all that the first caller sees, types or visits.
const secret = "xyzzy"

// newPrivateService returns a service whose data is full of the secret. Only the token "first-xyzzy" gets that Host.
// The token "second" gets one with the same paths and other data, and any other is turned away.
func newPrivateService(t *testing.T) *service {
	t.Helper()
	public, err := newService(t).host.Handler()
	require.NoError(t, err)
	s := newService(t, func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			switch c.Request().Header.Get("Authorization") {
			case "Bearer first-" + secret:
				return next(c)
			case "Bearer second":
				return echo.WrapHandler(public)(c)
			}
			return c.NoContent(http.StatusUnauthorized)
		}
	})
	s.setFile(secret)
	s.update(func() {
		s.blog.Add(struct{ Title string }{"Hazelnuts"}) // enough for the table to have a filter
		for _, a := range s.blog.articles {
			a.data.Title, a.data.Body = a.data.Title+" "+secret, secret
		}
	})
	s.host.Mount("/desk/"+secret, &note{}, tree.Description(secret), s.host.Register("/", secret, &note{}, registry.Doc(secret)))
	return s
}

// traces returns all that the tab holds: its markup, inputs, title, storage, and every entry of its history.
func (p *tab) traces() string {
	p.t.Helper()
	all := eval[string](p, `JSON.stringify([
		document.documentElement.outerHTML, document.title, location.href, history.state, document.cookie, {...sessionStorage}, {...localStorage},
		[...document.querySelectorAll('input, textarea, select')].map((e) => e.value),
	])`)
	for _, entry := range inChromium(p, chromedp.NavigationEntries()).Entries {
		all += fmt.Sprintln(entry.URL, entry.UserTypedURL, entry.Title)
	}
	return all
}

func (p *tab) assertNoTrace(when string) {
	p.t.Helper()
	all := p.traces()
	if at := strings.Index(all, secret); at >= 0 {
		p.t.Errorf("%s, the first caller's text is still there: %s", when, all[max(0, at-200):at+len(secret)])
	}
}

func TestNothingOfTheLastCallerStays(t *testing.T) {
	var held *gate
	states := []struct {
		name, path string
		reach      func(*service, *tab)
	}{
		{"a table, filtered", "/blog", func(_ *service, p *tab) { p.fill(".children [type=search]", secret) }},
		{"an Object that only they see", "/desk/" + secret, func(_ *service, p *tab) { p.click(".interface summary", "") }},
		{"a second page of results", "/blog", func(_ *service, p *tab) {
			p.open("search")
			p.fill(input("text"), secret)
			p.call(secret)
			p.click(".pager button", "Next")
			p.see(".pager", "Page 2")
		}},
		{"a draft with its curl line, and a closed one", "/blog/1", func(_ *service, p *tab) {
			p.open("comment")
			p.fill(input("body"), secret)
			p.open("edit")
			p.fill(input("lead"), secret)
			p.click(".panel button", "curl")
			p.see(".curl pre", secret)
		}},
		{"a write's result", "/desk/note", func(_ *service, p *tab) { p.appendText(secret, secret) }},
		{"a mismatch", "/blog/1", func(s *service, p *tab) {
			p.open("publish")
			s.editArticle(func(a *articleData) { a.Lead = secret })
			p.call("The Object changed")
			p.see(".changes", secret)
		}},
		{"a file", "/desk/report.txt", func(_ *service, p *tab) { p.open("write") }},
		{"a picked entry", "/blog/2", func(_ *service, p *tab) {
			p.open("edit")
			p.click(field("see_also")+"button", "Pick")
			p.click(".choice", secret)
			p.see(field("see_also"), secret)
		}},
		{"a typo in Go to a path", "/blog", func(_ *service, p *tab) {
			p.goTo("/no/" + secret)
			p.see("#goto-error", "no Object")
		}},
		{"after Back, with pages ahead", "/blog", func(_ *service, p *tab) {
			p.goTo("/desk/" + secret)
			p.at("/desk/" + secret)
			p.back()
			p.at("/blog")
		}},
		{"after a reload", "/desk/" + secret, func(_ *service, p *tab) {
			inChromium(p, chromedp.Reload())
			p.at("/desk/" + secret)
		}},
		{"a call that has not been answered", "/desk/note", func(s *service, p *tab) {
			held = s.hold(calling("append"))
			p.open("append")
			p.fill(input("text"), secret)
			p.submit()
			held.holds(1)
		}},
	}
	s := newPrivateService(t)
	p := newTab(t, s.url("/"))
	for i, state := range states {
		p.signIn("first-" + secret)
		for _, path := range []string{"/desk/" + secret, "/blog/3", state.path} {
			p.goTo(path)
			p.at(path)
		}
		state.reach(s, p)
		require.Contains(t, p.traces(), secret)

		if i%3 == 2 {
			p.signIn("")
			p.see("main", "A token is needed")
			p.assertNoTrace(state.name + ", with the token emptied")
		}
		p.signIn("second")
		p.assertNoTrace(state.name)

		// Pages that were kept for Back must be gone too, and the history must lead nowhere but to the root.
		for _, path := range []string{"/blog/3", strings.TrimSuffix(state.path, "/"+secret)} {
			p.goTo(path)
			p.at(path)
			p.assertNoTrace(state.name + ", at " + path)
		}
	}
	held.holds(0)
}

func TestNewCallerStaysAtTheNearestObjectThatTheySee(t *testing.T) {
	p := newTab(t, newPrivateService(t).url("/desk/"+secret))
	p.signIn("first-" + secret)
	p.at("/desk/" + secret)
	p.signIn("second")
	p.at("/desk")
}

func TestTokenIsSentAndStaysOutOfTheURL(t *testing.T) {
	for _, c := range []struct{ typed, header, value string }{
		{" s3cret ", "Authorization", "Bearer s3cret"},
		{"Bearer s3cret", "Authorization", "Bearer s3cret"},
		{"Authorization: Basic s3cret", "Authorization", "Basic s3cret"},
		{"X-Api-Key: s3cret", "X-Api-Key", "s3cret"},
	} {
		t.Run(c.typed, func(t *testing.T) {
			link := newService(t, requireHeader(c.header, c.value)).endpoint + "/explorer/#/blog?search&text=Fig"
			p := newTab(t, link)
			p.click("main button", "Enter a token")
			p.press(c.typed, kb.Enter)
			p.rowsAre(outcome, "Figs")
			assert.Equal(t, link, eval[string](p, "location.href"))
			assert.NotContains(t, eval[string](p, "document.documentElement.outerHTML + JSON.stringify(localStorage) + document.cookie"), "s3cret")
		})
	}
}

func TestTokenIsUsedOnceItsFieldIsLeft(t *testing.T) {
	p := newTab(t, newService(t, requireHeader("Authorization", "Bearer s3cret")).url("/shop"))
	p.fill("#token", "s3cret")
	p.click("h1", "shop")
	p.see("h1", "A corner shop.")
}

func TestUnsendableTokenIsExplained(t *testing.T) {
	p := newService(t).visit("/")
	for typed, message := range map[string]string{"abc…": "a header cannot carry", "Cookie: id=1": "may not set the header Cookie"} {
		p.fill("#token", typed)
		p.press(kb.Enter)
		p.see("#token-error", message)
	}
}
