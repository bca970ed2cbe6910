package explorer_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/jsruntime"
	"github.com/wipgo/wipgo/wiphost/explorer"
)

func request(handler http.Handler, method, target string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	handler.ServeHTTP(w, httptest.NewRequest(method, target, nil))
	return w
}

func attached(prefix string, pre ...echo.MiddlewareFunc) *echo.Echo {
	e := echo.New()
	e.Pre(pre...)
	e.Group(prefix, middleware.KeyAuth(func(string, echo.Context) (bool, error) { return false, nil }))
	explorer.Attach(e.Group(prefix))
	return e
}

func TestPageFindsItsFilesWhereverItIsServed(t *testing.T) {
	for name, c := range map[string]struct {
		handler  http.Handler
		endpoint string
	}{
		"Echo":                      {attached("/wip"), "/wip"},
		"Echo at the root":          {attached(""), ""},
		"Echo with a parameter":     {attached("/t/:tenant/wip"), "/t/explorer/wip"},
		"Echo that removes slashes": {attached("/wip", middleware.RemoveTrailingSlash()), "/wip"},
		"Handler":                   {explorer.Handler(), "/api/wip"},
		"stripped of the endpoint":  {http.StripPrefix("/wip", explorer.Handler()), "/wip"},
		"stripped of all":           {http.StripPrefix("/wip/explorer", explorer.Handler()), "/wip"},
	} {
		t.Run(name, func(t *testing.T) {
			for _, path := range []string{c.endpoint + "/explorer", c.endpoint + "/explorer/"} {
				page := request(c.handler, http.MethodGet, path)
				require.Equal(t, http.StatusOK, page.Code, path)
				assert.Contains(t, page.Header().Get("Content-Security-Policy"), "default-src 'none'")
				assert.NotContains(t, page.Header().Get("Content-Security-Policy"), "unsafe")

				links := regexp.MustCompile(`(?:src|href)="([^"#]+)"`).FindAllStringSubmatch(page.Body.String(), -1)
				require.NotEmpty(t, links)
				for _, link := range links {
					target, err := (&url.URL{Path: path}).Parse(link[1])
					require.NoError(t, err)
					file := request(c.handler, http.MethodGet, target.String())
					assert.Equal(t, http.StatusOK, file.Code, target)
					assert.Regexp(t, `^(text/css|text/javascript|image/svg)`, file.Header().Get("Content-Type"), target)
				}
			}
		})
	}
}

func TestPageRunsOnTheClientsRuntime(t *testing.T) {
	want, err := fs.ReadFile(jsruntime.FS(), "wip.js")
	require.NoError(t, err)
	assert.Equal(t, string(want), request(explorer.Handler(), http.MethodGet, "/wip/explorer/runtime/wip.js").Body.String())
}

func TestHandlerServesNothingElse(t *testing.T) {
	for _, path := range []string{"/wip/v1/observe", "/wip/app.js", "/wip/explorer/none.js", "/wip/explorer/..", "/wip/explorer/.", "/wip/explorer/index.html", "/wip/explorer/host", "/wip/explorer/runtime/../app.js"} {
		assert.Equal(t, http.StatusNotFound, request(explorer.Handler(), http.MethodGet, path).Code, path)
	}
	assert.Equal(t, http.StatusMethodNotAllowed, request(explorer.Handler(), http.MethodPost, "/wip/explorer").Code)
}

func TestUnchangedFileIsNotSentAgain(t *testing.T) {
	tag := request(explorer.Handler(), http.MethodGet, "/explorer/app.js").Header().Get("ETag")
	for path, status := range map[string]int{"/explorer/app.js": http.StatusNotModified, "/explorer/dom.js": http.StatusOK} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
		r.Header.Set("If-None-Match", tag)
		explorer.Handler().ServeHTTP(w, r)
		assert.Equal(t, status, w.Code, path)
	}
}
