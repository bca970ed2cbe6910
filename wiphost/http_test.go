package wiphost_test

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/vectors"
	"github.com/wipgo/wipgo/wiphost"
)

func TestRequestVectorsOverHTTP(t *testing.T) {
	type vector struct {
		Name, Route, Body string
		BodyBase64        []byte
		WellFormed        bool
	}
	all := vectors.Load[vector](t, "requests")
	onEachAdapter(t, wiphost.New(), func(t *testing.T, site servedSite) {
		for _, v := range all {
			reply := site.send(http.MethodPost, "/v1/"+v.Route, bytes.NewReader(append(v.BodyBase64, v.Body...)), nil)
			switch {
			case !v.WellFormed:
				assert.Equal(t, []any{http.StatusBadRequest, "invalid_request"}, []any{reply.status, reply.code()}, v.Name)
			case reply.status != http.StatusOK:
				assert.Contains(t, []string{"not_found", "interface_not_found", "interface_mismatch"}, reply.code(), v.Name)
			}
			assert.Equal(t, "application/json; charset=utf-8", reply.header.Get("Content-Type"), v.Name)
			assert.Equal(t, "no-store", reply.header.Get("Cache-Control"), v.Name)
		}
	})
}

func TestHTTPVectorsOverHTTP(t *testing.T) {
	type vector struct {
		Name, Method, Route string
		Headers             map[string]string
		Status              int
	}
	all := vectors.Load[vector](t, "http")
	onEachAdapter(t, wiphost.New(), func(t *testing.T, site servedSite) {
		for _, v := range all {
			reply := site.send(v.Method, "/v1/"+v.Route, strings.NewReader(observeRootBody), v.Headers)
			assert.Equal(t, v.Status, reply.status, v.Name)
			assert.Empty(t, reply.code(), "%s has no WIP envelope", v.Name)
		}
	})
}

func TestHTTPFaultsComeInTheWiresOrder(t *testing.T) {
	wrong := map[string]string{"Content-Type": "text/plain", "Accept": "text/html"}
	onEachAdapter(t, wiphost.New(), func(t *testing.T, site servedSite) {
		assert.Equal(t, http.StatusNotFound, site.send(http.MethodPut, "/v1/observe?", nil, wrong).status)
		for _, method := range []string{"GET", "HEAD", "OPTIONS", "PATCH", "PROPFIND", "TRACE"} {
			reply := site.send(method, "/v1/call_operation", nil, wrong)
			assert.Equal(t, []any{http.StatusMethodNotAllowed, "POST"}, []any{reply.status, reply.header.Get("Allow")}, method)
		}
		assert.Equal(t, http.StatusUnsupportedMediaType, site.post("observe", "{", wrong).status)
		assert.Equal(t, http.StatusNotAcceptable, site.post("observe", "{", map[string]string{"Accept": "text/html"}).status)
		assert.Equal(t, http.StatusOK, site.post("observe", observeRootBody, map[string]string{"If-Match": `"x"`}).status)
	})
}

func TestPathsAreNeitherFoldedNorDecoded(t *testing.T) {
	onEachAdapter(t, stuntHost(nil), func(t *testing.T, site servedSite) {
		for path, want := range map[string]string{"/a": "", "/A": "not_found", "/%61": "not_found", "/a ": "not_found"} {
			assert.Equal(t, want, site.observe(path).code(), path)
		}
	})
}

func TestAWebPageReachesALoopbackSocketOnlyUnderAnAllowedName(t *testing.T) {
	onEachAdapter(t, wiphost.New(wiphost.AllowHosts("App.Example:443")), func(t *testing.T, site servedSite) {
		for _, c := range []struct {
			host, origin string
			want         int
		}{
			{"other.example", "http://other.example", http.StatusForbidden},
			{"localhost.other.example", "null", http.StatusForbidden},
			{"other.example", "", http.StatusOK},
			{"localhost:3000", "http://localhost:3000", http.StatusOK},
			{"[::1]:3000", "http://[::1]:3000", http.StatusOK},
			{"app.example", "https://app.example", http.StatusOK},
		} {
			header := map[string]string{"Host": c.host}
			if c.origin != "" {
				header["Origin"] = c.origin
			}
			assert.Equal(t, c.want, site.post("observe", observeRootBody, header).status, c)
		}
	})
}

func TestHandlerWorksWithItsPrefixStripped(t *testing.T) {
	handler, err := wiphost.New().Handler()
	require.NoError(t, err)
	for _, prefix := range []string{"/api/wip", "/api/wip/"} {
		assert.Equal(t, http.StatusOK, serveAt(t, http.StripPrefix(prefix, handler), "/api/wip").observe("/").status, prefix)
	}
}
