package wipproto_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/emptypb"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

func TestTheHealthServiceOfGRPCConforms(t *testing.T) {
	server := health.NewServer()
	server.SetServingStatus("shop", grpc_health_v1.HealthCheckResponse_NOT_SERVING)
	host := publish(wipproto.Support(), (*grpc_health_v1.HealthServer)(nil), server, registry.Omit("Watch"), registry.ReadOnly("Check", "List"))
	e := serve(t, host)
	wiptest.CheckHandler(t, e.server.Config.Handler, "/wip", nil)
	assert.Equal(t, `{"status":"NOT_SERVING"}`, e.result("check", `{"service":"shop"}`))
	assert.Equal(t, `{"statuses":[{"key":"","value":{"status":"SERVING"}},{"key":"shop","value":{"status":"NOT_SERVING"}}]}`, e.result("list", `{}`))
	assert.Equal(t, wip.Failure{Code: wip.CodeInvalidArguments, Message: "NotFound: unknown service"}, e.call("check", `{"service":"x"}`).Error)
}

func TestWhatCannotBePublishedIsASetUpErrorWithAWayOut(t *testing.T) {
	message := setUpError(t, publish(wipproto.Support(), (*health.Server)(nil), health.NewServer()))
	assert.Contains(t, message, `Server.Watch: a streaming method cannot be published, since a call has one result; leave it out with registry.Omit("Watch")`)
	assert.Contains(t, message, `Server.Shutdown: it is no RPC of grpc.health.v1.Health, so no interceptor would guard it; register the generated interface, such as (*HealthServer)(nil)`)
	assert.Contains(t, setUpError(t, publishShop(wipproto.Support(nil), &shop{})), "an interceptor is nil")
	assert.Contains(t, setUpError(t, publishShop(quiet, &shop{})), "pass wipproto.Support")
}

func TestLenientLeavesOutStreamsAndWhatNoInterceptorGuards(t *testing.T) {
	e := serve(t, publish(wipproto.Support(), (*health.Server)(nil), health.NewServer(), registry.Lenient()))
	assert.Equal(t, `{"status":"SERVING"}`, e.result("check", `{}`))
	assert.Equal(t, wip.CodeOperationNotFound, e.call("shutdown", `{}`).Error.Code)
}

func recording(log *[]string, name string) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		*log = append(*log, name+" "+info.FullMethod)
		defer func() { *log = append(*log, name+" ends") }()
		return handler(ctx, request)
	}
}

func TestInterceptorsRunInOrderHoweverTheServerIsPublished(t *testing.T) {
	type buyer interface {
		Buy(context.Context, *testpb.BuyRequest) (*testpb.Item, error)
	}
	for name, mount := range map[string]func(*wiphost.Host){
		"the generated interface": func(h *wiphost.Host) {
			h.Mount("/", &shop{}, h.Register("/", "it", (*testpb.ShopServer)(nil), registry.Omit("Watch")))
		},
		"the server":         func(h *wiphost.Host) { h.Mount("/", &shop{}, h.Register("/", "it", &shop{}, registry.Omit("Watch"))) },
		"one of its methods": func(h *wiphost.Host) { h.Mount("/", &shop{}, h.Register("/", "it", (*buyer)(nil))) },
		"Expose":             func(h *wiphost.Host) { h.Expose("/", &shop{}, registry.Omit("Watch")) },
	} {
		var log []string
		host := wiphost.New(wipproto.Support(recording(&log, "a"), recording(&log, "b")), wipproto.Support(recording(&log, "c")))
		mount(host)
		wiptest.Do(t, host, nil, "/", "buy", nil)
		assert.Equal(t, []string{"a /wipgo.test.Shop/Buy", "b /wipgo.test.Shop/Buy", "c /wipgo.test.Shop/Buy", "c ends", "b ends", "a ends"}, log, name)
	}
}

