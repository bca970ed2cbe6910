package explorer

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/internal/jsruntime"
)

//go:embed page
var page embed.FS

const index = "index.html"

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// The system's own table can call a script text/plain, which no browser runs as a module.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8",
	".css":  "text/css; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".svg":  "image/svg+xml",
}

// Attach adds the explorer to group, at /explorer, and touches nothing else.
// The group's prefix must be the Host's endpoint. It may be the Host's own
// group, or another with the same prefix and without its authentication.
func Attach(group *echo.Group) {
	handler := echo.WrapHandler(Handler())
	for _, route := range []string{"/explorer", "/explorer/*"} {
		group.Match([]string{http.MethodGet, http.MethodHead}, route, handler)
	}
}

// Handler returns the explorer as an http.Handler, to be given the requests for
// <endpoint>/explorer and all below it. It knows its files by the end of their
// paths, so it works under any prefix, stripped or not.
func Handler() http.Handler { return http.HandlerFunc(serve) }

func serve(w http.ResponseWriter, r *http.Request) {
	name := fileName(r.URL.Path)
	content, err := readFile(name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	header := w.Header()
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "the explorer takes only GET", http.StatusMethodNotAllowed)
		return
	}
	header.Set("Content-Type", mediaTypes[path.Ext(name)])
	header.Set("Content-Security-Policy", policy)
	header.Set("X-Content-Type-Options", "nosniff")
	if r.ProtoMajor == 1 {
		// A browser resends a call by itself if a connection that it has used before drops.
		header.Set("Connection", "close")
	}
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(content)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(content))
}

// fileName returns the file that a URL's path asks for.
//
// The page links to "explorer/NAME", which is found both from /explorer and
// from /explorer/. A redirect from one to the other would loop in a service
// that removes trailing slashes.
func fileName(urlPath string) string {
	const marker = "/explorer/"
	// If the marker is absent, a router has stripped it along with the endpoint.
	name := strings.TrimPrefix(urlPath, "/")
	if at := strings.LastIndex("/"+name, marker); at >= 0 {
		name = ("/" + name)[at+len(marker):]
	}
	switch {
	case name == "", path.Base(name) == "explorer":
		return index
	case name == index: // its links would lead nowhere from this URL
		return ""
	}
	return name
}

// readFile returns one of the page's own files, or of the client runtime that it imports.
func readFile(name string) ([]byte, error) {
	if module, isRuntime := strings.CutPrefix(name, "runtime/"); isRuntime {
		return fs.ReadFile(jsruntime.FS(), module)
	}
	return page.ReadFile("page/" + name)
}
