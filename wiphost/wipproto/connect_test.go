package wipproto_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"connectrpc.com/connect"
	connectv2 "connectrpc.com/connect/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb/testpbconnect"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb/testpbsimple"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb/testpbv2"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

// wrappedShop and bareShop are Connect's two kinds of handler. Buy names its caller and its procedure.
type (
	wrappedShop struct {
		testpbconnect.UnimplementedShopHandler
		err error
	}
	bareShop struct {
		testpbsimple.UnimplementedShopHandler
		err error
	}
)

func (s wrappedShop) Buy(_ context.Context, r *connect.Request[testpb.BuyRequest]) (*connect.Response[testpb.Item], error) {
	return connect.NewResponse(&testpb.Item{Id: r.Msg.ItemId, Name: r.Header().Get("User") + r.Spec().Procedure}), s.err
}

func (s bareShop) Buy(ctx context.Context, r *testpb.BuyRequest) (*testpb.Item, error) {
	info, _ := connect.CallInfoForHandlerContext(ctx)
	return &testpb.Item{Id: r.ItemId, Name: info.RequestHeader().Get("User") + info.Spec().Procedure}, s.err
}

func connectShops(support wiphost.Option, err error) []*wiphost.Host {
	return []*wiphost.Host{
		publish(support, (*testpbconnect.ShopHandler)(nil), wrappedShop{err: err}, registry.Omit("Watch")),
		publish(support, (*testpbsimple.ShopHandler)(nil), bareShop{err: err}, registry.Omit("Watch")),
		publish(support, bareShop{}, bareShop{err: err}, registry.Omit("Watch")),
	}
}

func TestAConnectHandlerIsPublishedAsAGRPCServerIs(t *testing.T) {
	for _, host := range connectShops(wipproto.Support(), nil) {
		wiptest.Signatures(t, host, nil, "testdata/shop.txt")
		e := serve(t, host)
		e.header.Set("User", "al")
		assert.Equal(t, `{"id":"7","name":"al/wipgo.test.Shop/Buy"}`, e.result("buy", `{"item_id":"7"}`))
	}
	assert.Contains(t, setUpError(t, publish(wipproto.Support(), wrappedShop{}, wrappedShop{})), `registry.Omit("Watch")`)
}

// infoShop keeps the CallInfo of its last call.
type infoShop struct {
	testpbsimple.UnimplementedShopHandler
	info connect.CallInfo
}

func (s *infoShop) Buy(ctx context.Context, _ *testpb.BuyRequest) (*testpb.Item, error) {
	first, _ := connect.CallInfoForHandlerContext(ctx)
	first.ResponseHeader().Set("Shop", "open")
	first.ResponseTrailer().Set("Shop", "closed")
	s.info, _ = connect.CallInfoForHandlerContext(ctx)
	return nil, nil
}

func TestAMethodHasTheSameCallInfoWithAndWithoutConnectsHandler(t *testing.T) {
	direct, handled := new(infoShop), new(infoShop)
	for s, support := range map[*infoShop]wiphost.Option{direct: wipproto.SupportConnect(), handled: wipproto.SupportConnect(connect.WithInterceptors())} {
		serve(t, publish(support, s, s, registry.Omit("Watch"))).result("buy", `{}`)
		assert.Contains(t, s.info.Peer().Addr, "127.0.0.1:")
		assert.Contains(t, s.info.RequestHeader().Get("Host"), "127.0.0.1:")
		assert.Equal(t, "open", s.info.ResponseHeader().Get("Shop"))
		assert.Equal(t, "closed", s.info.ResponseTrailer().Get("Shop"))
	}
	assert.Equal(t, handled.info.Spec(), direct.info.Spec())
	assert.Equal(t, handled.info.Peer().Protocol, direct.info.Peer().Protocol)
	assert.Equal(t, handled.info.HTTPMethod(), direct.info.HTTPMethod())
}

func TestAConnectMethodWithNothingToInterceptCostsNoMoreThanGRPCs(t *testing.T) {
	allocations := func(prototype, server any) float64 {
		host, err := publish(wipproto.SupportConnect(), prototype, server, registry.Omit("Watch")).As(nil)
		require.NoError(t, err)
		return testing.AllocsPerRun(100, func() {
			_, err := host.CallOperation(t.Context(), wip.Call{Path: "/", Interface: wip.Reference{Scope: "/", Name: "it"}, Operation: "echo", Arguments: []byte(`{}`)})
			require.NoError(t, err)
		})
	}
	const poolMisses = 3 // the race detector empties pools at random
	assert.InDelta(t, allocations((*testpb.ShopServer)(nil), &shop{}), allocations((*testpbsimple.ShopHandler)(nil), echoShop{}), poolMisses)
}

type echoShop struct{ bareShop }

func (echoShop) Echo(_ context.Context, r *testpb.Sample) (*testpb.Sample, error) { return r, nil }

