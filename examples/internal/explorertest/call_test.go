package explorertest

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
)

func TestOwnCallsNeverMismatch(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/desk/note")
	add, retitle := p.open("append"), p.open("retitle")
	p.fill(add+"textarea", "a")
	p.call(add, "Success")
	p.call(add, "aa")
	p.fill(retitle+"textarea", "Final") // the answer to this one has no validator
	p.call(retitle, "Success")
	p.see(".description", "Final")
	p.see("[aria-selected=true] > .row", "Final")
	p.see(add+".outdated", "changed since")
	assert.Zero(t, p.count(retitle+".outdated"))
	p.call(add, "aaa")

	for _, body := range s.sent() {
		var call struct{ Target, Interface map[string]any }
		require.NoError(t, json.Unmarshal([]byte(body), &call))
		assert.NotEmpty(t, call.Target["validator"], body)
		assert.NotEmpty(t, call.Interface["validator"], body)
	}
}

func TestScopeRefIsSent(t *testing.T) {
	s := newService(t)
	s.host.Mount("/own", &note{}, s.host.Register("/own", "note", &note{}))
	p := s.visit(t, "/own")
	p.call(p.open("append"), "Success")
	assert.Regexp(t, `"scope_ref":"[^"]+"`, s.sent()[0])
}

func TestMismatchIsNotRepeatedAndKeepsTheForm(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/desk/note")
	op := p.open("append")
	p.fill(op+"textarea", "mine")
	s.edit(t, "Theirs")
	p.call(op, "The Object changed")
	p.photograph("mismatch")
	p.call(op, "The Object changed") // pressing again is no fresh look

	p.click(op+".outcome button", "Reload")
	p.see(op+".outcome", "Reloaded")
	p.see(".description", "Theirs")
	assert.Len(t, s.sent(), 2)
	p.press(kb.Enter) // the focus is back on Call
	p.see(op+".success", "mine")
	assert.Equal(t, "mine", p.text(op+".outcome .content"))
}

func TestChangeRightAfterOwnCallStillMismatches(t *testing.T) {
	var s *service
	s = newService(t, func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			err := next(c) // the answer stays in the server's buffer until this returns
			if isCall(c.Request()) {
				s.edit(t, "Theirs")
			}
			return err
		}
	})
	p := s.visit(t, "/desk/note")
	op := p.open("append")
	p.call(op, "Success")
	p.see("article > [role=alert]", "The Object changed")
	p.call(op, "validator_mismatch")
}

func TestCallDuringALoadThatFindsAChangeIsNotSent(t *testing.T) {
	var gate sync.RWMutex
	s := newService(t, func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			gate.RLock()
			defer gate.RUnlock()
			return next(c)
		}
	})
	p := s.visit(t, "/desk/note")
	op := p.open("append")
	s.edit(t, "Theirs")
	func() {
		gate.Lock()
		defer gate.Unlock()
		p.click(".reload", "")
		p.fill(op+"textarea", "mine")
		p.press(kb.Enter)
		p.see(op+".waiting", "Calling")
	}()
	p.see(op+".outcome", "The Object changed")
	assert.Empty(t, s.sent())
}

func TestObjectWithoutAValidatorIsLookedAtBeforeACall(t *testing.T) {
	s := newService(t)
	s.host.Mount("/signs", &signs{}, tree.NoGuard(), tree.For[sign](s.host.Register("/", "sign", sign{})))
	p := s.visit(t, "/signs/door")
	op := p.open("flip")
	p.call(op, "Success")
	p.see(".description", "flipped 1")
	p.call(op, "Success")
	require.NotRegexp(t, `"target":{[^}]*validator`, s.sent()[0])

	other := s.visit(t, "/signs/door")
	other.call(other.open("flip"), "Success")
	p.call(op, "The Object changed")
	assert.Len(t, s.sent(), 3)
}

func TestChangedInterfaceKeepsWhatWasTyped(t *testing.T) {
	s := newService(t)
	p := s.visit(t, "/desk/note")
	op := p.open("append")
	p.fill(op+"textarea", "kept")
	require.NoError(t, s.notes.Replace(&note{}, registry.Mutable(), registry.Omit("Retitle")))
	p.call(op, "The Interface changed")
	p.click(op+".outcome button", "Reload")
	p.see(op+".outcome", "Reloaded")
	assert.Equal(t, 1, p.count(".operation"))
	p.call(op, "kept")
}

func TestRemovedObjectIsSaidToBeGone(t *testing.T) {
	s := newService(t)
	s.host.Mount("/desk/other", &note{})
	p := s.visit(t, "/desk/note")
	op := p.open("append")
	s.mount.Remove()
	p.call(op, "not_found")
	p.click(op+".outcome button", "Reload")
	p.see("article > [role=alert]", "This Object is gone")
	p.settle()
	assert.Zero(t, p.count(`[data-path="/desk/note"]`))
}

func TestOutcomesAreToldApart(t *testing.T) {
	p := newService(t).visit(t, "/shop")
	op := p.open("end")
	for _, c := range []struct{ as, tone, text string }{
		{"nothing", ".neutral", "No result"},
		{"failure", ".failed", "sold_out"},
		{"denial", ".refused", "ask the owner"},
		{"crash", ".unknown", "may or may not have taken effect"},
	} {
		p.fill(op+"textarea", c.as)
		p.call(op, c.text)
		p.see(op+c.tone, c.text)
		p.photograph("outcome-" + c.as)
	}
}