func TestAMethodThatTwoServicesHaveBelongsToTheOneRegistered(t *testing.T) {
	type warehouse struct {
		testpb.UnimplementedWarehouseServer
	}
	var log []string
	support := wipproto.Support(recording(&log, "a"))
	serve(t, publishShop(support, &shop{})).call("ping", `{}`)
	serve(t, publish(support, warehouse{}, warehouse{})).call("ping", `{}`)
	assert.Equal(t, []string{"a /wipgo.test.Shop/Ping", "a ends", "a /wipgo.test.Warehouse/Ping", "a ends"}, log)

	type pinger interface {
		Ping(context.Context, *emptypb.Empty) (*emptypb.Empty, error)
	}
	assert.Contains(t, setUpError(t, publish(support, (*pinger)(nil), &shop{})), "which interceptors tell apart")
}

func TestAMethodHasTheContextOfAGRPCServer(t *testing.T) {
	type userKey struct{}
	s := &shop{}
	s.buy = func(ctx context.Context, _ *testpb.BuyRequest) (*testpb.Item, error) {
		md, _ := metadata.FromIncomingContext(ctx)
		assert.Equal(t, []string{"a", "b"}, md.Get("x-tag"))
		assert.Equal(t, []string{"\x00\xff", "\x00\xff"}, md.Get("trace-bin"))
		assert.Equal(t, "Bearer al", ctx.Value(userKey{}))
		method, _ := grpc.Method(ctx)
		assert.Equal(t, testpb.Shop_Buy_FullMethodName, method)
		assert.NoError(t, grpc.SetHeader(ctx, metadata.Pairs("x", "y")))
		p, _ := peer.FromContext(ctx)
		assert.True(t, p.Addr.(*net.TCPAddr).IP.IsLoopback())
		assert.Equal(t, md.Get(":authority"), []string{p.LocalAddr.String()})
		assert.True(t, p.AuthInfo.(credentials.TLSInfo).State.HandshakeComplete)
		return &testpb.Item{Name: "ran"}, nil
	}
	authenticate := func(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		assert.Same(t, s, info.Server)
		return handler(context.WithValue(ctx, userKey{}, metadata.ValueFromIncomingContext(ctx, "authorization")[0]), request)
	}
	e := serve(t, publishShop(wipproto.Support(authenticate), s))
	e.server = httptest.NewTLSServer(e.server.Config.Handler)
	defer e.server.Close()
	e.header = map[string][]string{"Authorization": {"Bearer al"}, "X-Tag": {"a", "b"}, "Trace-Bin": {"AP8=", "AP8"}}
	assert.Equal(t, `"ran"`, e.field("buy", `{}`, "name"))
}

func TestACallInProcessKeepsTheMetadataOfItsContext(t *testing.T) {
	host := publishShop(wipproto.Support(), &shop{buy: func(ctx context.Context, _ *testpb.BuyRequest) (*testpb.Item, error) {
		return &testpb.Item{Name: fmt.Sprint(metadata.ValueFromIncomingContext(ctx, "user"))}, nil
	}})
	ctx := metadata.NewIncomingContext(t.Context(), metadata.Pairs("user", "al"))
	root, err := wiptest.Client(t, host, nil).Observe(ctx, "/", 0)
	require.NoError(t, err)
	var item struct{ Name string }
	require.NoError(t, root.Call(ctx, "buy", nil, &item))
	assert.Equal(t, "[al]", item.Name)
}

func failing(err error) *shop {
	return &shop{buy: func(context.Context, *testpb.BuyRequest) (*testpb.Item, error) { return nil, err }}
}

