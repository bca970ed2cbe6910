package docs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func read(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// pages returns the manual's pages by file name.
func pages(t *testing.T) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, pattern := range []string{"*.md", "../*.md"} {
		names, err := filepath.Glob(pattern)
		require.NoError(t, err)
		require.NotEmpty(t, names)
		for _, name := range names {
			all[name] = read(t, name)
		}
	}
	return all
}

// blocks returns a page's fenced blocks of one language.
func blocks(page, language string) []string {
	var found []string
	for _, match := range regexp.MustCompile("(?ms)^ *```"+language+"\n(.*?)^ *```$").FindAllStringSubmatch(page, -1) {
		found = append(found, match[1])
	}
	return found
}

// sources returns all the repository's Go code, joined.
func sources(t *testing.T) string {
	t.Helper()
	var all strings.Builder
	require.NoError(t, filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, ".go") {
			all.WriteString(read(t, path))
		}
		return err
	}))
	return all.String()
}

func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func TestGoBlocksAreCopiesOfCompiledCode(t *testing.T) {
	code := squeeze(sources(t))
	for name, page := range pages(t) {
		for _, block := range blocks(page, "go") {
			if !strings.Contains(code, squeeze(block)) {
				t.Errorf("%s has a block that is in no Go file:\n%s", name, block)
			}
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	link, punctuation := regexp.MustCompile(`\]\(([^)#: ]*)(?:#([^)]*))?\)`), regexp.MustCompile(`[^\w\- ]`)
	for name, page := range pages(t) {
		prose := regexp.MustCompile("(?s)```.*?```|`[^`\n]*`").ReplaceAllString(page, "code")
		for _, match := range link.FindAllStringSubmatch(prose, -1) {
			target := name
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(name), match[1])
			}
			if _, err := os.Stat(target); !assert.NoError(t, err, name) || match[2] == "" {
				continue
			}
			var anchors []string
			for line := range strings.Lines(read(t, target)) {
				if strings.HasPrefix(line, "#") {
					anchors = append(anchors, strings.ReplaceAll(strings.TrimSpace(punctuation.ReplaceAllString(strings.ToLower(line), "")), " ", "-"))
				}
			}
			assert.Contains(t, anchors, match[2], "%s links to %s", name, target)
		}
	}
}

func TestNamedTestsExist(t *testing.T) {
	code := sources(t)
	for name, page := range pages(t) {
		for _, match := range regexp.MustCompile("`(?:\\w+\\.)?((?:Test|Fuzz|Benchmark)[A-Z]\\w*)`").FindAllStringSubmatch(page, -1) {
			if !strings.Contains(code, "func "+match[1]+"(") {
				t.Errorf("%s names %s, which does not exist", name, match[1])
			}
		}
	}
}

func TestTheREADMEListsEveryPage(t *testing.T) {
	readme := read(t, "../README.md")
	for name := range pages(t) {
		if filepath.Dir(name) == "." && !strings.Contains(readme, "(docs/"+name+")") {
			t.Errorf("the README does not link to %s", name)
		}
	}
}

func TestTheArchitectureListsEveryInternalPackage(t *testing.T) {
	page := read(t, "architecture.md")
	packages, err := os.ReadDir("../internal")
	require.NoError(t, err)
	for _, pkg := range packages {
		if pkg.IsDir() && !strings.Contains(page, "*"+pkg.Name()+"*") {
			t.Errorf("architecture.md does not list internal/%s", pkg.Name())
		}
	}
}
