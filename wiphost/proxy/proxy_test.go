package proxy_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

func TestScopesAndEntriesAreTranslatedBothWays(t *testing.T) {
	tests := map[string]struct {
		root  wip.Path // of the library
		build func(t *testing.T, l *library, g *server)
	}{
		"below a plain parent": {"/x/図書 館", func(t *testing.T, l *library, g *server) { g.mount(t, "/x/図書 館", proxy.New(l.URL+"/\n")) }},
		"at the root":          {"/", func(t *testing.T, l *library, g *server) { g.mount(t, "/", proxy.New(l.URL)) }},
		"over a gateway": {"/far/up", func(t *testing.T, l *library, g *server) {
			g.mount(t, "/far", proxy.New(gateway(t, l.server).URL))
		}},
		"in the same process": {"/up", func(t *testing.T, l *library, g *server) {
			host, err := l.As(nil)
			require.NoError(t, err)
			g.mount(t, "/up", proxy.Of(host))
		}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			l, g := newLibrary(t), serve(t)
			tt.build(t, l, g)
			at := tt.root.Child("shelf")

			for range 2 { // the upstream's own answer is left as it was
				seen := observe(t, g.wire, tt.root, 9)
				assert.Equal(t, []string{string(tt.root), string(at), string(at + "/a"), string(at + "/b")}, paths(tt.root, seen))
				assert.Equal(t, []wip.Reference{{Scope: tt.root, Name: "shelf"}}, seen.Children[0].Object.Interfaces)
				assert.Equal(t, []wip.Reference{{Scope: at, Name: "book"}}, seen.Children[0].Children[1].Object.Interfaces)
			}
			read := careful(t, g.wire, at+"/a", "read", "{}")
			assert.Equal(t, wip.Some(observe(t, g.wire, at, 0).Object.Ref.Value), read.ScopeRef)
			assert.JSONEq(t, "1", string(run(t, g.wire, read).Value))

			sent := fmt.Sprintf(`{"entry":%q,"entries":[%q,%q],"text":%[1]q,"data":{"entry":%[1]q,"n":12345678901234567890}}`, at+"/a", tt.root, at)
			assert.Equal(t, sent, string(run(t, g.wire, careful(t, g.wire, at, "echo", sent)).Value))
			assert.Equal(t, []parcel{{
				Entry: "/shelf/a", Entries: []wip.Path{"/", "/shelf"}, Text: string(at + "/a"),
				Data: fmt.Appendf(nil, `{"entry":%q,"n":12345678901234567890}`, at+"/a"),
			}}, l.received(t))
		})
	}
}

func TestWhatTheUpstreamLacksIsAbsent(t *testing.T) {
	g := gateway(t, newLibrary(t).server)
	_, err := g.wire.Observe(t.Context(), "/up/shelf/c", 0)
	assert.Contains(t, fails(t, wip.CodeNotFound, err), "/up/shelf/c")
	for _, ref := range []wip.Reference{{Scope: "/up", Name: "book"}, {Scope: "/", Name: "shelf"}, {Scope: "/up/none", Name: "shelf"}} {
		_, err = g.wire.FetchInterface(t.Context(), ref)
		fails(t, wip.CodeInterfaceNotFound, err)
	}
}

func TestAnEntryFromOutsideTheMountIsInvalid(t *testing.T) {
	l := newLibrary(t)
	g := gateway(t, l.server)
	g.mount(t, "/up/own", &book{})
	for _, entry := range []string{"/", "/shelf/a", "/upper", "/up/own", "/up/own/x"} {
		message := refused(t, wip.CodeInvalidArguments, g.wire, bare("echo", `{"entry":"/up","entries":["/up","`+entry+`"]}`))
		assert.Contains(t, message, "entries[1]")
	}
	assert.NotContains(t, l.requests(), "call_operation")
}

func TestRefsOfTwoUpstreamsNeverCollide(t *testing.T) {
	one, two, g := newLibrary(t), newLibrary(t), serve(t)
	ref := func(s *server, at wip.Path) string { return observe(t, s.wire, at, 0).Object.Ref.Value }
	require.Equal(t, ref(one.server, "/shelf/a"), ref(two.server, "/shelf/a"))

	mount := g.mount(t, "/one", proxy.New(one.URL))
	g.mount(t, "/two", proxy.New(two.URL))
	first := ref(g, "/one/shelf/a")
	assert.NotEmpty(t, first)
	assert.Equal(t, first, ref(g, "/one/shelf/a"))
	assert.NotEqual(t, first, ref(g, "/two/shelf/a"))

	call := careful(t, g.wire, "/one/shelf/a", "read", "{}")
	require.NoError(t, mount.Replace(proxy.New(two.URL)))
	assert.NotEqual(t, first, ref(g, "/one/shelf/a"))
	refused(t, wip.CodeValidatorMismatch, g.wire, call)
}

func TestValidatorsGuardTheUpstreamsObject(t *testing.T) {
	l := newLibrary(t)
	g := gateway(t, l.server)
	direct := careful(t, l.wire, "/shelf/a", "read", "{}")
	direct.Validator = wip.Optional{}

	call := careful(t, g.wire, "/up/shelf/a", "read", "{}")
	after := run(t, g.wire, call).Validator
	assert.Equal(t, observe(t, g.wire, "/up/shelf/a", 0).Object.Validator, after)
	refused(t, wip.CodeValidatorMismatch, g.wire, call)

	// The Object changes after the gateway has checked it.
	local, err := l.As(nil)
	require.NoError(t, err)
	l.on("call_operation", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		_, err := local.CallOperation(r.Context(), direct)
		assert.NoError(t, err)
		next.ServeHTTP(w, r)
	})
	call.Validator = after
	assert.NotContains(t, refused(t, wip.CodeValidatorMismatch, g.wire, call), `"/shelf`, "the upstream's path means nothing here")
	assert.JSONEq(t, "3", string(run(t, local, direct).Value))
}

