package explorertest

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// rowsAre waits until the table in holder has rows with these labels, in this order.
func (p *tab) rowsAre(holder string, labels ...string) {
	p.t.Helper()
	p.until(`[...document.querySelectorAll(%s)].map((e) => e.textContent).join() === %s`,
		holder+" td:first-child .label", strings.Join(labels, ","))
}

func parseCSV(t *testing.T, text string) [][]string {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff"))).ReadAll()
	require.NoError(t, err)
	return records
}

func TestChildrenAreATableOfTheirGet(t *testing.T) {
	s := newService(t)
	s.answer(func(r request) bool { return r.Operation == "get" && r.Path == "/blog/2" }, func(c echo.Context) error {
		return c.JSONBlob(http.StatusForbidden, []byte(`{"error": {"code": "permission_denied", "message": "no"}}`))
	})
	p := s.visit("/blog")
	p.see(`tr[data-path="/blog/7"]`, "Soon.")
	p.see(`tr[data-path="/blog/2"]`, "permission denied") // and spoils no other row
	assert.Equal(t, []string{"title", "body", "draft", "rating", "tags", "venue"}, strings.Fields(p.text(".children thead")))

	p.click(".children th button", "rating")
	p.rowsAre(".children", "Beans", "Apple pie", "Apples", "Figs", "Grapes", "Cherries", "Dates")
	p.click(`tr[data-path="/blog/3"] td`, "Soon.")
	p.at("/blog/3")
}

func TestTenThousandRowsLoadAsTheyComeIntoViewAFewAtATime(t *testing.T) {
	s := newService(t)
	gate := s.hold(calling("get"))
	p := s.visit("/many")
	gate.holds(4)
	gate.release()
	p.see(`tr[data-path="/many/n00009"]`, "N00009!")
	assert.Less(t, p.count("*"), 2000)

	p.do("document.querySelector('.scroll').scrollTop = 1e9")
	p.see(`tr[data-path="/many/n09990"]`, "N09990!")
	assert.Less(t, p.count("*"), 2000)

	p.fill(".children [type=search]", "N0500")
	p.see(".children .caption", "10 of 10,000")
	p.see(".unsearched", "were not searched")
	p.click(".children a", "n05009")
	p.at("/many/n05009")
	assert.Less(t, len(s.calls("get")), 100)
	assert.LessOrEqual(t, gate.mostHeld, 4)
}

func TestObjectWithTooManyChildrenIsStillShown(t *testing.T) {
	p := newService(t).visit("/too-many")
	p.see(".children", "did not list the children")
	p.goTo("/too-many/n10000")
	p.at("/too-many/n10000")
	p.see("#tree", "Too many to list")
}

func TestListOfRecordsIsATable(t *testing.T) {
	p := newService(t).visit("/shop")
	p.open("stock")
	p.see(outcome+" .caption", "250 rows")
	p.fill(outcome+" [type=search]", "part-249")
	p.see(outcome+" tbody", "part-249")
	p.click(outcome+" button", "JSON")
	p.see(outcome+" pre", `"name": "part-0"`)
}

func TestCSVHasEveryRowAndNoFormula(t *testing.T) {
	titles := []string{"=1+1", "+SUM(A1)", "-2+3", "@cmd", "\t=1", " =1", "\r=1", "＝1"}
	s := newService(t)
	s.editArticle(func(a *articleData) { a.Title, a.Rating, a.Body = "-1.5", -3, "a \"quoted\", long\ntext" })
	s.update(func() {
		for _, title := range titles {
			s.blog.Add(struct{ Title string }{title})
		}
		for i := range 30 {
			s.blog.Add(struct{ Title string }{fmt.Sprint("Out of view ", i)})
		}
	})
	p := s.visit("/blog")
	p.click(".children button", "Save as CSV")
	records := parseCSV(t, p.saved("blog.csv"))
	require.Len(t, records, 1+7+len(titles)+30)
	assert.Equal(t, []string{"path", "description", "title", "body", "draft", "rating", "tags", "venue"}, records[0])
	assert.Equal(t, []string{"/blog/1", "-1.5", "-1.5", "a \"quoted\", long\ntext", "true", "-3", "[]", `{"city":"","room":""}`}, records[1])
	for i, title := range titles {
		assert.Equal(t, []string{"'" + title, "'" + title}, records[8+i][1:3])
	}
	assert.Equal(t, "Soon.", records[len(records)-1][3])
}

func TestUnloadedRowsAreSearchedOnRequest(t *testing.T) {
	s := newService(t)
	s.update(func() {
		for range 60 {
			s.blog.Add(struct{ Title string }{"Filler"})
		}
		s.blog.articles[66].data.Title, s.blog.articles[66].data.Body = "Haystack", "needle"
	})
	p := s.visit("/blog")
	p.fill(".children [type=search]", "needle")
	p.see(".children .caption", "0 of 67")
	p.click(".unsearched button", "Search them too")
	p.rowsAre(".children", "Haystack")
}

func TestPagedOperationHasNextPreviousAndAURL(t *testing.T) {
	p := newService(t).visit("/blog")
	p.open("search")
	p.rowsAre(outcome, "Apples", "Beans", "Cherries")
	p.see(outcome+" tbody", "Soon.") // entries have the columns of their get
	p.fill(input("text"), "e")
	p.fill(input("limit"), "2")
	p.press(kb.Enter)
	p.rowsAre(outcome, "Apples", "Beans")
	p.click(".pager button", "Next")
	p.rowsAre(outcome, "Cherries", "Dates")
	p.press(kb.Enter) // the focus is still on Next
	p.rowsAre(outcome, "Apple pie", "Grapes")
	p.see(".pager [aria-disabled=true]", "Next")
	assert.Equal(t, "#/blog?search&text=e&limit=2&cursor=4", eval[string](p, "location.hash"))

	inChromium(p, chromedp.Reload())
	p.rowsAre(outcome, "Apple pie", "Grapes")
	assert.Equal(t, "e", p.value(input("text")))
	p.click(".pager button", "Previous")
	p.rowsAre(outcome, "Cherries", "Dates")
	p.see(".pager", "Page 2")
	p.back()
	p.rowsAre(outcome, "Apple pie", "Grapes")

	p.do("location.hash = '#/blog?search&limit=many'")
	p.see(outcome, "Its argument limit")
}

func TestChangedFilterStartsAgain(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog")
	p.open("search")
	for _, way := range []struct{ button, label string }{{callButton, "Run"}, {".pager button", "Next"}} {
		p.fill(input("text"), "")
		p.call("")
		p.click(".pager button", "Next")
		p.rowsAre(outcome, "Dates", "Apple pie", "Figs")
		p.fill(input("text"), "Apple")
		p.click(way.button, way.label)
		p.rowsAre(outcome, "Apples", "Apple pie")
		assert.JSONEq(t, `{"text": "Apple"}`, s.arguments("search"))
	}
}

func TestPagesOfTwoVersionsAreNotJoined(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog")
	p.open("search")
	s.update(func() { s.blog.version++ })
	p.click(".pager button", "Next")
	p.click(outcome+" button", "Start again")
	p.rowsAre(outcome, "Apples", "Beans", "Cherries") // a read runs although the state has moved
	p.see(trouble, "The Object changed")              // and renews nothing
}
