package explorertest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// A tab is used as a person would: with the pointer and the keyboard.
type tab struct {
	t      *testing.T
	driver driver
}

// script fills each %s of format with an argument as a JavaScript literal.
func script(format string, args ...any) string {
	literals := make([]any, len(args))
	for i, arg := range args {
		literals[i], _ = json.Marshal(arg)
	}
	return fmt.Sprintf(format, literals...)
}

// eval returns the value of a JavaScript expression.
func eval[T any](p *tab, format string, args ...any) (value T) {
	p.t.Helper()
	require.NoError(p.t, p.driver.evaluate(script(format, args...), &value))
	return value
}

// do runs JavaScript statements.
func (p *tab) do(format string, args ...any) {
	p.t.Helper()
	eval[any](p, "(async () => {"+format+"})()", args...)
}

// until waits for a JavaScript condition.
func (p *tab) until(format string, args ...any) {
	p.t.Helper()
	if !eventually(func() bool { return eval[bool](p, "Boolean("+format+")", args...) }) {
		p.photograph("failure-" + strings.ReplaceAll(p.t.Name(), "/", "-"))
		p.t.Fatalf("never true: %s\nthe page says:\n%s", script(format, args...), eval[string](p, "document.body.innerText.slice(0, 3000)"))
	}
}

// find is the first visible element that matches a selector and shows a text.
const find = `[...document.querySelectorAll(%s)].find((e) => e.checkVisibility({visibilityProperty: true}) && e.innerText.includes(%s))`

func (p *tab) see(selector, text string) {
	p.t.Helper()
	p.until(find, selector, text)
}

// gone waits until no visible element matches a selector and shows a text.
func (p *tab) gone(selector, text string) {
	p.t.Helper()
	p.until("!"+find, selector, text)
}

func (p *tab) text(selector string) string {
	p.t.Helper()
	p.see(selector, "")
	return eval[string](p, find+".innerText", selector, "")
}

func (p *tab) value(selector string) string {
	p.t.Helper()
	p.see(selector, "")
	return eval[string](p, find+".value", selector, "")
}

func (p *tab) count(selector string) int {
	p.t.Helper()
	return eval[int](p, "[...document.querySelectorAll(%s)].filter((e) => e.checkVisibility()).length", selector)
}

func (p *tab) hasFocus(selector string) {
	p.t.Helper()
	p.until("document.activeElement.matches(%s)", selector)
}

// settle waits until neither the Object, a read nor the tree is loading.
func (p *tab) settle() {
	p.t.Helper()
	p.until(`document.querySelector('article') && !document.querySelector('[aria-busy=true]')`)
}

// spot returns where to click an element. It waits until that is not covered, and has stayed in one place for a frame.
func (p *tab) spot(selector, text string) (x, y float64) {
	p.t.Helper()
	p.see(selector, text)
	var at []float64
	found := eventually(func() bool {
		at = eval[[]float64](p, `(async (e) => {
			if (!e) return null;
			e.scrollIntoView({block: 'nearest', inline: 'nearest'});
			const where = () => { const box = e.getClientRects()[0]; return box && [box.x + Math.min(box.width / 2, 40), box.y + box.height / 2] };
			const first = where();
			await new Promise(requestAnimationFrame);
			const at = where();
			return at && String(at) === String(first) && e.contains(document.elementFromPoint(...at)) ? at : null;
		})(`+find+`)`, selector, text)
		return at != nil
	})
	require.True(p.t, found, "%s cannot be clicked", selector)
	return at[0], at[1]
}

// click waits until nothing is loading, so that nothing moves under the pointer, and clicks.
func (p *tab) click(selector, text string) {
	p.t.Helper()
	p.see(selector, text)
	p.settle()
	p.clickNow(selector, text)
}

func (p *tab) clickNow(selector, text string) {
	p.t.Helper()
	require.NoError(p.t, p.driver.click(p.spot(selector, text)))
}