func TestCallWithoutAUsableAnswerHasAnUnknownOutcome(t *testing.T) {
	for name, answer := range map[string]echo.HandlerFunc{
		"HTTP 502":         func(c echo.Context) error { return c.HTML(http.StatusBadGateway, "<h1>Bad gateway</h1>") },
		"not a WIP answer": func(c echo.Context) error { return c.JSONBlob(http.StatusOK, []byte(`{"ok":true}`)) },
		"redirect":         func(c echo.Context) error { return c.Redirect(http.StatusTemporaryRedirect, c.Request().URL.Path) },
		"connection failed": func(c echo.Context) error {
			c.Response().Header().Set("Content-Length", "99")
			return c.String(http.StatusOK, `{"result":`)
		},
		"stopped waiting": func(c echo.Context) error {
			<-c.Request().Context().Done()
			return nil
		},
	} {
		t.Run(name, func(t *testing.T) {
			arrived := make(chan struct{}, 9)
			s := newService(t, func(next echo.HandlerFunc) echo.HandlerFunc {
				return func(c echo.Context) error {
					if !isCall(c.Request()) {
						return next(c)
					}
					arrived <- struct{}{}
					return answer(c)
				}
			})
			p := s.visit(t, "/desk/note")
			op := p.open("append")
			p.click(op+".primary", "")
			<-arrived
			if name == "stopped waiting" {
				p.click(op+".primary", "")
				p.click(op+".outcome button", "Stop waiting")
			}
			p.see(op+".unknown", name)
			assert.Len(t, s.sent(), 1)
		})
	}
}

// Chromium would send the call again on each connection that it had kept open.
func TestCallOnADroppedConnectionIsSentOnce(t *testing.T) {
	s := newService(t, func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if isCall(c.Request()) {
				panic(http.ErrAbortHandler)
			}
			return next(c)
		}
	})
	p := s.visit(t, "/desk/note")
	p.call(p.open("append"), "Outcome unknown")
	assert.Len(t, s.sent(), 1)
}

func requireHeader(name, value string) echo.MiddlewareFunc {
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return func(c echo.Context) error {
			if c.Request().Header.Get(name) != value {
				return echo.ErrUnauthorized
			}
			return next(c)
		}
	}
}

func TestTokenIsSentAndStaysOutOfTheURL(t *testing.T) {
	for _, c := range []struct{ typed, header, value string }{
		{" s3cret ", "Authorization", "Bearer s3cret"},
		{"Bearer s3cret", "Authorization", "Bearer s3cret"},
		{"Authorization: Basic s3cret", "Authorization", "Basic s3cret"},
		{"X-Api-Key: s3cret", "X-Api-Key", "s3cret"},
	} {
		t.Run(c.typed, func(t *testing.T) {
			s := newService(t, requireHeader(c.header, c.value))
			p := newTab(t, s.endpoint+"/explorer/#/desk/note")
			p.see("main", "Not authorized")
			p.photograph("token")
			p.click("main button", "Enter a token")
			p.press(c.typed, kb.Enter)
			p.at("/desk/note")
			p.see(`[data-path="/shop"]`, "")
			p.do(chromedp.Reload())
			p.at("/desk/note")
			assert.Equal(t, s.endpoint+"/explorer/#/desk/note", run(p, chromedp.Location()))
			assert.NotContains(t, eval[string](p, "document.documentElement.outerHTML + JSON.stringify(localStorage) + document.cookie"), "s3cret")
		})
	}
}

func TestTokenIsUsedOnceItsFieldIsLeft(t *testing.T) {
	p := newTab(t, newService(t, requireHeader("Authorization", "Bearer s3cret")).endpoint+"/explorer#/shop")
	p.fill("#token", "s3cret")
	p.click("h1", "shop")
	p.at("/shop")
}

func TestUnsendableTokenIsExplained(t *testing.T) {
	p := newService(t).visit(t, "/")
	for typed, message := range map[string]string{"abc…": "a header cannot carry", "Cookie: id=1": "may not set the header Cookie"} {
		p.fill("#token", typed)
		p.press(kb.Enter)
		p.see("#token-error", message)
	}
}

func TestCurlLineMakesTheSameCall(t *testing.T) {
	if _, err := exec.LookPath("curl"); err != nil || runtime.GOOS == "windows" {
		t.Skip("it needs curl and a POSIX shell")
	}
	s := newService(t, requireHeader("Authorization", "Bearer s3cret"))
	p := newTab(t, s.endpoint+"/explorer#/shop")
	p.fill("#token", "s3cret")
	p.press(kb.Enter)
	p.at("/shop")
	op := p.open("echo")
	p.click(op+"button", "curl")
	for _, text := range []string{"it's \"$HOME\" `echo` $(echo) \\ ! @a\n日本語\u202e", strings.Repeat("long text ", 14_000)} {
		p.fill(op+field("note")+"textarea", text)
		p.see(op+".curl pre", text[:2])
		line := p.text(op + ".curl pre")
		assert.NotContains(t, line, "s3cret")
		assert.NotContains(t, line, "\u202e")

		shell := exec.CommandContext(t.Context(), "sh")
		shell.Stdin, shell.Env = strings.NewReader(line), append(os.Environ(), "WIP_TOKEN=s3cret", "no_proxy=*")
		out, err := shell.Output()
		require.NoError(t, err)
		var answer struct{ Result options }
		require.NoError(t, json.Unmarshal(out, &answer))
		assert.Equal(t, &text, answer.Result.Note)
	}
	p.fill(op+field("note")+"textarea", "short")
	p.see(op+".curl pre", `"path":"/shop","validator"`)
	p.click(op+".curl .check input", "")
	p.see(op+".curl pre", `"target":{"path":"/shop"}`)
}
