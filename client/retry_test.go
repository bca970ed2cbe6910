package client_test

import (
	"context"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A balancer gives each request to the replica that pick chooses.
type balancer struct {
	replicas []wip.Host
	pick     func() int
}

func (b balancer) next() wip.Host { return b.replicas[b.pick()%len(b.replicas)] }

func (b balancer) Observe(ctx context.Context, path wip.Path, depth uint32) (wip.Observation, error) {
	return b.next().Observe(ctx, path, depth)
}

func (b balancer) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	return b.next().FetchInterface(ctx, ref)
}

func (b balancer) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	return b.next().CallOperation(ctx, call)
}

// A Doorbell keeps its state outside the Host, as a replica does.
type Doorbell struct{ rings *atomic.Int64 }

func (Doorbell) WIPVersion(context.Context) (string, error)  { return "1", nil }
func (Doorbell) WIPIdentity(context.Context) (string, error) { return "door", nil }
func (d Doorbell) Ring()                                     { d.rings.Add(1) }

func TestCallsGoOnWhileReplicasDifferInAComment(t *testing.T) {
	turn := 0
	for name, pick := range map[string]func() int{
		"at random": rand.New(rand.NewPCG(1, 2)).Int,
		"in turn":   func() int { turn++; return turn },
	} {
		t.Run(name, func(t *testing.T) {
			bell, b := &Doorbell{new(atomic.Int64)}, balancer{pick: pick}
			for _, comment := range []string{"Rings.", "Rings the bell."} {
				host := wiphost.New(wiphost.Secret([]byte(strings.Repeat("s", 32))))
				host.Mount("/bell", bell, host.Register("/", "bell", bell, registry.MethodDoc("Ring", comment)))
				replica, err := host.As(nil)
				require.NoError(t, err)
				b.replicas = append(b.replicas, replica)
			}
			c := client.New(b)
			for range 3000 {
				require.NoError(t, observe(t, c, "/bell", 0).Call(t.Context(), "ring", nil, nil))
			}
			assert.EqualValues(t, 3000, bell.rings.Load(), "each ran once")
		})
	}
}

func TestAnObservationOutlivesAnIdleConnectionThatIsClosed(t *testing.T) {
	// The server answers the first request of each connection, and closes it as the second arrives.
	var used sync.Map
	var calls atomic.Int32
	healthy := handler(newWorld())
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NotContains(t, r.Header, "Idempotency-Key")
		if strings.HasSuffix(r.URL.Path, string(wip.RouteCallOperation)) {
			calls.Add(1)
		}
		if _, reused := used.LoadOrStore(r.RemoteAddr, true); reused {
			_, _ = io.Copy(io.Discard, r.Body)
			panic(http.ErrAbortHandler)
		}
		healthy.ServeHTTP(w, r)
	}))
	defer server.Close()
	host := httpHost(t, server.URL, client.HTTPClient(server.Client()))
	for range 20 {
		_, err := host.Observe(t.Context(), "/todos", 0)
		require.NoError(t, err)
		require.NoError(t, askOn(t.Context(), host, wip.RouteFetchInterface))
	}
	require.ErrorIs(t, askOn(t.Context(), host, wip.RouteCallOperation), client.ErrOutcomeUnknown)
	assert.EqualValues(t, 1, calls.Load())
}

// A Book is read a letter at a time.
type Book struct{ Text string }

type Letter struct {
	Text       string
	NextOffset int
}

func (b *Book) Append(args struct{ Text string }) { b.Text += args.Text }
func (*Book) Refuse() error                       { return wip.ValidatorMismatch("no") }

func (b *Book) Read(args struct{ Offset *int }) Letter {
	at := 0
	if args.Offset != nil {
		at = *args.Offset
	}
	return Letter{b.Text[at : at+1], at + 1}
}

func TestRetryStartsAgainOnlyWhereThatIsSafe(t *testing.T) {
	type call struct{ operation, arguments string }
	rival := call{}
	for name, row := range map[string]struct {
		calls    []call
		attempts int
		want     wip.Code
	}{
		"a read":                   {[]call{rival, {"read", ""}}, 2, ""},
		"a write after a read":     {[]call{{"read", ""}, rival, {"append", `{"text":"c"}`}}, 2, ""},
		"a second write":           {[]call{{"append", `{"text":"c"}`}, rival, {"append", `{"text":"d"}`}}, 1, wip.CodeValidatorMismatch},
		"a further piece":          {[]call{{"read", ""}, rival, {"read", `{"offset":1}`}}, 1, wip.CodeValidatorMismatch},
		"the method's own refusal": {[]call{{"refuse", ""}}, 3, wip.CodeValidatorMismatch},
	} {
		t.Run(name, func(t *testing.T) {
			host := wiphost.New()
			host.Mount("/book", &Book{"ab"}, host.Register("/", "book", &Book{}, registry.ReadOnly("Read", "Refuse")))
			c, attempts := client.New(must(host.As(nil))), 0
			err := c.Retry(t.Context(), "/book", func(book *client.Object) error {
				attempts++
				for _, step := range row.calls {
					if step != rival {
						if err := book.Call(t.Context(), step.operation, step.arguments, nil); err != nil {
							return err
						}
					} else if attempts == 1 {
						require.NoError(t, observe(t, c, "/book", 0).Call(t.Context(), "append", `{"text":"!"}`, nil))
					}
				}
				return nil
			})
			assert.Equal(t, row.want, wip.CodeOf(err), err)
			assert.Equal(t, row.attempts, attempts)
		})
	}
}

func TestReadOnlyKeepsAWriteFromBeingSent(t *testing.T) {
	host, book := wiphost.New(), &Book{"ab"}
	host.Mount("/book", book, host.Register("/", "book", book, registry.ReadOnly("Read")))
	object := observe(t, client.New(must(host.As(nil))), "/book", 0)
	require.NoError(t, object.Call(t.Context(), "read", nil, nil, client.ReadOnly()))
	require.ErrorIs(t, object.Call(t.Context(), "append", `{"text":"c"}`, nil, client.ReadOnly()), client.ErrNotReadOnly)
	assert.Equal(t, "ab", book.Text)
}

func TestARestoredObjectIsStillTheOneThatWasSeen(t *testing.T) {
	host := must(exampleHost().As(nil))
	seen := observe(t, client.New(host), "/visits", 0).Seen()
	require.NoError(t, client.New(host).Restore("/visits", seen).Call(t.Context(), "add", AddArgs{By: 1}, nil))
	requireCode(t, wip.CodeValidatorMismatch, client.New(host).Restore("/visits", seen).Call(t.Context(), "add", AddArgs{By: 1}, nil))
}
