package explorertest

import (
	"os"
	"os/exec"
	"testing"
	"time"
)

// patience bounds each wait. Only a failing test ever uses it up.
const patience = 60 * time.Second

// atExit ends what the tests share: browsers and built programs.
var atExit []func()

func TestMain(m *testing.M) {
	defer func() {
		for _, end := range atExit {
			end()
		}
	}()
	m.Run()
}

// A driver is what differs between browsers in the use of one tab.
type driver interface {
	navigate(url string) error
	// evaluate stores the value of a JavaScript expression in result, once it has settled if it is a promise.
	evaluate(expression string, result any) error
	click(x, y float64) error
	// press presses each key of text in turn. Keys without a character are spelled as in package kb.
	press(text string) error
	screenshot() ([]byte, error)
	// downloads returns the directory in which the browser saves files.
	downloads() string
}

// needProgram returns the path of the first of names that is installed.
func needProgram(t *testing.T, names ...string) string {
	t.Helper()
	if testing.Short() {
		t.Skipf("it runs %s", names[0])
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	skipOutsideCI(t, names[0]+" is not on PATH")
	return ""
}

func skipOutsideCI(t *testing.T, reason string) {
	t.Helper()
	if os.Getenv("CI") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// eventually reports whether condition became true before patience ran out.
func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}
