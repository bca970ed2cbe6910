package explorertest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/wip"
)

func TestEditStartsFromThePresentValuesExactly(t *testing.T) {
	want := articleData{
		Title: "Apples", Body: "\ufeffone\r\ntwo\nthree\r \r\n", Draft: true, Rating: 4, Tags: []string{"red", "", "a\r\nb"},
		Venue: venue{"Kyoto", " 3 "}, Lead: "Crisp.\n", SeeAlso: new(wip.Path("/few/a%41 ")),
	}
	s := newService(t)
	s.editArticle(func(a *articleData) { *a = want })
	p := s.visit("/blog/1")
	p.open("edit")
	assert.Equal(t, "Kyoto", p.value(input("venue", "city")))
	p.fill(input("title"), "Pears")
	p.call("Success")
	want.Title = "Pears"
	assert.Equal(t, want, s.firstArticle())
	p.see("h1", "Pears")
	p.see("[aria-selected=true] > .row", "Pears")

	p.fill(input("body"), "\ufeffone\ntwo and a half\nthree\n \n")
	p.fill(input("lead"), "") // emptied, which is not left out
	p.call("Success")
	assert.Equal(t, "\ufeffone\r\ntwo and a half\nthree\r \r\n", s.firstArticle().Body)
	assert.Contains(t, s.arguments("edit"), `"lead":""`)
}

func TestOperationThatMakesAnObjectStartsBlank(t *testing.T) {
	p := newService(t).visit("/blog/1")
	p.open("comment")
	assert.Empty(t, p.value(input("body")))
}

func TestPatchHasThreeStates(t *testing.T) {
	s := newService(t)
	s.editArticle(func(a *articleData) { a.Lead = "Crisp." })
	p := s.visit("/blog/1")
	p.open("amend")
	assert.Equal(t, "Crisp.", p.value(input("lead")))
	p.fill(input("lead"), "Sweet.")
	p.call("Success")
	assert.Equal(t, `{"lead":{"$case":"set","value":"Sweet."}}`, s.arguments("amend"))
	p.see(field("lead")+"[value=Keep]:checked", "")
	assert.Equal(t, "Sweet.", p.value(input("lead")))

	p.click(field("lead")+".segments label", "Clear")
	p.fill(input("title"), "On second thoughts")
	p.click(field("title")+".segments label", "Keep")
	p.call("Success")
	assert.Equal(t, `{"lead":{"$case":"clear"}}`, s.arguments("amend"))
}

func TestEntryIsPicked(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog/1")
	p.open("edit")
	p.click(field("see_also")+"button", "Pick")
	p.see(".picker", "Grapes")
	p.click(".picker .crumbs button", "root")
	p.click(`.picker [aria-label="Look inside few"]`, "")
	p.see(".picker", "n00000")
	p.press("01", kb.Enter)
	p.gone(".picker", "n00000")
	p.click(".choice", "n00001")
	p.see(field("see_also"), "I am n00001")
	p.call("Success")
	assert.Len(t, s.calls("edit"), 1)
	assert.Equal(t, new(wip.Path("/few/n00001")), s.firstArticle().SeeAlso)
}

func TestEnterBreaksTheLineAndSendsNothing(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog/1")
	p.open("edit")
	p.fill(input("rating"), "2")
	p.press(kb.Enter)
	p.goTo("/desk/report.txt")
	p.at("/desk/report.txt")
	p.open("write")
	p.fill(input("data"), "first")
	p.press(kb.Enter, "second", kb.Enter)
	inChromium(p, chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	p.see(outcome, "Success")
	assert.Len(t, s.calls("write"), 1)
	assert.Empty(t, s.calls("edit"))
	assert.Equal(t, "first\r\nsecond\r\n", s.fileContent(), "with the file's own line ends")
}

func TestWriteWithNothingTypedAsksFirst(t *testing.T) {
	s := newService(t)
	s.setFile(strings.Repeat("too long to be edited in the page\n", 40_000))
	p := s.visit("/desk/report.txt")
	p.open("write")
	p.call("Nothing is entered in data")
	p.press(kb.Enter) // the focus is on Cancel
	p.gone(".question", "")

	s.setFile("short")
	p.click(".reload", "")
	p.until("document.querySelector(%s).value === 'short'", input("data"))
	p.call("You have changed nothing")
	p.fill(input("data"), "")
	p.call("Nothing is entered in data")
	assert.Empty(t, s.calls("write"))

	p.click(".question button", "Call anyway")
	p.see(outcome, "Success")
	assert.Empty(t, s.fileContent())
}

func TestEachRefusedFieldIsMarked(t *testing.T) {
	s := newService(t)
	s.editArticle(func(a *articleData) { a.Tags = []string{"fine", "far too long a tag"} })
	p := s.visit("/blog/1")
	p.open("edit")
	p.fill(input("rating"), "6")
	p.fill(input("title"), strings.Repeat("x", 61))
	p.call("The arguments were refused")
	p.see(field("title")+".error", "60")
	p.see(field("rating")+".error", "5")
	p.see(field("tags")+"li:nth-child(2) .error", "10")
	assert.Equal(t, 3, p.count("[aria-invalid=true]"))
	p.hasFocus(input("title"))
	assert.Zero(t, p.count(outcome+" .said"), "no part of the message is left over")

	p.fill(input("title"), "Short")
	p.gone(field("title")+".error", "")
}

func TestMismatchShowsWhatChangedAndKeepsBothEdits(t *testing.T) {
	var lines []string
	for i := range 50 {
		lines = append(lines, fmt.Sprint("line ", i+1))
	}
	body := strings.Join(lines, "\n")
	s := newService(t)
	s.editArticle(func(a *articleData) { a.Body = body })
	p := s.visit("/blog/1")
	p.open("edit")
	p.fill(input("title"), "Mine")
	p.fill(input("venue", "room"), "7")
	s.editArticle(func(a *articleData) {
		a.Body, a.Draft, a.Venue.City = strings.Replace(body, "line 30", "theirs", 1), false, "Oslo"
	})
	p.call("The Object changed")
	p.see(".changes .before", "line 30")
	p.see(".changes .after", "theirs")
	assert.NotContains(t, p.text(".changes"), "line 29")
	assert.Regexp(t, `draft\s+true\s+false`, p.text(".changes"))
	p.call("The Object changed") // pressing again accepts nothing
	assert.Len(t, s.calls("edit"), 1)

	p.click(trouble+" button", "Reload")
	p.gone(".changed", "")
	p.call("Success")
	now := s.firstArticle()
	assert.Equal(t, "Mine", now.Title)
	assert.Equal(t, venue{"Oslo", "7"}, now.Venue)
	assert.Contains(t, now.Body, "theirs")
	assert.False(t, now.Draft)
}
