package explorertest

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// sharedChromium is the one Chromium of all tests, which run one after another.
var sharedChromium context.Context

func needChromium(t *testing.T) context.Context {
	t.Helper()
	path := needProgram(t, "chromium", "chromium-browser", "google-chrome", "chrome")
	if sharedChromium != nil {
		return sharedChromium
	}
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.WindowSize(1280, 1200),                // rows load only in view, so this leaves room for a larger font
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium cannot sandbox itself as root
		// Parts of the window that Chromium draws as pages of their own, even when headless.
		chromedp.Flag("disable-features", "Translate,InitialWebUI,PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton"),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	ctx, cancel := chromedp.NewContext(allocator)
	atExit = append(atExit, cancel, release)
	require.NoError(t, chromedp.Do(ctx))
	sharedChromium = ctx
	return ctx
}

type chromiumTab struct {
	ctx       context.Context
	directory string
	touch     bool
}

// newTab opens url in Chromium. The test fails if the page breaks its policy, throws, or logs anything.
func newTab(t *testing.T, url string) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(needChromium(t), chromedp.WithNewWindow(false)) // a window costs more than most tests
	require.NoError(t, chromedp.Do(ctx))
	d := &chromiumTab{ctx: ctx, directory: t.TempDir()}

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
	_, err := chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: d.directory,
	})
	require.NoError(t, err)
	require.NoError(t, d.navigate(url))
	return &tab{t, d}
}

// newPhone is newTab on a narrow screen, which is tapped and not clicked.
func newPhone(t *testing.T, url string) *tab {
	t.Helper()
	p := newTab(t, "about:blank")
	p.driver.(*chromiumTab).touch = true
	inChromium(p, chromedp.Steps(chromedp.EmulateViewport(360, 740, chromedp.EmulateMobile, chromedp.EmulateTouch), chromedp.Navigate(url)))
	return p
}

func runAction[T any](d *chromiumTab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(d.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

func (d *chromiumTab) navigate(url string) error {
	_, err := runAction(d, chromedp.Navigate(url))
	return err
}

func (d *chromiumTab) evaluate(expression string, result any) error {
	asJSON := "Promise.resolve(" + expression + ").then((value) => JSON.stringify(value ?? null))"
	text, err := runAction(d, chromedp.Evaluate[string](asJSON, chromedp.EvalAwaitPromise))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

func (d *chromiumTab) click(x, y float64) error {
	action := chromedp.MouseClickXY(x, y)
	if d.touch {
		action = chromedp.TapXY(x, y)
	}
	_, err := runAction(d, action)
	return err
}

func (d *chromiumTab) press(text string) error {
	_, err := runAction(d, chromedp.KeyEvent(text))
	return err
}

func (d *chromiumTab) screenshot() ([]byte, error) { return runAction(d, chromedp.CaptureScreenshot()) }

func (d *chromiumTab) downloads() string { return d.directory }

// inChromium does what only Chromium's driver can.
func inChromium[T any](p *tab, action chromedp.Action[T]) T {
	p.t.Helper()
	value, err := runAction(p.driver.(*chromiumTab), action)
	require.NoError(p.t, err)
	return value
}

func devtools[P, R any](p *tab, command cdp.Command[P, R], params P) R {
	p.t.Helper()
	result, err := chromedp.Call(p.driver.(*chromiumTab).ctx, command, params)
	require.NoError(p.t, err)
	return result
}

func (p *tab) preferScheme(scheme string) {
	p.t.Helper()
	devtools(p, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
}

func (p *tab) clipboard() string {
	p.t.Helper()
	_, err := chromedp.CallBrowser(p.driver.(*chromiumTab).ctx, browser.SetPermission, browser.SetPermissionParams{
		Permission: &browser.PermissionDescriptor{Name: "clipboard-read"}, Setting: browser.PermissionSettingGranted,
	})
	require.NoError(p.t, err)
	return eval[string](p, "navigator.clipboard.readText()")
}
