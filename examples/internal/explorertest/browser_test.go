package explorertest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// patience bounds each wait. Only a failing test ever uses it up.
const patience = 60 * time.Second

var (
	errNoChromium = errors.New("no Chromium on PATH, so the explorer is not tested in a browser")
	atExit        []func()
)

func TestMain(m *testing.M) {
	defer func() {
		for _, fn := range atExit {
			fn()
		}
	}()
	m.Run()
}

// browser starts the one Chromium that all tests share.
var browser = sync.OnceValues(func() (context.Context, error) {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
			chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1280, 900),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium cannot sandbox itself as root
			// Parts of the window that Chromium draws as pages of their own, even when headless.
			chromedp.Flag("disable-features", "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton"),
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
		ctx, cancel := chromedp.NewContext(allocator)
		atExit = append(atExit, cancel, release)
		return ctx, chromedp.Do(ctx)
	}
	fmt.Fprintln(os.Stderr, "SKIP:", errNoChromium)
	return nil, errNoChromium
})

// A tab is driven as a person would: with the mouse and the keyboard.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func needBrowser(t *testing.T) context.Context {
	t.Helper()
	shared, err := browser()
	if errors.Is(err, errNoChromium) && os.Getenv("CI") != "true" {
		t.Skip(err)
	}
	require.NoError(t, err)
	return shared
}

// newTab opens url. The test fails if the page breaks its policy, throws, or logs anything.
func newTab(t *testing.T, url string) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(needBrowser(t), chromedp.WithNewWindow(false)) // a window costs more than most tests
	require.NoError(t, chromedp.Do(ctx))

	messages, logged := chromedp.Console(ctx), make(chan []string)
	go func() {
		var faults []string
		for message, err := range messages {
			// The browser logs each refusal by a Host, and gives advice at the level debug.
			refusal := message.Source == "network" && strings.Contains(message.URL, "/v1/")
			if err == nil && !refusal && message.Type != chromedp.ConsoleDebug {
				faults = append(faults, message.String()+" "+message.URL)
			}
		}
		logged <- faults
	}()
	t.Cleanup(func() {
		cancel()
		assert.Empty(t, <-logged, "the console")
	})
	p := &tab{t, ctx}
	p.do(chromedp.Navigate(url))
	return p
}

func run[T any](p *tab, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	require.NoError(p.t, err)
	return value
}

func (p *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, chromedp.Steps(steps...))
}

// script fills each %s of format with an argument as a JavaScript literal.
func script(format string, args ...any) string {
	for i, arg := range args {
		args[i], _ = json.Marshal(arg)
	}
	return fmt.Sprintf(format, args...)
}

func eval[T any](p *tab, format string, args ...any) T {
	p.t.Helper()
	return run(p, chromedp.Evaluate[T](script(format, args...), chromedp.EvalAwaitPromise))
}

// until waits for a JavaScript condition.
func (p *tab) until(format string, args ...any) {
	p.t.Helper()
	condition := script(format, args...)
	for deadline := time.Now().Add(patience); !run(p, chromedp.Evaluate[bool]("Boolean("+condition+")")); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("never true: %s\nthe page says:\n%s", condition, eval[string](p, "document.body.innerText.slice(0, 3000)"))
		}
	}
}

// find is the first visible element that matches a selector and shows a text.
const find = `[...document.querySelectorAll(%s)].find((e) => e.checkVisibility() && e.innerText.includes(%s))`

func (p *tab) see(selector, text string) {
	p.t.Helper()
	p.until(find, selector, text)
}

func (p *tab) text(selector string) string {
	p.t.Helper()
	p.see(selector, "")
	return eval[string](p, find+".innerText", selector, "")
}

func (p *tab) count(selector string) int {
	p.t.Helper()
	return eval[int](p, "[...document.querySelectorAll(%s)].filter((e) => e.checkVisibility()).length", selector)
}

// settle waits until nothing is loading, so that nothing moves under the mouse.
func (p *tab) settle() {
	p.t.Helper()
	p.until(`document.querySelector('article') && !document.querySelector('[aria-busy=true]')`)
}

func (p *tab) click(selector, text string) {
	p.t.Helper()
	p.see(selector, text)
	p.settle()
	at := eval[[2]float64](p, `{
		const e = `+find+`;
		e.scrollIntoView({block: 'center'});
		const box = e.getClientRects()[0];
		[box.x + box.width / 2, box.y + box.height / 2];
	}`, selector, text)
	p.do(chromedp.MouseClickXY(at[0], at[1]))
}

// fill replaces the text of an input.
func (p *tab) fill(selector, text string) {
	p.t.Helper()
	p.see(selector, "")
	eval[bool](p, `{ const e = `+find+`; e.focus(); e.select(); true }`, selector, "")
	p.do(chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, input.InsertText, input.InsertTextParams{Text: text})
		return err
	}))
}

// choose picks an option. A headless browser has no pop-up to click in.
func (p *tab) choose(selector, option string) {
	p.t.Helper()
	p.see(selector, "")
	require.Equal(p.t, option, eval[string](p,
		`{ const e = `+find+`; e.value = %s; e.dispatchEvent(new Event('input', {bubbles: true})); e.value }`, selector, "", option))
}

func (p *tab) press(keys ...string) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(strings.Join(keys, "")))
}

// at waits until the Object at path is on show and selected in the tree.
func (p *tab) at(path string) {
	p.t.Helper()
	p.until(`document.querySelector('[aria-selected=true]')?.dataset.path === %s`, path)
	p.settle()
}

// open unfolds an operation, and returns its selector.
func (p *tab) open(operation string) string {
	p.t.Helper()
	selector := fmt.Sprintf(".operation[data-name=%q] ", operation)
	p.click(selector+"> summary", "")
	p.see(selector+".primary", "Call")
	return selector
}

// call presses Call, and waits for an outcome that shows text.
func (p *tab) call(operation, text string) {
	p.t.Helper()
	p.click(operation+".primary", "Call")
	p.until(`document.querySelector(%s).ariaDisabled === 'false'`, operation+".primary")
	p.see(operation+".outcome", text)
	p.settle()
}

// field returns the selector of a field, or of one inside others.
func field(names ...string) (selector string) {
	for _, name := range names {
		selector += fmt.Sprintf(".field[data-name=%q] ", name)
	}
	return selector
}

// photograph saves a screenshot if EXPLORER_SCREENSHOTS names a directory.
func (p *tab) photograph(name string) {
	p.t.Helper()
	if dir := os.Getenv("EXPLORER_SCREENSHOTS"); dir != "" {
		require.NoError(p.t, os.WriteFile(filepath.Join(dir, name+".png"), run(p, chromedp.CaptureScreenshot()), 0o644))
	}
}
