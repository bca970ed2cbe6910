package wiphost_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	echomw "github.com/labstack/echo/v4/middleware"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

func whoAmI(ctx context.Context) (any, error) {
	name, _ := tree.Caller[string](ctx)
	return name, nil
}

func TestAGroupMayHaveAnyPrefixAndItsTenantReachesTheCaller(t *testing.T) {
	e, host := echo.New(), stuntHost(whoAmI, wiphost.Caller(func(c echo.Context) string { return c.Param("tenant") }))
	require.NoError(t, host.Attach(e.Group("/api").Group("/v2/wip")))
	require.NoError(t, host.Attach(e.Group("/t/:tenant/wip")))
	require.NoError(t, host.Attach(e.Group("")))
	for prefix, want := range map[string]string{"/api/v2/wip": "", "": "", "/t/acme/wip": "acme", "/t/zen/wip": "zen"} {
		assert.Contains(t, serveAt(t, e, prefix).perform("read", nil).body, `"result":"`+want+`"`, prefix)
	}
}

func TestTwoHostsOnOneEchoShareNothing(t *testing.T) {
	e, second := echo.New(), stuntHost(stuntReturning("second", nil))
	// With a shared lock, the first Host's read could not write to the second.
	first := stuntHost(func(ctx context.Context) (any, error) {
		return "first", second.Update(ctx, func(context.Context) error { return nil })
	})
	first.Mount("/only", &struct{}{})
	first.Use(middleware.ReadOnly(func(context.Context) bool { return true }))
	require.NoError(t, first.Attach(e.Group("/one")))
	require.NoError(t, second.Attach(e.Group("/two")))
	one, two := serveAt(t, e, "/one"), serveAt(t, e, "/two")

	assert.Contains(t, one.perform("read", nil).body, `"first"`)
	assert.Equal(t, "permission_denied", one.perform("write", nil).code())
	assert.Contains(t, two.perform("write", nil).body, `"second"`)
	assert.Equal(t, "not_found", two.observe("/only").code())
	assert.NotEqual(t, one.observe("/a").body, two.observe("/a").body)
}

func TestTheServicesOwnRoutesAndHandlersAreUnchanged(t *testing.T) {
	for name, catchAll := range map[string]func(e *echo.Echo){
		"a catch-all route": func(e *echo.Echo) { e.Any("/*", func(c echo.Context) error { return c.String(200, "app") }) },
		"a 404 page":        func(e *echo.Echo) { e.RouteNotFound("/*", func(c echo.Context) error { return c.String(404, "lost") }) },
		"an error handler":  func(*echo.Echo) {},
	} {
		t.Run(name, func(t *testing.T) {
			service := func(host *wiphost.Host) servedSite {
				e := echo.New()
				e.HTTPErrorHandler = func(err error, c echo.Context) { _ = c.String(http.StatusTeapot, err.Error()) }
				e.GET("/fail", func(echo.Context) error { return assert.AnError })
				catchAll(e)
				if group, binder := e.Group("/wip"), e.Binder; host != nil {
					require.NoError(t, host.Attach(group))
					assert.Same(t, binder, e.Binder)
					assert.Nil(t, e.Validator)
				}
				return serveAt(t, e, "")
			}
			with, without := service(stuntHost(func(context.Context) (any, error) { panic("boom") })), service(nil)
			for _, path := range []string{"/", "/fail", "/nowhere", "/wip", "/wip/v1/", "/wip/v1/other", "/wip/v1/observe/x", "/wip/v1/observer"} {
				for _, method := range []string{http.MethodGet, http.MethodPost} {
					got, want := with.send(method, path, nil, nil), without.send(method, path, nil, nil)
					assert.Equal(t, []any{want.status, want.body}, []any{got.status, got.body}, "%s %s", method, path)
				}
			}
			with.url += "/wip"
			assert.Equal(t, "not_found", with.observe("/absent").code())
			assert.Equal(t, "internal", with.perform("read", nil).code(), "the service has no Recover")
			assert.Equal(t, http.StatusMethodNotAllowed, with.send(http.MethodGet, "/v1/observe", nil, nil).status)
		})
	}
}

func TestAuthorizationAndMethodsSeeTheCallerThatTheGroupsMiddlewareSet(t *testing.T) {
	host := stuntHost(whoAmI, wiphost.Caller(func(c echo.Context) string { return c.Get("user").(string) }))
	host.Use(middleware.ReadOnly(middleware.Unless(func(name string) bool { return name == "ada" })))
	site := serveOnEcho(t, host, echomw.KeyAuth(func(token string, c echo.Context) (bool, error) {
		if name, ok := map[string]string{"t1": "ada", "t2": "bob"}[token]; ok {
			c.Set("user", name)
		}
		return token != "forged", nil
	}))
	bearer := func(token string) map[string]string { return map[string]string{"Authorization": "Bearer " + token} }

	assert.Contains(t, site.perform("write", bearer("t1")).body, `"result":"ada"`)
	assert.Contains(t, site.perform("read", bearer("t2")).body, `"result":"bob"`)
	assert.Equal(t, "permission_denied", site.perform("write", bearer("t2")).code())
	assert.Equal(t, http.StatusUnauthorized, site.perform("read", bearer("forged")).status)
	assert.Equal(t, "internal", site.perform("write", bearer("nobody")).code(), "a Caller function that panics lets nobody in")
}

