package proxy_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

type interceptor = func(w http.ResponseWriter, r *http.Request, next http.Handler)

func answer(status int, body string) interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request, http.Handler) { panic(http.ErrAbortHandler) }

func stall(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
	_, _ = io.Copy(io.Discard, r.Body) // or the server would not notice that the client has gone
	<-r.Context().Done()
}

func TestALostAnswerIsAnUnknownOutcome(t *testing.T) {
	for name, lose := range map[string]interceptor{
		"the connection breaks":       hangUp,
		"it never comes":              stall,
		"a load balancer answers":     answer(http.StatusBadGateway, "oops"),
		"it is cut short":             answer(http.StatusOK, `{"result":`),
		"it breaks the Descriptor":    answer(http.StatusOK, `{"result":{"entry":"shelf"}}`),
		"it is too large":             answer(http.StatusOK, `{"result":{"entry":"/`+strings.Repeat("a", 9000)+`"}}`),
		"it has another route's code": answer(http.StatusNotFound, `{"error":{"code":"interface_not_found","message":""}}`),
	} {
		t.Run(name, func(t *testing.T) {
			timeout := time.Minute
			if name == "it never comes" {
				timeout = 100 * time.Millisecond
			}
			// On a busy machine the time may be up before the call has arrived.
			var l *library
			var err error
			for ; l == nil || len(l.received(t)) == 0 && timeout < time.Minute; timeout *= 2 {
				l = newLibrary(t)
				g := serve(t, wiphost.Timeout(timeout), wiphost.MapErrors(func(err error) error {
					if errors.Is(err, io.EOF) || errors.Is(err, context.DeadlineExceeded) {
						return wip.NotFound("this mapping is meant for the gateway's own methods")
					}
					return nil
				}))
				g.mount(t, "/up", proxy.New(l.URL, proxy.MaxResponseBytes(8000)))
				l.on("call_operation", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
					next.ServeHTTP(httptest.NewRecorder(), r)
					lose(w, r, next)
				})
				_, err = g.wire.CallOperation(t.Context(), bare("echo", `{"entry":"/up"}`))
			}
			assert.NotContains(t, fails(t, wip.CodeOperationOutcomeUnknown, err), "127.0.0.1")
			assert.Len(t, l.received(t), 1, "it is never sent again")
		})
	}
}

func TestTheUpstreamsOwnVerdictsAreRelayed(t *testing.T) {
	g := gateway(t, newLibrary(t).server)
	assert.Equal(t, `the Host at "/up" says: not today`, refused(t, wip.CodePermissionDenied, g.wire, bare("refuse", `{"message":"not today"}`)))
	refused(t, wip.CodeOperationOutcomeUnknown, g.wire, bare("crash", "{}"))

	l := newLibrary(t)
	l.on("call_operation", answer(http.StatusNotFound, `{"error":{"code":"not_found","message":"no such ISBN"}}`))
	assert.Equal(t, `the Host at "/up" says: no such ISBN`, refused(t, wip.CodeNotFound, gateway(t, l.server).wire, bare("crash", "{}")))
}

func TestACallThatWasNeverSentIsInternal(t *testing.T) {
	l := newLibrary(t)
	g := gateway(t, l.server)
	l.on("fetch_interface", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		assert.NoError(t, l.Listener.Close())
		w.Header().Set("Connection", "close")
		next.ServeHTTP(w, r)
	})
	assert.Equal(t, `the Host at "/up" is unavailable`, refused(t, wip.CodeInternal, g.wire, bare("echo", `{"entry":"/up"}`)))
	assert.Contains(t, g.log.String(), "call_operation was not sent")
}

func TestABrokenUpstreamLeavesTheRestUsable(t *testing.T) {
	for name, breakIt := range map[string]func(*server){
		"down":         func(s *server) { s.Close() },
		"hanging up":   func(s *server) { s.on("", hangUp) },
		"unauthorized": func(s *server) { s.on("", answer(http.StatusUnauthorized, "who?")) },
		"failing": func(s *server) {
			s.on("", answer(http.StatusInternalServerError, `{"error":{"code":"internal","message":"db1"}}`))
		},
		"not a Host":    func(s *server) { s.on("", answer(http.StatusOK, `[]`)) },
		"wrongly named": func(s *server) { s.on("", answer(http.StatusOK, `{"object":{"name":"x","interfaces":[]}}`)) },
	} {
		t.Run(name, func(t *testing.T) {
			broken := newLibrary(t)
			g := gateway(t, broken.server)
			g.mount(t, "/well", proxy.New(newLibrary(t).URL))
			breakIt(broken.server)

			assert.Equal(t, []string{"/", "/up?", "/well", "/well/shelf"}, paths("/", observe(t, g.wire, "/", 2)))
			run(t, g.wire, careful(t, g.wire, "/well/shelf/a", "read", "{}"))

			_, observing := g.wire.Observe(t.Context(), "/up", 0)
			_, fetching := g.wire.FetchInterface(t.Context(), wip.Reference{Scope: "/up", Name: "shelf"})
			_, calling := g.wire.CallOperation(t.Context(), bare("echo", `{"entry":"/up"}`))
			for _, err := range []error{observing, fetching, calling} {
				assert.Regexp(t, `^the Host at "/up" [a-z ]+$`, fails(t, wip.CodeInternal, err))
			}
		})
	}
}

