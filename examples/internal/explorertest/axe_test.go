package explorertest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	axeVersion = "4.14.1"
	axeSHA256  = "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745" // of its package
)

// axeScript returns axe-core, which npm fetches once into the user's cache.
func axeScript(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	dir := filepath.Join(cache, "wipgo")
	archive := filepath.Join(dir, "axe-core-"+axeVersion+".tgz")
	if _, err := os.Stat(archive); err != nil {
		require.NoError(t, os.MkdirAll(dir, 0o750))
		out, err := exec.CommandContext(t.Context(), needProgram(t, "npm"), "pack", "axe-core@"+axeVersion, "--pack-destination", dir).CombinedOutput()
		if err != nil {
			skipOutsideCI(t, fmt.Sprintf("npm could not fetch axe-core: %v\n%s", err, out))
		}
	}
	packed, err := os.ReadFile(archive)
	require.NoError(t, err)
	require.Equal(t, axeSHA256, fmt.Sprintf("%x", sha256.Sum256(packed)), archive)

	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	require.NoError(t, err)
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		require.NoError(t, err)
		if header.Name == "package/axe.min.js" {
			source, err := io.ReadAll(files)
			require.NoError(t, err)
			return string(source)
		}
	}
}

// axeFaults returns what axe-core finds, of any impact.
func (p *tab) axeFaults() []string {
	p.t.Helper()
	return eval[[]string](p, `axe.run({resultTypes: ['violations'], preload: false}).then(({violations}) =>
		violations.flatMap((v) => v.nodes.map((n) => [v.impact, v.id, n.html.slice(0, 150), n.failureSummary].join(' | '))))`)
}

func TestAxeFindsNoFaultInLightOrDark(t *testing.T) {
	s := newService(t, requireHeader("Authorization", "Bearer s3cret"))
	p := newTab(t, s.url("/blog"))
	var ignored any
	require.NoError(t, p.driver.evaluate("(() => {"+axeScript(t)+"\n})()", &ignored))
	check := func(state string) {
		t.Helper()
		p.settle()
		for _, scheme := range []string{"light", "dark"} {
			p.preferScheme(scheme)
			assert.Empty(t, p.axeFaults(), "%s, %s", state, scheme)
			p.photograph(state + "-" + scheme)
		}
	}
	p.see(trouble, "A token is needed")
	check("token")

	p.signIn("s3cret")
	p.open("search")
	p.see(outcome+" tbody", "Soon.")
	p.click(".interface summary", "")
	check("tables")

	p.goTo("/blog/1")
	p.at("/blog/1")
	p.open("edit")
	p.click(field("tags")+".add", "")
	p.fill(input("rating"), "6")
	p.click(".panel button", "curl")
	p.call("The arguments were refused")
	check("refused")
	p.click(field("see_also")+"button", "Pick")
	check("picker")
	p.click(".picker button", "Cancel")

	p.open("amend")
	p.call("Call anyway")
	s.editArticle(func(a *articleData) { a.Body, a.Draft = "Theirs.", false })
	p.click(".question button", "Call anyway")
	p.see(".changes", "Theirs.")
	check("mismatch")

	p.goTo("/desk/report.txt")
	p.at("/desk/report.txt")
	p.open("write")
	p.fill(input("data"), "text")
	p.call("Success")
	check("file")

	p.do("document.querySelector('main').append(document.createElement('button'))")
	assert.NotEmpty(t, p.axeFaults(), "a button without a name must be found")
}
