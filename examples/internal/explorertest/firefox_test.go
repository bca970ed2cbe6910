package explorertest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// A firefox is driven through Marionette: WebDriver's commands as JSON over TCP, each after its length.
type firefox struct {
	conn      net.Conn
	replies   *bufio.Reader
	sent      int
	directory string
}

var sharedFirefox *firefox

// newFirefoxTab opens url in the one Firefox of all tests. The test fails if the page throws.
func newFirefoxTab(t *testing.T, url string) *tab {
	t.Helper()
	path := needProgram(t, "firefox-esr", "firefox")
	if sharedFirefox == nil {
		sharedFirefox = startFirefox(t, path)
	}
	require.NoError(t, sharedFirefox.navigate(url))
	p := &tab{t, sharedFirefox}
	p.do(`window.thrown = [];
		for (const type of ['error', 'unhandledrejection']) addEventListener(type, (e) => window.thrown.push(String(e.message ?? e.reason)))`)
	t.Cleanup(func() {
		require.Empty(t, eval[[]string](p, "window.thrown"))
		require.NoError(t, sharedFirefox.navigate("about:blank"))
	})
	return p
}

func startFirefox(t *testing.T, path string) *firefox {
	t.Helper()
	profile, err := os.MkdirTemp("", "explorer-firefox")
	require.NoError(t, err)
	f := &firefox{directory: filepath.Join(profile, "saved")}
	require.NoError(t, os.Mkdir(f.directory, 0o700))
	preferences := script(`user_pref("marionette.port", 0);
		user_pref("browser.download.folderList", 2);
		user_pref("browser.download.dir", %s);
		user_pref("browser.download.alwaysOpenPanel", false);
		user_pref("dom.ipc.processPrelaunch.enabled", false);
		user_pref("network.captive-portal-service.enabled", false);
		user_pref("network.connectivity-service.enabled", false);
		user_pref("services.settings.server", "data:,");`, f.directory)
	require.NoError(t, os.WriteFile(filepath.Join(profile, "user.js"), []byte(preferences), 0o600))

	cmd := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", "1280,900")
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1") // the latter lets that server be turned off
	require.NoError(t, cmd.Start())
	atExit = append(atExit, func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = os.RemoveAll(profile)
	})
	require.True(t, eventually(func() bool {
		port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if len(port) == 0 {
			return false
		}
		f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		return err == nil
	}), "Firefox did not start to listen")
	f.replies = bufio.NewReader(f.conn)
	var greeting any
	require.NoError(t, f.receive(&greeting))
	require.NoError(t, f.command("WebDriver:NewSession", object{}, nil))
	return f
}

type object = map[string]any

func (f *firefox) receive(message any) error {
	if err := f.conn.SetDeadline(time.Now().Add(2 * patience)); err != nil {
		return err
	}
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return err
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(f.replies, body); err != nil {
		return err
	}
	return json.Unmarshal(body, message)
}

// command stores the reply's member "value" in result, unless that is nil.
func (f *firefox) command(name string, params object, result any) error {
	f.sent++
	body, err := json.Marshal([]any{0, f.sent, name, params})
	if err != nil {
		return err
	}
	_ = f.conn.SetDeadline(time.Now().Add(patience))
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(body), body); err != nil {
		return err
	}
	var failure *struct{ Message string }
	var success struct{ Value json.RawMessage }
	if err := f.receive(&[]any{new(int), new(int), &failure, &success}); err != nil {
		return err
	}
	if failure != nil {
		return fmt.Errorf("%s: %s", name, failure.Message)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(success.Value, result)
}

func (f *firefox) navigate(url string) error {
	return f.command("WebDriver:Navigate", object{"url": url}, nil)
}

func (f *firefox) evaluate(expression string, result any) error {
	return f.command("WebDriver:ExecuteScript", object{"script": "return (" + expression + ")", "args": []any{}}, result)
}

func (f *firefox) perform(source string, actions ...object) error {
	return f.command("WebDriver:PerformActions", object{"actions": []object{{"type": source, "id": source, "actions": actions}}}, nil)
}

func (f *firefox) click(x, y float64) error {
	return f.perform("pointer",
		object{"type": "pointerMove", "x": int(x), "y": int(y), "duration": 0},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

var webDriverKeys = strings.NewReplacer(kb.Enter, "\ue006", kb.Tab, "\ue004", kb.Backspace, "\ue003")

func (f *firefox) press(text string) error {
	var actions []object
	for _, key := range webDriverKeys.Replace(text) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.perform("key", actions...)
}

func (f *firefox) screenshot() (png []byte, err error) {
	err = f.command("WebDriver:TakeScreenshot", object{"full": false}, &png)
	return png, err
}

func (f *firefox) downloads() string { return f.directory }