func TestAnObservationPastALimitIsNotCutShort(t *testing.T) {
	l, g := newLibrary(t), serve(t, wiphost.MaxObjects(4))
	g.mount(t, "/up", proxy.New(l.URL))
	small := gateway(t, l.server, proxy.MaxResponseBytes(200))
	for _, s := range []*server{g, small} {
		_, err := s.wire.Observe(t.Context(), "/", 3)
		fails(t, wip.CodeResourceLimitExceeded, err)
	}
}

func TestAnOverloadedUpstreamLeavesItsParentListed(t *testing.T) {
	l := newLibrary(t)
	l.on("", answer(http.StatusUnprocessableEntity, `{"error":{"code":"resource_limit_exceeded","message":"too slow"}}`))
	assert.Equal(t, []string{"/", "/up?"}, paths("/", observe(t, gateway(t, l.server).wire, "/", 1)))
}

func TestAListingAsksItsUpstreamsAtOnce(t *testing.T) {
	const upstreams = 3
	var arrived sync.WaitGroup
	arrived.Add(upstreams)
	g := serve(t)
	for i := range upstreams {
		l := newLibrary(t)
		l.on("observe", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
			arrived.Done()
			arrived.Wait()
			next.ServeHTTP(w, r)
		})
		g.mount(t, fmt.Sprintf("/%d/up", i), proxy.New(l.URL))
	}
	assert.Equal(t, []string{"/", "/0", "/0/up", "/1", "/1/up", "/2", "/2/up"}, paths("/", observe(t, g.wire, "/", 2)))
}

// An inMemory carries HTTP without a socket, so that synctest's clock can run.
// As over a network, the handler learns that its client has gone, and no deadline.
type inMemory struct{ http.Handler }

func (m inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer context.AfterFunc(r.Context(), cancel)()
	defer cancel()
	w := httptest.NewRecorder()
	m.ServeHTTP(w, r.WithContext(ctx))
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func overMemory(handler http.Handler) *proxy.Proxy {
	return proxy.New("http://127.0.0.1", proxy.HTTPClient(&http.Client{Transport: inMemory{handler}}))
}

func hostOf(t *testing.T, mounts map[string]any, options ...wiphost.Option) (wip.Host, http.Handler) {
	t.Helper()
	host := wiphost.New(append(options, wiphost.Logger(slog.New(slog.DiscardHandler)))...)
	for _, at := range slices.Sorted(maps.Keys(mounts)) {
		host.Mount(at, mounts[at])
	}
	handler, err := host.Handler()
	require.NoError(t, err)
	wire, err := client.HTTP("http://127.0.0.1", client.HTTPClient(&http.Client{Transport: inMemory{handler}}))
	require.NoError(t, err)
	return wire, handler
}

func TestASlowUpstreamBehindTwoGatewaysHidesOnlyItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { stall(w, r, nil) })
		_, well := hostOf(t, nil)
		_, inner := hostOf(t, map[string]any{"/up": overMemory(slow), "/well": overMemory(well)})
		outer, _ := hostOf(t, map[string]any{"/in": overMemory(inner)}, wiphost.Timeout(4*time.Second))
		assert.Equal(t, []string{"/", "/in", "/in/up?", "/in/well"}, paths("/", observe(t, outer, "/", 2)))
	})
}

// A stuck Host answers no observation until it is released, whatever its context says.
type stuck struct {
	wip.Host
	release chan struct{}
}

func (s stuck) Observe(context.Context, wip.Path, uint32) (wip.Observation, error) {
	<-s.release
	return wip.Observation{}, context.Canceled
}

// A sluggish value keeps its Host busy for as long as a request may last.
type sluggish struct{}

func (*sluggish) WIPDescription(ctx context.Context) (string, error) {
	<-ctx.Done()
	return "", ctx.Err()
}

