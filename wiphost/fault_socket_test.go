package wiphost_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wiphost"
)

// A rawPeer is a client that writes HTTP by hand, on a server of its own.
type rawPeer struct {
	*net.TCPConn
	t       *testing.T
	site    servedSite
	dropped chan struct{} // closed when the server has let go of the connection
}

func dialRaw(t *testing.T, host *wiphost.Host, configure ...func(*http.Server)) *rawPeer {
	e := echo.New()
	require.NoError(t, host.Attach(e.Group("")))
	server, dropped := httptest.NewUnstartedServer(e), make(chan struct{})
	conn, err := net.DialTCP("tcp", nil, server.Listener.Addr().(*net.TCPAddr))
	require.NoError(t, err)
	server.Config.ConnState = func(c net.Conn, state http.ConnState) {
		if state == http.StateClosed && c.RemoteAddr().String() == conn.LocalAddr().String() {
			close(dropped)
		}
	}
	for _, change := range configure {
		change(server.Config)
	}
	server.Start()
	t.Cleanup(server.Close)
	t.Cleanup(func() { conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(time.Minute)))
	return &rawPeer{conn, t, servedSite{t, server.URL}, dropped}
}

// begin sends a call's head, with framing as its last header, and then sent.
func (p *rawPeer) begin(framing, sent string) {
	_, err := fmt.Fprintf(p, "POST /v1/call_operation HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n%s\r\n\r\n%s", framing, sent)
	require.NoError(p.t, err)
}

func (p *rawPeer) perform(operation string) {
	p.begin(fmt.Sprint("Content-Length: ", len(stuntBody(operation))), stuntBody(operation))
}

func (p *rawPeer) reply() servedReply {
	response, err := http.ReadResponse(bufio.NewReader(p), nil)
	require.NoError(p.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(p.t, err)
	return servedReply{response.StatusCode, response.Header, string(body)}
}

// isDropped waits until the connection's goroutine is done, and checks that the
// Host's lock is free.
func (p *rawPeer) isDropped(host *wiphost.Host) {
	ctx, cancel := context.WithTimeout(p.t.Context(), time.Minute)
	defer cancel()
	select {
	case <-p.dropped:
	case <-ctx.Done():
		require.Fail(p.t, "the server holds on to the connection")
	}
	assert.NoError(p.t, host.Update(ctx, func(context.Context) error { return nil }))
	assert.Equal(p.t, http.StatusOK, p.site.observe("/a").status)
}

func TestABodyThatNeverComesWholeIsAnsweredAndItsConnectionDropped(t *testing.T) {
	const brief = 300 * time.Millisecond
	stall := func(p *rawPeer) { p.begin("Content-Length: 900", `{"argu`) }
	for name, c := range map[string]struct {
		option     wiphost.Option
		server     func(*http.Server)
		send       func(*rawPeer)
		code, text string
	}{
		"stalled": {option: wiphost.Timeout(brief), send: stall, code: answersLimit, text: "time limit of 300ms"},
		"stalled in a chunk": {option: wiphost.Timeout(brief), code: answersLimit, text: "time limit of 300ms",
			send: func(p *rawPeer) { p.begin("Transfer-Encoding: chunked", "ff\r\n{") }},
		"dripping": {option: wiphost.Timeout(brief), code: answersLimit, text: "time limit of 300ms", send: func(p *rawPeer) {
			p.begin("Content-Length: 90000", "")
			go func() {
				for err := error(nil); err == nil; time.Sleep(brief / 3 * 2) {
					_, err = io.WriteString(p, " ")
				}
			}()
		}},
		"stalled past the server's ReadTimeout": {server: func(s *http.Server) { s.ReadTimeout = brief }, send: stall,
			code: answersLimit, text: "time that the service allows"},
		"stalled past the service's deadline": {send: stall, code: answersLimit, text: "time limit", server: func(s *http.Server) {
			next := s.Handler
			s.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				ctx, cancel := context.WithTimeout(r.Context(), brief)
				defer cancel()
				next.ServeHTTP(w, r.WithContext(ctx))
			})
		}},
		"too large and then stalled": {option: wiphost.MaxBody(100), send: stall, code: answersLimit, text: "limit of 100 bytes"},
		"cut short": {code: "invalid_request", text: "could not be read to its end",
			send: func(p *rawPeer) { stall(p); require.NoError(p.t, p.CloseWrite()) }},
		"badly chunked": {code: "invalid_request", text: "could not be read to its end",
			send: func(p *rawPeer) { p.begin("Transfer-Encoding: chunked", "zz\r\n") }},
	} {
		t.Run(name, func(t *testing.T) {
			if c.option == nil {
				c.option = wiphost.Timeout(time.Hour)
			}
			if c.server == nil {
				c.server = func(*http.Server) {}
			}
			t.Parallel()
			host := stuntHost(func(context.Context) (any, error) { t.Error("the method ran"); return 1, nil }, c.option)
			peer := dialRaw(t, host, c.server)
			c.send(peer)
			reply := peer.reply()
			assert.Equal(t, c.code, reply.code())
			assert.Contains(t, reply.body, c.text)
			peer.isDropped(host)
		})
	}
}