func TestTheClientWorksThroughAGateway(t *testing.T) {
	c := client.New(gateway(t, newLibrary(t).server).wire)
	object, err := c.Observe(t.Context(), "/up/shelf/b", 0)
	require.NoError(t, err)
	for want := 1; want <= 3; want++ {
		var reads int
		require.NoError(t, object.Call(t.Context(), "read", nil, &reads))
		assert.Equal(t, want, reads)
	}
}

func TestOwnMountsAndInterfacesWinOverTheUpstreams(t *testing.T) {
	l, g := newLibrary(t), serve(t)
	g.mount(t, "/", proxy.New(l.URL), tree.Description("Everything"))
	g.mount(t, "/own", &book{}, g.Register("/", "shelf", (*book)(nil)))

	seen := observe(t, g.wire, "/", 1)
	assert.Equal(t, []string{"/", "/shelf", "/own"}, paths("/", seen))
	assert.Equal(t, "Everything", seen.Object.Description.Value)
	assert.Empty(t, seen.Children[0].Object.Interfaces, "/::shelf is the gateway's own")
	assert.Contains(t, g.log.String(), "left out")
	run(t, g.wire, careful(t, g.wire, "/own", "read", "{}"))

	l.Close()
	assert.Equal(t, []string{"/?", "/own"}, paths("/", observe(t, g.wire, "/", 1)))
}

func TestMistakesAreSetUpErrors(t *testing.T) {
	const endpoint = "http://127.0.0.1:1"
	for want, p := range map[string]*proxy.Proxy{
		"starts with http://":        proxy.New("user:hunter2@localhost:8080/wip"),
		"query":                      proxy.New("http://user:hunter2@localhost/wip?x"),
		"line break":                 proxy.New(endpoint, proxy.Header("Authorization", "hunter2\nx")),
		"no name of a header":        proxy.New(endpoint, proxy.ForwardHeaders("Authorization, Cookie")),
		"HeaderFrom got no function": proxy.New(endpoint, proxy.HeaderFrom(nil)),
		"must be positive":           proxy.New(endpoint, proxy.MaxResponseBytes(0)),
		"no Host":                    proxy.Of(nil),
		"PerCaller got no function":  proxy.PerCaller(nil),
		"make it with proxy.New":     new(proxy.Proxy),
	} {
		host := wiphost.New()
		host.Mount("/up", p)
		err := host.Attach(echo.New().Group("/wip"))
		require.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, `"/up"`)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestCredentialsGoUpstreamOnlyByAnOption(t *testing.T) {
	fromCaller := proxy.HeaderFrom(func(ctx context.Context) http.Header {
		caller, _ := tree.Caller[string](ctx)
		return http.Header{"authorization": {"for " + caller}}
	})
	tests := map[string]struct {
		options []proxy.Option
		caller  string
		want    []string
	}{
		"by default":          {nil, "ann", nil},
		"the proxy's own":     {[]proxy.Option{proxy.Header("Authorization", "own")}, "ann", []string{"own"}},
		"forwarded":           {[]proxy.Option{proxy.Header("Authorization", "own"), proxy.ForwardHeaders("authorization")}, "ann", []string{"ann"}},
		"nothing to forward":  {[]proxy.Option{proxy.ForwardHeaders("Authorization")}, "", nil},
		"made for the caller": {[]proxy.Option{fromCaller}, "ann", []string{"for ann"}},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t)
			host := gateway(t, l.server, tt.options...).as(t, tt.caller)
			observe(t, host, "/", 1)
			run(t, host, bare("echo", `{"entry":"/up"}`))
			require.Len(t, l.requests(), 4)
			for _, header := range l.headers {
				assert.Equal(t, tt.want, header["Authorization"])
			}
		})
	}
}

func TestAHostInTheSameProcessLearnsOfTheCallerOnlyFromPerCaller(t *testing.T) {
	l, g := newLibrary(t), serve(t)
	l.Use(wiphost.Middleware{Visible: func(ctx context.Context, o wiphost.Object) (bool, error) {
		assert.Nil(t, wiphost.Header(ctx))
		caller, _ := tree.Caller[string](ctx)
		return caller == "ann" || o.Path != "/shelf", nil
	}})
	anonymous, err := l.As(nil)
	require.NoError(t, err)
	g.mount(t, "/all", proxy.Of(anonymous))
	g.mount(t, "/mine", proxy.PerCaller(func(ctx context.Context) (wip.Host, error) {
		if caller, _ := tree.Caller[string](ctx); caller != "" {
			return l.As(caller)
		}
		return nil, nil
	}))
	assert.Equal(t, []string{"/", "/all", "/mine", "/mine/shelf"}, paths("/", observe(t, g.as(t, "ann"), "/", 2)))
	assert.Equal(t, []string{"/", "/all", "/mine"}, paths("/", observe(t, g.as(t, "bob"), "/", 2)))
	assert.Equal(t, []string{"/", "/all"}, paths("/", observe(t, g.wire, "/", 2)))
}