func TestConnectsInterceptorsSeeTheRealRequestAndResponse(t *testing.T) {
	var order []string
	interceptor := func(name string) connect.Interceptor {
		return connect.UnaryInterceptorFunc(func(next connect.UnaryFunc) connect.UnaryFunc {
			return func(ctx context.Context, request connect.AnyRequest) (connect.AnyResponse, error) {
				order = append(order, name)
				assert.EqualValues(t, "wipgo.test.Shop.Buy", request.Spec().Schema.(protoreflect.MethodDescriptor).FullName())
				assert.Contains(t, request.Peer().Addr, "127.0.0.1:")
				request.Any().(*testpb.BuyRequest).ItemId++
				response, err := next(ctx, request)
				response.Any().(*testpb.Item).Name = name
				return response, err
			}
		})
	}
	support := wipproto.SupportConnect(connect.WithInterceptors(interceptor("a"), interceptor("b")), connect.WithRequireConnectProtocolHeader())
	for _, host := range connectShops(support, nil) {
		order = nil
		assert.Equal(t, `{"id":"9","name":"a"}`, serve(t, host).result("buy", `{"item_id":"7"}`))
		assert.Equal(t, []string{"a", "b"}, order)
	}
}

func TestAConnectHandlersResultIsFiltered(t *testing.T) {
	for _, host := range connectShops(wipproto.Support(), nil) {
		host.Use(middleware.HideObjects(func(_ context.Context, item *testpb.Item) bool { return item.Id == 13 }))
		e := serve(t, host)
		assert.Equal(t, `"7"`, e.field("buy", `{"item_id":"7"}`, "id"))
		assert.Equal(t, wip.CodeOperationOutcomeUnknown, e.call("buy", `{"item_id":"13"}`).Error.Code)
	}
}

func TestConnectsGatesAndErrorsAreRefusals(t *testing.T) {
	gate := connect.WithRequestGate(func(ctx context.Context, _ connect.Spec, _ connect.Peer, header http.Header) (context.Context, error) {
		if header.Get("User") == "" {
			return nil, connect.NewError(connect.CodePermissionDenied, errors.New("who are you?"))
		}
		return ctx, nil
	})
	for _, host := range connectShops(wipproto.SupportConnect(gate), connect.NewError(connect.CodeInvalidArgument, errors.New("too many"))) {
		e := serve(t, host)
		assert.Equal(t, wip.Failure{Code: wip.CodePermissionDenied, Message: "who are you?"}, e.call("buy", `{}`).Error)
		e.header.Set("User", "al")
		assert.Equal(t, wip.Failure{Code: wip.CodeInvalidArguments, Message: "too many"}, e.call("buy", `{}`).Error)
	}
}

func TestAnotherServersRefusalIsNotThisOnes(t *testing.T) {
	_, handler := testpbsimple.NewShopHandler(bareShop{err: connect.NewError(connect.CodeInvalidArgument, errors.New("too many"))})
	upstream := httptest.NewServer(handler)
	defer upstream.Close()
	_, err := testpbsimple.NewShopClient(upstream.Client(), upstream.URL).Buy(t.Context(), &testpb.BuyRequest{})
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, serve(t, connectShops(wipproto.Support(), err)[0]).call("buy", `{}`).Error.Code)
}

type shopV2 struct {
	testpbv2.UnimplementedShopHandler
}

func (shopV2) Buy(ctx context.Context, r *testpb.BuyRequest) (*testpb.Item, error) {
	switch err := connectv2.NewError(connectv2.CodeInvalidArgument, "too many"); r.Quantity {
	case 100:
		return nil, err
	case 200:
		return nil, err.WithRemote()
	}
	info, _ := connectv2.CallInfoForServerContext(ctx)
	return &testpb.Item{Id: r.ItemId, Name: info.RequestHeader().Get("User") + info.Spec.Procedure}, nil
}

// checkedStream validates what it receives, as interceptors do in version 2.
type checkedStream struct{ connectv2.ServerStream }

func (s checkedStream) Receive(request any) error {
	if err := s.ServerStream.Receive(request); err != nil || request.(*testpb.BuyRequest).Quantity >= 0 {
		return err
	}
	return connectv2.NewError(connectv2.CodeInvalidArgument, "too few")
}

func TestAHandlerOfConnectsVersion2IsPublishedToo(t *testing.T) {
	check := func(next connectv2.ServerFunc) connectv2.ServerFunc {
		return func(ctx context.Context, spec connectv2.Spec, stream connectv2.ServerStream) error {
			return next(ctx, spec, checkedStream{stream})
		}
	}
	assert.Contains(t, setUpError(t, publish(wipproto.Support(), shopV2{}, shopV2{})), "a streaming method cannot be published")
	var e *endpoint
	for _, support := range []wiphost.Option{wipproto.Support(), wipproto.SupportConnectV2(check)} {
		host := publish(support, (*testpbv2.ShopHandler)(nil), shopV2{}, registry.Omit("Watch"))
		wiptest.Signatures(t, host, nil, "testdata/shop.txt")
		e = serve(t, host)
		e.header.Set("User", "al")
		assert.Equal(t, `{"id":"7","name":"al/wipgo.test.Shop/Buy"}`, e.result("buy", `{"item_id":"7"}`))
		assert.Equal(t, wip.Failure{Code: wip.CodeInvalidArguments, Message: "too many"}, e.call("buy", `{"quantity":100}`).Error)
		assert.Equal(t, wip.CodeOperationOutcomeUnknown, e.call("buy", `{"quantity":200}`).Error.Code)
	}
	assert.Equal(t, wip.Failure{Code: wip.CodeInvalidArguments, Message: "too few"}, e.call("buy", `{"quantity":-1}`).Error)
}