func TestABrowsersPreflightSucceedsBehindEchosCORS(t *testing.T) {
	const origin = "https://app.example"
	cors := echomw.CORSWithConfig(echomw.CORSConfig{AllowOrigins: []string{origin}})
	global := echo.New()
	global.Use(cors)
	require.NoError(t, wiphost.New().Attach(global.Group("/wip")))
	for _, site := range []servedSite{serveOnEcho(t, wiphost.New(), cors), serveAt(t, global, "/wip")} {
		preflight := site.send(http.MethodOptions, "/v1/observe", nil, map[string]string{
			"Origin": origin, "Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "content-type",
		})
		assert.Equal(t, http.StatusNoContent, preflight.status)
		assert.Contains(t, preflight.header.Get("Access-Control-Allow-Methods"), "POST")
		reply := site.post("observe", observeRootBody, map[string]string{"Origin": origin})
		assert.Equal(t, []any{http.StatusOK, origin}, []any{reply.status, reply.header.Get("Access-Control-Allow-Origin")})
	}
}

func TestCallsWorkBehindEchosCommonMiddleware(t *testing.T) {
	for _, size := range []int{1, 100_000} {
		var log logtest.Log
		text := strings.Repeat("x", size)
		site := serveOnEcho(t, stuntHost(stuntReturning(text, nil)),
			echomw.RequestLoggerWithConfig(echomw.RequestLoggerConfig{LogStatus: true, LogValuesFunc: func(_ echo.Context, v echomw.RequestLoggerValues) error {
				_, err := fmt.Fprintln(&log, v.Status)
				return err
			}}),
			echomw.RequestID(), echomw.Gzip(), echomw.Decompress(), echomw.BodyLimit("1K"), echomw.ContextTimeout(time.Minute))

		reply := site.perform("write", map[string]string{"Accept-Encoding": "gzip"})
		assert.NotEmpty(t, reply.header.Get("X-Request-Id"))
		unpacked, err := gzip.NewReader(strings.NewReader(reply.body))
		require.NoError(t, err)
		body, err := io.ReadAll(unpacked)
		require.NoError(t, err)
		assert.Contains(t, string(body), `"result":"`+text+`"`)
		assert.Equal(t, "not_found", site.observe("/absent").code())
		assert.Contains(t, log.String(), "404\n")
	}
}

func TestACompressedRequestIs415EvenBehindDecompress(t *testing.T) {
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := io.WriteString(packer, observeRootBody)
	require.NoError(t, err)
	require.NoError(t, packer.Close())
	for _, site := range []servedSite{serveOnEcho(t, wiphost.New()), serveOnEcho(t, wiphost.New(), echomw.Decompress())} {
		assert.Equal(t, http.StatusUnsupportedMediaType, site.post("observe", packed.String(), map[string]string{"Content-Encoding": "gzip"}).status)
	}
}

func TestABodyOverTheServicesLimitIsRefusedAsALimit(t *testing.T) {
	large := `{"path":"/` + strings.Repeat("a", 20_000) + `","depth":0}`
	behindEcho := serveOnEcho(t, wiphost.New(), echomw.BodyLimit("1K"))
	assert.Equal(t, http.StatusRequestEntityTooLarge, behindEcho.post("observe", large, nil).status)

	handler, err := wiphost.New().Handler()
	require.NoError(t, err)
	for _, site := range []servedSite{behindEcho, serveAt(t, http.MaxBytesHandler(handler, 1000), ""), serveOnEcho(t, wiphost.New(wiphost.MaxBody(1000)))} {
		chunked := io.MultiReader(strings.NewReader(large))
		assert.Equal(t, "resource_limit_exceeded", site.send(http.MethodPost, "/v1/observe", chunked, nil).code())
	}
}

func TestTheServicesShorterTimeoutEndsAMethodsContext(t *testing.T) {
	host := stuntHost(func(ctx context.Context) (any, error) { <-ctx.Done(); return nil, ctx.Err() })
	site := serveOnEcho(t, host, echomw.ContextTimeout(20*time.Millisecond))
	assert.Equal(t, "resource_limit_exceeded", site.perform("read", nil).code())
}

func TestACallUnderWayAtShutdownFinishesAndIsAnswered(t *testing.T) {
	e, closing, closed := echo.New(), make(chan struct{}), make(chan error)
	server := &http.Server{Handler: e, ReadHeaderTimeout: time.Minute}
	server.RegisterOnShutdown(func() { close(closing) })
	require.NoError(t, stuntHost(func(ctx context.Context) (any, error) {
		go func() { closed <- server.Shutdown(t.Context()) }()
		<-closing
		return "finished", ctx.Err()
	}).Attach(e.Group("/wip")))
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	go func() { assert.ErrorIs(t, server.Serve(listener), http.ErrServerClosed) }()

	assert.Contains(t, servedSite{t, "http://" + listener.Addr().String() + "/wip"}.perform("write", nil).body, `"result":"finished"`)
	assert.NoError(t, <-closed)
}

// A pausingPeer is a request's body and a response's writer that run a check
// each time the Host waits for them.
type pausingPeer struct {
	*httptest.ResponseRecorder
	body  io.Reader
	check func()
}

func (p pausingPeer) Read(b []byte) (int, error)  { p.check(); return p.body.Read(b) }
func (p pausingPeer) Write(b []byte) (int, error) { p.check(); return p.ResponseRecorder.Write(b) }

func TestNoLockIsHeldWhileTheRequestIsReadOrTheResponseWritten(t *testing.T) {
	host := stuntHost(stuntReturning(1, nil))
	handler, err := host.Handler()
	require.NoError(t, err)
	ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
	defer cancel()
	peer := pausingPeer{httptest.NewRecorder(), strings.NewReader(stuntBody("write")), func() {
		assert.NoError(t, host.Update(ctx, func(context.Context) error { return nil }))
	}}
	request := httptest.NewRequestWithContext(ctx, http.MethodPost, "/v1/call_operation", peer)
	request.Header.Set("Content-Type", "application/json")
	handler.ServeHTTP(peer, request)
	assert.Contains(t, peer.Body.String(), `"result":1`)
}