func TestAClientThatNeverReadsIsDropped(t *testing.T) {
	t.Parallel()
	const moreThanSocketsHold = 16 << 20
	host := stuntHost(stuntReturning(strings.Repeat("x", moreThanSocketsHold), nil), wiphost.Timeout(500*time.Millisecond))
	peer := dialRaw(t, host)
	peer.perform("write")
	peer.isDropped(host)
}

func TestAClientThatDisconnectsEndsItsMethodsContext(t *testing.T) {
	running, ended := make(chan struct{}), make(chan error, 1)
	host := stuntHost(func(ctx context.Context) (any, error) {
		close(running)
		<-ctx.Done()
		ended <- ctx.Err()
		return nil, ctx.Err()
	})
	peer := dialRaw(t, host)
	peer.perform("write")
	<-running
	require.NoError(t, peer.Close())
	assert.ErrorIs(t, <-ended, context.Canceled)
	peer.isDropped(host)
}

func TestACallWhoseClientLeftWhileItWaitedNeverRuns(t *testing.T) {
	host := stuntHost(func(context.Context) (any, error) { t.Error("the method ran"); return 1, nil })
	peer := dialRaw(t, host)
	require.NoError(t, host.Update(t.Context(), func(context.Context) error {
		peer.perform("write")
		defer func() { <-peer.dropped }()
		return peer.Close()
	}))
	peer.isDropped(host)
}

func TestAMethodThatEndsItsGoroutineIsAnsweredOverASocket(t *testing.T) {
	onEachAdapter(t, stuntHost(func(context.Context) (any, error) { runtime.Goexit(); return 1, nil }), func(t *testing.T, site servedSite) {
		assert.Equal(t, answersInternal, site.perform("read", nil).code())
		assert.Equal(t, answersUnknown, site.perform("write", nil).code())
		assert.Equal(t, http.StatusOK, site.observe("/a").status)
	})
}

type panickingBody struct{}

func (panickingBody) Read([]byte) (int, error) { panic("a wrapper of the service's") }

func TestABodyWhoseReaderPanicsIsAnswered(t *testing.T) {
	m := newMinedHost(t)
	assert.Equal(t, answersInternal, postDirectly(m, "observe", panickingBody{}).code())
	assert.Contains(t, m.log.String(), "a wrapper of the service's")
}

func TestOnlyABrowsersConnectionIsClosedAfterEachAnswer(t *testing.T) {
	for origin, closed := range map[string]bool{"": false, "Origin: http://localhost\r\n": true} {
		peer := dialRaw(t, stuntHost(stuntReturning(1, nil)))
		peer.begin(fmt.Sprint(origin, "Content-Length: ", len(stuntBody("read"))), stuntBody("read"))
		response, err := http.ReadResponse(bufio.NewReader(peer), nil)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		assert.Equal(t, http.StatusOK, response.StatusCode)
		assert.Equal(t, closed, response.Close)
	}
}