func TestAStatusIsARefusalOnlyWhereNothingCanHaveChanged(t *testing.T) {
	const unknown = wip.CodeOperationOutcomeUnknown
	for code, want := range map[codes.Code]struct{ fromMethod, beforeMethod wip.Code }{
		codes.InvalidArgument:    {wip.CodeInvalidArguments, wip.CodeInvalidArguments},
		codes.OutOfRange:         {wip.CodeInvalidArguments, wip.CodeInvalidArguments},
		codes.NotFound:           {wip.CodeInvalidArguments, wip.CodeInvalidArguments},
		codes.AlreadyExists:      {wip.CodeInvalidArguments, wip.CodeInvalidArguments},
		codes.FailedPrecondition: {wip.CodeInvalidArguments, wip.CodeInvalidArguments},
		codes.PermissionDenied:   {wip.CodePermissionDenied, wip.CodePermissionDenied},
		codes.Unauthenticated:    {wip.CodePermissionDenied, wip.CodePermissionDenied},
		codes.Unimplemented:      {wip.CodeInternal, wip.CodeInternal},
		codes.ResourceExhausted:  {unknown, wip.CodeResourceLimitExceeded},
		codes.Aborted:            {unknown, wip.CodeInternal},
		codes.Canceled:           {unknown, wip.CodeInternal},
		codes.DeadlineExceeded:   {unknown, wip.CodeInternal},
		codes.Unavailable:        {unknown, wip.CodeInternal},
		codes.Internal:           {unknown, wip.CodeInternal},
		codes.DataLoss:           {unknown, wip.CodeInternal},
		codes.Unknown:            {unknown, wip.CodeInternal},
	} {
		err := fmt.Errorf("private: %w", status.Error(code, "why"))
		failure := serveShop(t, failing(err)).call("buy", `{}`).Error
		assert.Equal(t, want.fromMethod, failure.Code, "%v from the method", code)
		assert.NotContains(t, failure.Message, "private")
		if want.fromMethod == unknown {
			assert.NotContains(t, failure.Message, "why")
		} else {
			assert.Contains(t, failure.Message, "why")
		}

		before := func(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) { return nil, err }
		assert.Equal(t, want.beforeMethod, serve(t, publishShop(wipproto.Support(before), &shop{})).call("buy", `{}`).Error.Code, "%v before it", code)

		after := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
			_, _ = handler(ctx, request)
			return nil, err
		}
		assert.Equal(t, unknown, serve(t, publishShop(wipproto.Support(after), &shop{})).call("buy", `{}`).Error.Code, "%v after it", code)
	}
	joined := errors.Join(errors.New("the disk failed"), status.Error(codes.InvalidArgument, "why"))
	assert.Equal(t, unknown, serveShop(t, failing(joined)).call("buy", `{}`).Error.Code)
}

func TestAnInterceptorThatTurnsAPanicIntoAStatusMakesNoRefusal(t *testing.T) {
	recovery := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (_ any, err error) {
		defer func() { err = status.Errorf(codes.InvalidArgument, "%v", recover()) }()
		return handler(ctx, request)
	}
	s := &shop{buy: func(context.Context, *testpb.BuyRequest) (*testpb.Item, error) { panic("halfway") }}
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, serve(t, publishShop(wipproto.Support(recovery), s)).call("buy", `{}`).Error.Code)
}

func TestAMethodDoesNotStartAfterItsCallWasRefused(t *testing.T) {
	late := make(chan func() error, 1)
	giveUp := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		late <- func() error { _, err := handler(ctx, request); return err }
		return nil, status.Error(codes.ResourceExhausted, "the queue is full")
	}
	assert.Equal(t, wip.CodeResourceLimitExceeded, serve(t, publishShop(wipproto.Support(giveUp), &shop{})).call("buy", `{}`).Error.Code)
	assert.Equal(t, codes.Canceled, status.Code((<-late)()))
}

func TestAStatusCanBeADomainFailure(t *testing.T) {
	soldOut := func() error { return status.Error(codes.FailedPrecondition, "sold out") }
	e := serveShop(t, failing(soldOut()), registry.Fails("Buy", "sold_out", soldOut()))
	assert.Equal(t, `{"$case":"sold_out"}`, e.result("buy", `{}`))

	exists := func(err error) bool { return status.Code(err) == codes.AlreadyExists }
	e = serveShop(t, failing(status.Error(codes.AlreadyExists, "twice")), registry.WritesFailIf("conflict", exists))
	assert.Equal(t, `{"$case":"conflict"}`, e.result("buy", `{}`))
	assert.Equal(t, `{"$case":"ok"}`, e.result("ping", `{}`))
}
