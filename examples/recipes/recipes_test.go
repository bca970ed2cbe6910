package recipes

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

type args = map[string]any

func observe(t *testing.T, host *wiphost.Host, path wip.Path) *client.Object {
	t.Helper()
	object, err := wiptest.Client(t, host, nil).Observe(t.Context(), path, 0)
	require.NoError(t, err)
	return object
}

func TestGinsUserAndRulesApply(t *testing.T) {
	gin.SetMode(gin.TestMode)
	router := gin.New()
	require.NoError(t, Gin(router, gin.BasicAuth(gin.Accounts{"al": "pw"})))
	const authorization = "Basic YWw6cHc="
	wiptest.CheckHandler(t, router, "/wip", http.Header{"Authorization": {authorization}})
	server := httptest.NewServer(router)
	defer server.Close()

	al, err := client.Open(server.URL+"/wip", client.Header("Authorization", authorization))
	require.NoError(t, err)
	jar, err := al.Observe(t.Context(), "/tips", 0)
	require.NoError(t, err)
	var thanks string
	require.NoError(t, jar.Call(t.Context(), "tip", args{"cents": 5}, &thanks))
	assert.Equal(t, "Thank you, al", thanks)
	assert.Equal(t, wip.CodeInvalidArguments, wip.CodeOf(jar.Call(t.Context(), "tip", args{"cents": -500}, nil)))

	stranger, err := client.Open(server.URL + "/wip")
	require.NoError(t, err)
	_, err = stranger.Observe(t.Context(), "/tips", 0)
	assert.ErrorContains(t, err, "401")

	page, err := server.Client().Get(server.URL + "/wip/explorer")
	require.NoError(t, err)
	defer page.Body.Close()
	assert.Contains(t, page.Header.Get("Content-Type"), "text/html")
}

func TestTheHealthServiceRunsBehindItsInterceptors(t *testing.T) {
	var called string
	host := GRPC(health.NewServer(), func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		called = info.FullMethod
		return handler(ctx, request)
	})
	assert.Equal(t, "SERVING", wiptest.Call[struct{ Status string }](t, host, nil, "/health", "check", nil).Status)
	assert.Equal(t, "/grpc.health.v1.Health/Check", called)
}

func TestAPartialUpdateLeavesClearsOrSets(t *testing.T) {
	profile := &Profile{Bio: "old", Birthday: new(time.Now())}
	host := PartialUpdate(profile)
	wiptest.Do(t, host, nil, "/profile", "edit", `{"birthday":{"$case":"clear"}}`)
	assert.Equal(t, Profile{Bio: "old"}, *profile)
	wiptest.Do(t, host, nil, "/profile", "edit", ProfileEdit{Bio: wip.Set("new")})
	assert.Equal(t, Profile{Bio: "new"}, *profile)
}

func TestPagesHoldEveryWordOnce(t *testing.T) {
	words := []string{"a", "b", "c", "d"}
	host := Paging(words)
	first := wiptest.Call[wordPage](t, host, nil, "/words", "list", args{"limit": 2})
	last := wiptest.Call[wordPage](t, host, nil, "/words", "list", args{"limit": 2, "from": *first.NextFrom})
	assert.Equal(t, words, slices.Concat(first.Words, last.Words))
	assert.Nil(t, last.NextFrom)
}

func TestAJobCanBeCanceledWhileItsProgressMoves(t *testing.T) {
	step, reported, stopped := make(chan int), make(chan struct{}), make(chan struct{})
	host := LongJob(func(ctx context.Context, report func(int)) error {
		for {
			select {
			case done := <-step:
				report(done)
				reported <- struct{}{}
			case <-ctx.Done():
				close(stopped)
				return ctx.Err()
			}
		}
	})
	path := wiptest.Call[wip.Path](t, host, nil, "/jobs", "start", nil)
	seen := observe(t, host, path)
	step <- 7
	<-reported
	require.NoError(t, seen.Call(t.Context(), "cancel", nil, nil), "with the validator from before the progress")
	<-stopped
	assert.Equal(t, job{State: "canceled", Done: 7}, wiptest.Call[job](t, host, nil, path, "get", nil))
}

func TestAFileTravelsInPiecesAndVersionsAreNotSpliced(t *testing.T) {
	file, err := os.OpenFile(filepath.Join(t.TempDir(), "large"), os.O_CREATE|os.O_RDWR|os.O_APPEND, 0o600)
	require.NoError(t, err)
	defer file.Close()
	host, sent := LargeFile(file), make([]byte, 2*pieceSize+5)
	rand.Read(sent)
	object, earlier := observe(t, host, "/file"), observe(t, host, "/file")
	for data := range slices.Chunk(sent, pieceSize) {
		require.NoError(t, object.Call(t.Context(), "append", args{"data": data}, nil))
	}
	var got []byte
	for offset := new(int64); offset != nil; {
		var p piece
		require.NoError(t, object.Call(t.Context(), "read", args{"offset": *offset}, &p))
		got, offset = append(got, p.Data...), p.NextOffset
	}
	assert.True(t, slices.Equal(sent, got))
	assert.Equal(t, wip.CodeValidatorMismatch, wip.CodeOf(earlier.Call(t.Context(), "read", args{"offset": pieceSize}, nil)))
}