func TestSlowHostsInTheSameProcess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		quiet := wiphost.Logger(slog.New(slog.DiscardHandler))
		slow, g, release := wiphost.New(quiet), wiphost.New(quiet), make(chan struct{})
		defer close(release)
		slow.Mount("/", &sluggish{})
		upstream, err := slow.As(nil)
		require.NoError(t, err)
		g.Mount("/slow", proxy.Of(upstream))
		g.Mount("/stuck", proxy.Of(stuck{release: release}))
		host, err := g.As(nil)
		require.NoError(t, err)

		assert.Equal(t, []string{"/", "/slow?", "/stuck?"}, paths("/", observe(t, host, "/", 1)))
		_, err = host.Observe(t.Context(), "/slow", 0)
		assert.Contains(t, fails(t, wip.CodeResourceLimitExceeded, err), "time limit")
	})
}

func TestALoopOfProxiesEnds(t *testing.T) {
	const all = 1<<32 - 1
	t.Run("two mounts that point back", func(t *testing.T) {
		a, b := serve(t), serve(t)
		for _, at := range []string{"/x", "/y"} {
			a.mount(t, at, proxy.New(b.URL))
			b.mount(t, at, proxy.New(a.URL))
		}
		assert.Contains(t, paths("/", observe(t, a.wire, "/", all)), "/x/y/x?")
		assert.Len(t, append(a.requests(), b.requests()...), 1+2+4)
		_, err := a.wire.Observe(t.Context(), "/x/y/x", 0)
		fails(t, wip.CodeInternal, err)
		assert.Contains(t, b.log.String(), "loop of proxies")
	})
	t.Run("its own root", func(t *testing.T) {
		a := serve(t)
		a.mount(t, "/", proxy.New(a.URL))
		refused(t, wip.CodeInternal, a.wire, bare("echo", "{}"))
		assert.Len(t, a.requests(), 2)
	})
	t.Run("in the same process", func(t *testing.T) {
		a := serve(t)
		self, err := a.As(nil)
		require.NoError(t, err)
		a.mount(t, "/x", proxy.Of(self))
		a.mount(t, "/y", proxy.Of(self))
		assert.Equal(t, []string{"/", "/x", "/x/x?", "/x/y?", "/y", "/y/x?", "/y/y?"}, paths("/", observe(t, a.wire, "/", all)))
	})
	t.Run("a long chain", func(t *testing.T) {
		g := newLibrary(t).server
		for range 8 {
			g = gateway(t, g)
		}
		observe(t, g.wire, wip.Path(strings.Repeat("/up", 8)+"/shelf"), 0)
		_, err := gateway(t, g).wire.Observe(t.Context(), wip.Path(strings.Repeat("/up", 9)+"/shelf"), 0)
		fails(t, wip.CodeInternal, err)
	})
}

func TestMessagesKeepTheUpstreamsAddressAndCredentials(t *testing.T) {
	l, g := newLibrary(t), serve(t)
	address := l.Listener.Addr().String()
	g.mount(t, "/up", proxy.New("http://svc:hunter2@"+address, proxy.Header("X-Key", "Key k-12345"), proxy.ForwardHeaders("Authorization")))
	echoed := fmt.Sprintf(`{"message":"%s or %s refuses hunter2, c3ZjOmh1bnRlcjI=, k-12345 and t-6789"}`, l.URL, address)
	assert.Equal(t, `the Host at "/up" says: [redacted] or [redacted] refuses [redacted], [redacted], [redacted] and [redacted]`,
		refused(t, wip.CodePermissionDenied, g.as(t, "Bearer t-6789"), bare("refuse", echoed)))
	assert.Equal(t, `the Host at "/up" says: password[redacted]`,
		refused(t, wip.CodePermissionDenied, g.wire, bare("refuse", `{"message":"passwordhunter2"}`)))

	l.on("", answer(http.StatusUnauthorized, "k-12345 has expired"))
	assert.Contains(t, refused(t, wip.CodeInternal, g.wire, bare("crash", "{}")), "wants other credentials")
	assert.Contains(t, g.log.String(), "[redacted] has expired")

	long := "Bearer " + strings.Repeat("eyJhbGci", 30)
	l.on("", answer(http.StatusBadGateway, "denied for "+long))
	refused(t, wip.CodeInternal, g.as(t, long), bare("crash", "{}"))
	assert.Contains(t, g.log.String(), "denied for ")
	assert.NotContains(t, g.log.String(), "eyJ", "though the message was cut inside it")
}