// fill replaces the text of an input, as pasting would.
func (p *tab) fill(selector, text string) {
	p.t.Helper()
	p.see(selector, "")
	p.do(`const e = `+find+`; e.focus(); e.select(); document.execCommand(%s ? 'insertText' : 'delete', false, %s)`, selector, "", text, text)
}

// choose picks an option. A headless browser has no pop-up to click in.
func (p *tab) choose(selector, option string) {
	p.t.Helper()
	p.see(selector, "")
	p.do(`const e = `+find+`; e.value = %s; e.dispatchEvent(new Event('input', {bubbles: true}))`, selector, "", option)
	require.Equal(p.t, option, p.value(selector))
}

func (p *tab) press(keys ...string) {
	p.t.Helper()
	require.NoError(p.t, p.driver.press(strings.Join(keys, "")))
}

// at waits until the Object at path is on show, and selected in the tree.
func (p *tab) at(path string) {
	p.t.Helper()
	p.until(`['article', '[aria-selected=true]'].every((s) => document.querySelector(s)?.dataset.path === %s)`, path)
	p.settle()
}

func (p *tab) goTo(path string) {
	p.t.Helper()
	p.fill("#goto-path", path)
	p.press(kb.Enter)
}

func (p *tab) back() {
	p.t.Helper()
	p.do("history.back()")
}

func (p *tab) signIn(token string) {
	p.t.Helper()
	p.fill("#token", token)
	p.press(kb.Enter)
	p.settle()
}

// open opens an operation's panel.
func (p *tab) open(operation string) {
	p.t.Helper()
	p.click(fmt.Sprintf(".toolbar [data-name=%q]", operation), "")
	p.see(fmt.Sprintf(".panel[data-name=%q]", operation), "")
	p.settle()
}

const (
	callButton = ".panel > form .primary"
	outcome    = ".panel > .outcome"
	trouble    = "article > .trouble"
)

// submit presses the open panel's button, once that takes clicks again.
func (p *tab) submit() {
	p.t.Helper()
	p.gone(callButton+"[aria-disabled=true]", "")
	p.click(callButton, "")
}

// call submits, and waits for a new outcome that shows text.
func (p *tab) call(text string) {
	p.t.Helper()
	p.do(`for (const e of document.querySelectorAll(%s)) e.dataset.old = ''`, outcome+" > *")
	p.submit()
	p.see(outcome+" > :not([data-old], .waiting)", text)
	p.settle()
}

// field returns the selector of a field of the open panel, or of one inside others.
func field(names ...string) string {
	selector := ".panel "
	for _, name := range names {
		selector += fmt.Sprintf(".field[data-name=%q] ", name)
	}
	return selector
}

// input returns the selector of what a field's text is typed in.
func input(names ...string) string { return field(names...) + ":is(textarea, input.mono)" }

// datum returns the selector of a field's value in the Object's data.
func datum(name string) string { return fmt.Sprintf(".data [data-name=%q] > dd ", name) }

// saved waits for the download of that name, and takes it out of the browser's directory.
func (p *tab) saved(name string) string {
	p.t.Helper()
	file := filepath.Join(p.driver.downloads(), name)
	var content []byte
	// Until it has finished, a browser keeps an empty file of that name, or none.
	require.True(p.t, eventually(func() bool {
		content, _ = os.ReadFile(file)
		return len(content) > 0
	}), "%s was not saved", name)
	require.NoError(p.t, os.Remove(file))
	return string(content)
}

// photograph saves a screenshot if EXPLORER_SCREENSHOTS names a directory.
func (p *tab) photograph(name string) {
	p.t.Helper()
	if dir := os.Getenv("EXPLORER_SCREENSHOTS"); dir != "" {
		png, err := p.driver.screenshot()
		require.NoError(p.t, err)
		require.NoError(p.t, os.WriteFile(filepath.Join(dir, name+".png"), png, 0o600))
	}
}
