package explorertest

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
)

func (p *tab) signIn(token string) {
	p.t.Helper()
	p.fill("#token", token)
	p.press(kb.Enter)
	p.settle()
}

// addTodo calls add, whose form is open, and returns the new entry.
func (p *tab) addTodo(add, title string) string {
	p.t.Helper()
	p.fill(add+field("title")+"textarea", title)
	p.call(add, "Success")
	p.see("#tree .row", title)
	return p.text(add + ".outcome a")
}

func (p *tab) prefer(scheme string) {
	p.t.Helper()
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		return err
	}))
}

func TestTodo(t *testing.T) {
	needBrowser(t)
	t.Setenv("TODO_EDITOR_TOKEN", "editor-token")
	t.Setenv("TODO_VIEWER_TOKEN", "viewer-token")
	endpoint := start(t, "examples/todo", "-addr", "127.0.0.1:0", "-db", filepath.Join(t.TempDir(), "todo.db"))
	editor := func(t *testing.T) (p *tab, add string) {
		p = newTab(t, endpoint+"/explorer#/todos")
		p.signIn("editor-token")
		p.at("/todos")
		return p, p.open("add")
	}

	t.Run("is added and queried, in light and dark", func(t *testing.T) {
		p, add := editor(t)
		p.do(chromedp.EmulateViewport(1360, 856))
		p.see(add+"summary", "an open todo") // from the method's Go comment
		for _, title := range []string{"Write the release notes", "Renew the TLS certificate", "Book a room for the workshop"} {
			p.addTodo(add, title)
		}
		p.choose(add+field("priority")+"select", "high")
		p.addTodo(add, "Ship version 1.0")
		colours := map[string]bool{}
		for _, scheme := range []string{"dark", "light"} {
			p.prefer(scheme)
			colours[eval[string](p, "getComputedStyle(document.body).backgroundColor")] = true
			eval[bool](p, "document.querySelector('main').scrollTo(0, 0), true")
			p.photograph("todo-" + scheme)
		}
		assert.Len(t, colours, 2)

		query := p.open("query")
		p.fill(query+field("text")+"textarea", "certificate")
		p.call(query, "Success")
		p.click(query+".outcome a", "")
		p.see(".description", "Renew the TLS certificate")
	})

	t.Run("is completed after the one that it waits for", func(t *testing.T) {
		p, add := editor(t)
		first, second := p.addTodo(add, "Buy paint"), p.addTodo(add, "Paint the fence")
		p.click(add+".outcome a", second)
		p.at(second)
		depend, complete := p.open("depend_on"), p.open("complete")
		p.fill(depend+"input.mono", first)
		p.call(depend, "Success")
		p.call(complete, "has_open_dependencies")
		p.click(depend+"button", "curl")
		p.photograph("todo-failure")

		p.click(complete+".failed a", first)
		p.at(first)
		p.call(p.open("complete"), "Success")
		p.back()
		p.at(second)
		p.call(complete, "Success")
		get := p.open("get")
		p.call(get, "Paint the fence")
		assert.Regexp(t, `done\s+true`, p.text(get+".outcome"))
	})

	t.Run("shows markup in a title as text", func(t *testing.T) {
		const title = `<img src=x onerror="console.error('ran')">`
		p, add := editor(t)
		entry := p.addTodo(add, title)
		p.see(".children", title)
		p.click(add+".outcome a", "")
		p.at(entry)
		p.see(".description", title)
		p.call(p.open("get"), title)
		assert.Zero(t, p.count("main img, #tree img"))
	})

	t.Run("mismatches after a change in another tab", func(t *testing.T) {
		p, add := editor(t)
		entry := p.addTodo(add, "Call the plumber")
		p.goTo(entry)
		p.at(entry)
		other, _ := editor(t)
		other.goTo(entry)
		other.at(entry)
		rename := other.open("rename")
		other.fill(rename+"textarea", "Call the electrician")
		other.call(rename, "Success")

		p.call(p.open("delete"), "The Object changed")
		p.click(".outcome button", "Reload")
		p.see(".description", "Call the electrician")
	})

	t.Run("offers a viewer less", func(t *testing.T) {
		p, add := editor(t)
		p.choose(add+field("private")+"select", "true")
		p.addTodo(add, "Plan the surprise")
		p.signIn("viewer-token")
		p.until(`!document.body.innerText.includes('clear_done') && !document.getElementById('tree').innerText.includes('surprise')`)
		p.call(add, "Permission denied")
	})
}
