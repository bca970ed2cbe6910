package explorertest

import (
	"encoding/json"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
)

// appendText calls the note's append.
func (p *tab) appendText(text, wantOutcome string) {
	p.t.Helper()
	p.open("append")
	p.fill(input("text"), text)
	p.call(wantOutcome)
}

func TestOwnCallsNeverMismatch(t *testing.T) {
	s := newService(t)
	s.host.Mount("/own", &note{}, s.host.Register("/own", "note", &note{}, registry.Mutable()))
	p := s.visit("/own")
	p.appendText("a", "Success")
	p.appendText("b", "ab")
	p.open("retitle")
	p.fill(input("title"), "Final") // this one changes the description
	p.call("Success")
	p.see("h1", "Final")
	p.appendText("c", "abc")
	p.goTo("/shop")
	p.at("/shop")
	p.back()
	p.at("/own")
	p.appendText("d", "abcd")

	for _, call := range s.calls("append") {
		var sent struct{ Target, Interface map[string]any }
		require.NoError(t, json.Unmarshal([]byte(call.Body), &sent))
		assert.NotEmpty(t, sent.Target["validator"], call.Body)
		assert.NotEmpty(t, sent.Interface["validator"], call.Body)
		assert.NotEmpty(t, sent.Interface["scope_ref"], call.Body)
	}
}

func TestBackNeverCallsWhatTheUserDidNotSee(t *testing.T) {
	for name, c := range map[string]struct {
		meddle func(*service)
		says   string
	}{
		"changed":              {func(s *service) { s.editArticle(func(a *articleData) { a.Body = "Theirs." }) }, "Theirs."},
		"changed out of sight": {func(s *service) { s.editArticle(func(*articleData) {}) }, "The Object changed"},
		"replaced":             {func(s *service) { s.update(func() { s.blog.articles[0].birth++ }) }, "Another Object is now at this path"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newService(t)
			p := s.visit("/blog/1")
			p.open("delete")
			p.click(".crumbs a", "blog")
			p.at("/blog")
			c.meddle(s)
			p.back()
			p.see(trouble, c.says)
			p.call("The Object changed")
			assert.Empty(t, s.calls("delete"))

			p.click(trouble+" button", "Reload")
			p.call("Success")
			p.see(trouble, "This Object is gone")
		})
	}
}

func TestLinkShowsTheObjectAsItIsNowUnlessThereIsADraft(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog/1")
	leaveAndReturn := func(body string) {
		p.click(".crumbs a", "blog")
		p.at("/blog")
		s.editArticle(func(a *articleData) { a.Body = body })
		p.click(".children a", "Apples")
		p.at("/blog/1")
	}
	leaveAndReturn("Second.")
	p.see(datum("body"), "Second.")
	assert.Zero(t, p.count(".changed"))

	p.open("edit")
	p.fill(input("title"), "Mine")
	leaveAndReturn("Third.")
	p.see(".changes", "Third.")
}

func TestChangeRightAfterOwnCallIsNotAccepted(t *testing.T) {
	var s *service
	var meddled atomic.Bool
	s = newService(t, func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			err := next(c) // the answer stays in the server's buffer until this returns
			isCall := strings.HasSuffix(c.Request().URL.Path, "call_operation")
			if isCall && len(s.calls("publish")) > 0 && !meddled.Swap(true) {
				s.editArticle(func(a *articleData) { a.Title = "Theirs" })
			}
			return err
		}
	})
	p := s.visit("/blog/1")
	p.open("publish")
	p.call("Success")
	p.see(".changes", "Theirs")
	p.open("delete")
	p.call("The Object changed")
	assert.Empty(t, s.calls("delete"))
}

func TestCallDuringAReloadThatFindsAChangeIsNotSent(t *testing.T) {
	s := newService(t)
	p := s.visit("/blog/1")
	p.open("delete")
	s.editArticle(func(a *articleData) { a.Title = "Theirs" })
	gate := s.hold(observing("/blog/1"))
	p.click(".reload", "")
	p.clickNow(callButton, "")
	p.see(outcome, "Calling")
	gate.release()
	p.see(outcome, "The Object changed")
	assert.Empty(t, s.calls("delete"))
}

func TestObjectWithoutAValidatorIsLookedAtBeforeAWrite(t *testing.T) {
	s, all := newService(t), &signs{}
	s.host.Mount("/signs", all, tree.NoGuard(), tree.For[sign](s.host.Register("/", "sign", sign{})))
	p := s.visit("/signs/door")
	p.open("flip")
	p.call("Success")
	p.see("h1", "flipped 1")
	p.call("Success")
	require.NotRegexp(t, `"target":{[^}]*validator`, s.calls("flip")[0].Body)

	all.flips.Add(1)
	p.call("The Object changed")
	assert.Len(t, s.calls("flip"), 2)
}

func TestCallSurvivesAChangeToAnotherOperation(t *testing.T) {
	s := newService(t)
	p := s.visit("/desk/note")
	p.open("append")
	p.fill(input("text"), "kept")
	require.NoError(t, s.notes.Replace(&note{}, registry.Mutable(), registry.Omit("Retitle")))
	p.call("kept")
	p.gone(".toolbar button", "retitle")

	p.fill(input("text"), "still here")
	require.NoError(t, s.notes.Replace(&note{}, registry.Mutable(), registry.Omit("Append")))
	p.call("The Interface changed")
	assert.Equal(t, "still here", p.value(input("text")))
}

func TestRemovedObjectIsSaidToBeGone(t *testing.T) {
	s := newService(t)
	p := s.visit("/desk/note")
	s.noteMount.Remove()
	p.appendText("a", "not_found")
	p.see(trouble, "This Object is gone")
	p.gone(`#tree [data-path="/desk/note"]`, "")
}
