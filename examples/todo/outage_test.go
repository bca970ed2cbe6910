package main

import (
	"bytes"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/examples/internal/pgtest"
	"github.com/wipgo/wipgo/wip"
)

// captureLog diverts the default logger, and returns a function that reads it.
func captureLog(t *testing.T) func() string {
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	require.NoError(t, err)
	read := func() string {
		text, err := os.ReadFile(file.Name())
		require.NoError(t, err)
		return string(text)
	}
	log.SetOutput(file)
	t.Cleanup(func() {
		log.SetOutput(os.Stderr)
		file.Close()
		if t.Failed() {
			t.Log(read())
		}
	})
	return read
}

// A cut breaks every connection when some text passes the relay.
type cut struct {
	at        string
	delivered bool // the text still reaches the other side
}

// A relay stands between the service and PostgreSQL.
type relay struct {
	source string
	next   atomic.Pointer[cut]
	// frozen is locked while nothing passes, as if the service had been suspended.
	frozen sync.RWMutex

	mu    sync.Mutex
	down  bool
	conns []net.Conn
}

func newRelay(t *testing.T, source string) *relay {
	u, err := url.Parse(source)
	require.NoError(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	server, query := u.Host, u.Query()
	query.Set("sslmode", "disable") // the relay reads along
	u.Host, u.RawQuery = listener.Addr().String(), query.Encode()
	r := &relay{source: u.String()}
	t.Cleanup(func() {
		listener.Close()
		r.fail()
	})
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go r.connect(near, server)
		}
	}()
	return r
}

func (r *relay) connect(near net.Conn, server string) {
	defer near.Close()
	r.mu.Lock()
	r.conns = append(r.conns, near)
	down := r.down
	r.mu.Unlock()
	if down {
		return
	}
	far, err := net.Dial("tcp", server)
	if err != nil {
		return
	}
	defer far.Close()
	go r.copy(near, far)
	r.copy(far, near)
}

func (r *relay) copy(to, from net.Conn) {
	defer to.Close()
	for buffer := make([]byte, 1<<16); ; {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		if c := r.next.Load(); c != nil && bytes.Contains(buffer[:n], []byte(c.at)) {
			r.fail()
			if !c.delivered {
				return
			}
		}
		r.frozen.RLock()
		_, err = to.Write(buffer[:n])
		r.frozen.RUnlock()
		if err != nil {
			return
		}
	}
}

func (r *relay) fail() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.next.Store(nil)
	r.down = true
	for _, conn := range r.conns {
		conn.Close()
	}
}

func (r *relay) restore() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = false
}

func statusOf(t *testing.T, method, url, authorization string) (int, http.Header) {
	request, err := http.NewRequest(method, url, strings.NewReader(`{"path":"/todos","depth":0}`))
	require.NoError(t, err)
	request.Header.Set("Content-Type", "application/json")
	if authorization != "" {
		request.Header.Set("Authorization", authorization)
	}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	require.NoError(t, err)
	return response.StatusCode, response.Header
}

func health(t *testing.T, r *replica) int {
	status, _ := statusOf(t, http.MethodGet, r.url+"/healthz", "")
	return status
}

func TestAnOutageIsAnsweredTruthfullyAndThenForgotten(t *testing.T) {
	for _, tc := range []struct {
		name string
		cut  *cut
		want wip.Code
		rows int
	}{
		{"before the call", nil, wip.CodeInternal, 0},
		{"as the transaction begins", &cut{at: "begin"}, wip.CodeInternal, 0},
		{"before the insert", &cut{at: "Buy milk"}, wip.CodeInternal, 0},
		{"after the insert", &cut{at: "INSERT 0 1"}, wip.CodeInternal, 0},
		{"before the commit arrives", &cut{at: "commit\x00"}, wip.CodeOperationOutcomeUnknown, 0},
		{"during the commit", &cut{at: "commit\x00", delivered: true}, wip.CodeOperationOutcomeUnknown, 1},
		{"after the commit, before its answer", &cut{at: "COMMIT\x00"}, wip.CodeOperationOutcomeUnknown, 1},
	} {
		t.Run(tc.name, func(t *testing.T) {
			source, log := pgtest.Empty(t), captureLog(t)
			relay := newRelay(t, source)
			r := start(t, relay.source)
			if relay.next.Store(tc.cut); tc.cut == nil {
				relay.fail()
			}

			result, err := r.editor.send(todos, wip.Optional{}, "add", args{"title": "Buy milk"})
			require.Equal(t, tc.want, codeOf(result, err))
			assert.Regexp(t, `^[A-Za-z_ :,;]+ under [0-9a-f-]{36}$`, err.Error(), "the caller gets only the id in the log")
			assert.Equal(t, wip.CodeInternal, codeOf(r.viewer.Observe(t.Context(), todos, 1)))
			assert.Equal(t, http.StatusServiceUnavailable, health(t, r))

			relay.restore()
			r.editor.add("next")
			assert.Len(t, r.editor.query(args{"text": "milk"}).Items, tc.rows)
			assert.Equal(t, http.StatusOK, health(t, r))

			u, _ := url.Parse(source)
			if password, ok := u.User.Password(); ok {
				assert.NotContains(t, log(), password)
			}
			assert.Zero(t, r.db.Stats().InUse)
			admin := direct(t, os.Getenv("WIPGO_TEST_POSTGRES"))
			assert.EventuallyWithT(t, func(c *assert.CollectT) {
				assert.Zero(c, count(t, admin, `pg_stat_activity WHERE state <> 'idle' AND application_name = '`+u.Query().Get("application_name")+`'`))
			}, 10*time.Second, 10*time.Millisecond, "no transaction stays open")
		})
	}
}

func TestAnOutageBetweenCallsGoesUnnoticed(t *testing.T) {
	relay := newRelay(t, pgtest.Empty(t))
	c := start(t, relay.source).editor
	add := func(int) wip.Code { return codeOf(c.send(todos, wip.Optional{}, "add", args{"title": "a"})) }
	require.Equal(t, map[wip.Code]int{success: 8}, tally(together(8, add))) // several connections are now in the pool
	relay.fail()
	relay.restore()
	require.Equal(t, map[wip.Code]int{success: 8}, tally(together(8, add)))
	assert.Len(t, c.query(nil).Items, 16)
}

func TestACommitThatTheDatabaseRefusesHasAKnownOutcome(t *testing.T) {
	eachDatabase(t, func(t *testing.T, source string) {
		c, db := start(t, source).editor, direct(t, source)
		captureLog(t)
		path := c.add("a")
		execute(t, db, `CREATE TABLE notes (todo bigint REFERENCES todos DEFERRABLE INITIALLY DEFERRED); INSERT INTO notes SELECT seq FROM todos`)
		assert.Equal(t, wip.CodeInternal, codeOf(c.try(path, "delete", nil)))
		assert.Equal(t, []wip.Path{path, c.add("b")}, c.query(nil).Items)
	})
}
