package wipproto_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/emptypb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb"
)

// shop is a gRPC server whose answers a test can choose.
type shop struct {
	testpb.UnimplementedShopServer
	echo func(*testpb.Sample) *testpb.Sample
	buy  func(context.Context, *testpb.BuyRequest) (*testpb.Item, error)
}

func (s *shop) Echo(_ context.Context, r *testpb.Sample) (*testpb.Sample, error) {
	if s.echo != nil {
		return s.echo(r), nil
	}
	return r, nil
}

func (s *shop) Buy(ctx context.Context, r *testpb.BuyRequest) (*testpb.Item, error) {
	if s.buy != nil {
		return s.buy(ctx, r)
	}
	return &testpb.Item{Id: r.ItemId, Name: "pen"}, nil
}

func (*shop) ListItems(_ context.Context, r *testpb.ListItemsRequest) (*testpb.ListItemsResponse, error) {
	if r.PageToken == "" {
		return &testpb.ListItemsResponse{NextPageToken: "2"}, nil
	}
	return nil, nil
}

func (*shop) Ping(context.Context, *emptypb.Empty) (*emptypb.Empty, error) { return nil, nil }

func (*shop) Delay(_ context.Context, d *durationpb.Duration) (*timestamppb.Timestamp, error) {
	return &timestamppb.Timestamp{Seconds: d.Seconds, Nanos: d.Nanos}, nil
}

var quiet = wiphost.Logger(slog.New(slog.DiscardHandler))

// publish mounts server at the root, with the Interface "it".
func publish(support wiphost.Option, prototype, server any, options ...registry.Option) *wiphost.Host {
	host := wiphost.New(support, quiet)
	host.Mount("/", server, host.Register("/", "it", prototype, options...), tree.NoGuard())
	return host
}

func publishShop(support wiphost.Option, s *shop, options ...registry.Option) *wiphost.Host {
	return publish(support, (*testpb.ShopServer)(nil), s, append(options, registry.Omit("Watch"))...)
}

// An endpoint is a Host on a socket.
type endpoint struct {
	t      *testing.T
	server *httptest.Server
	header http.Header
	path   string
}

func serve(t *testing.T, host *wiphost.Host) *endpoint {
	t.Helper()
	handler, err := host.Handler()
	require.NoError(t, err)
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return &endpoint{t: t, server: server, header: http.Header{}, path: "/"}
}

func serveShop(t *testing.T, s *shop, options ...registry.Option) *endpoint {
	t.Helper()
	return serve(t, publishShop(wipproto.Support(), s, options...))
}

type answer struct {
	Result json.RawMessage
	Error  wip.Failure
}

func (e *endpoint) call(operation, arguments string) (a answer) {
	e.t.Helper()
	body := fmt.Sprintf(`{"target":{"path":%q},"interface":{"reference":{"scope":"/","name":"it"}},"operation":%q,"arguments":%s}`, e.path, operation, arguments)
	request, err := http.NewRequestWithContext(e.t.Context(), http.MethodPost, e.server.URL+"/v1/call_operation", strings.NewReader(body))
	require.NoError(e.t, err)
	request.Header = e.header.Clone()
	request.Header.Set("Content-Type", "application/json")
	response, err := e.server.Client().Do(request)
	require.NoError(e.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(e.t, err)
	require.NoError(e.t, json.Unmarshal(text, &a), "%s", text)
	return a
}

func (e *endpoint) result(operation, arguments string) string {
	e.t.Helper()
	a := e.call(operation, arguments)
	require.Zero(e.t, a.Error)
	return string(a.Result)
}

// field returns one field of a result.
func (e *endpoint) field(operation, arguments, name string) string {
	e.t.Helper()
	var fields map[string]json.RawMessage
	require.NoError(e.t, json.Unmarshal([]byte(e.result(operation, arguments)), &fields))
	return string(fields[name])
}

func setUpError(t *testing.T, host *wiphost.Host) string {
	t.Helper()
	_, err := host.Handler()
	require.Error(t, err)
	return err.Error()
}
