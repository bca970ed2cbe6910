package wipproto_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"connectrpc.com/connect"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wiphost/wipproto"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb"
)

// BenchmarkEcho sends one message to one server, through a Host and through Connect's JSON.
func BenchmarkEcho(b *testing.B) {
	s := &shop{}
	host, err := publishShop(wipproto.Support(), s).Handler()
	require.NoError(b, err)
	for _, items := range []int{1, 100} {
		message := `{"text":"hello","at":"2026-01-31T09:30:00Z","color":"COLOR_RED","items":[` +
			strings.Repeat(`{"id":"12345","name":"fountain pen"},`, items-1) + `{"id":"1","name":"ink"}]}`
		for _, peer := range []struct {
			name, path, body string
			handler          http.Handler
		}{
			{"wip", "/v1/call_operation", `{"target":{"path":"/"},"interface":{"reference":{"scope":"/","name":"it"}},"operation":"echo","arguments":` + message + `}`, host},
			{"connect", testpb.Shop_Echo_FullMethodName, message, connect.NewUnaryHandlerSimple(testpb.Shop_Echo_FullMethodName, s.Echo)},
		} {
			b.Run(fmt.Sprintf("%s/%d", peer.name, items), func(b *testing.B) {
				request := httptest.NewRequest(http.MethodPost, peer.path, nil)
				request.Header.Set("Content-Type", "application/json")
				request.ContentLength = int64(len(peer.body))
				b.ReportAllocs()
				for b.Loop() {
					request.Body = io.NopCloser(strings.NewReader(peer.body))
					response := httptest.NewRecorder()
					peer.handler.ServeHTTP(response, request)
					if response.Code != http.StatusOK {
						b.Fatal(response.Body)
					}
				}
			})
		}
	}
}
