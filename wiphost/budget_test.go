package wiphost_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

// A sink holds on to its arguments for as long as the test says.
type sink struct{ hold func() }

func (s sink) Take(args struct{ Data any }) { s.hold(); runtime.KeepAlive(args) }
func (s sink) Ping()                        {}
func (s sink) Dump() string                 { return strings.Repeat("x", 8<<20) }

// sinkHost returns a function that calls an operation of a sink, and gives the failure's code.
func sinkHost(t *testing.T, hold func(), options ...wiphost.Option) func(operation, arguments string) string {
	host := wiphost.New(options...)
	host.Mount("/sink", sink{hold}, host.Register("/", "sink", sink{}, registry.ReadOnly("Dump")), tree.NoGuard())
	handler, err := host.Handler()
	require.NoError(t, err)
	return func(operation, arguments string) string {
		body := []string{`{"arguments":`, arguments, `,"interface":{"reference":{"name":"sink","scope":"/"}},"operation":"` + operation + `","target":{"path":"/sink"}}`}
		r := httptest.NewRequestWithContext(context.Background(), http.MethodPost, "/v1/call_operation",
			io.MultiReader(strings.NewReader(body[0]), strings.NewReader(body[1]), strings.NewReader(body[2])))
		r.ContentLength = int64(len(body[0]) + len(body[1]) + len(body[2]))
		r.Header.Set("Content-Type", "application/json")
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, r)
		return servedReply{status: w.Code, body: w.Body.String()}.code()
	}
}

func smallObjects(size int) string { return `{"data":[` + strings.Repeat(`{"a":1},`, size/8) + `{}]}` }

func TestLargeBodiesWaitForMemoryWhileSmallRequestsGoOn(t *testing.T) {
	if testing.Short() {
		t.Skip("it decodes bodies of 4 MiB")
	}
	synctest.Test(t, func(t *testing.T) {
		var decoded atomic.Int32
		release := make(chan struct{})
		call := sinkHost(t, func() { decoded.Add(1); <-release })
		arguments := smallObjects(4<<20 - 1024)
		codes := make([]string, 50)
		var callers sync.WaitGroup
		for i := range codes {
			callers.Go(func() { codes[i] = call("take", arguments) })
		}
		synctest.Wait()

		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		assert.Less(t, stats.HeapAlloc, uint64(512<<20))
		assert.Equal(t, int32(1), decoded.Load())
		assert.Equal(t, answersNormally, call("ping", `{}`))
		assert.Equal(t, answersNormally, call("dump", `{}`))

		time.Sleep(time.Minute) // the others' time runs out
		close(release)
		callers.Wait()
		slices.Sort(codes)
		assert.Equal(t, append([]string{answersNormally}, slices.Repeat([]string{answersLimit}, 49)...), codes)
		assert.Equal(t, answersNormally, call("take", smallObjects(1<<20)), "all that they took has been given back")
	})
}

func TestPastTheBudgetSmallRequestsAreRefused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var entered, refused atomic.Int32
		release := make(chan struct{})
		call := sinkHost(t, func() { entered.Add(1); <-release }, wiphost.MaxMemory(1<<20))
		var callers sync.WaitGroup
		for range 100 {
			callers.Go(func() {
				if call("take", `{"data":1}`) == answersLimit {
					refused.Add(1)
				}
			})
			synctest.Wait()
		}
		assert.Equal(t, [2]int32{16, 84}, [2]int32{entered.Load(), refused.Load()})
		close(release)
		callers.Wait()

		assert.Equal(t, answersNormally, call("take", smallObjects(2<<20)), "one request that is larger than the budget")
		assert.Equal(t, answersNormally, call("dump", `{}`), "and one result")
	})
}
