package wiptest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/wipgo/wipgo/client/conformance"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
	"github.com/wipgo/wipgo/wiphost"
)

// updateVariable is no flag, since that could clash with a test's own -update,
// and "go test ./..." would fail in each package that lacks it.
const updateVariable = "WIPTEST_UPDATE"

// Signatures fails the test unless file holds the signatures of the Interfaces
// that caller finds by a crawl, from the root and from the unlisted Objects. With
// WIPTEST_UPDATE=1 in the environment it writes the file instead.
func Signatures(t testing.TB, host *wiphost.Host, caller any, file string, unlisted ...wip.Path) {
	t.Helper()
	report, err := conformance.CheckHost(t.Context(), as(t, host, caller), options(false, unlisted))
	if judge(t, report, err); len(report.Breaches) > 0 {
		return // some Interfaces may be missing
	}
	got := signatures(report.Interfaces)
	if update, _ := strconv.ParseBool(os.Getenv(updateVariable)); update {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, []byte(got), 0o666)); err != nil {
			t.Fatalf("%v", err)
		}
		return
	}
	golden, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("%s does not exist; run the test with %s=1 to write it", file, updateVariable)
	} else if err != nil {
		t.Fatalf("%v", err)
	}
	// Git and editors on Windows add both.
	want := strings.ReplaceAll(strings.TrimPrefix(string(golden), "\ufeff"), "\r\n", "\n")
	assert.Equal(t, want, got, "the API differs from %s; if that is meant, run the test with %s=1", file, updateVariable)
}

// signatures spells out only the first of the Interfaces that differ in nothing
// but their scope.
func signatures(interfaces []wip.Interface) string {
	first := map[string]wip.Reference{}
	var blocks []string
	for _, iface := range interfaces {
		ref := iface.Reference
		key := textview.Interface(wip.Reference{Scope: wip.Root, Name: ref.Name}, iface.Descriptor)
		if original, seen := first[key]; seen {
			blocks = append(blocks, fmt.Sprintf("// %s is like %s\n", textview.Reference(ref), textview.Reference(original)))
			continue
		}
		first[key], blocks = ref, append(blocks, textview.Interface(ref, iface.Descriptor))
	}
	return strings.Join(blocks, "\n")
}
