package wipproto_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb"
)

type item struct {
	*shop
	id int64
}

func itemID(i item) int64 { return i.id }

func TestARecordsObjectHasItsRPCsBehindTheInterceptors(t *testing.T) {
	var bought []int64
	onlyAl := func(ctx context.Context, request any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
		id := request.(*testpb.BuyRequest).ItemId
		if request.(*testpb.BuyRequest).Quantity > 0 {
			bought = append(bought, id)
		}
		switch {
		case len(metadata.ValueFromIncomingContext(ctx, "user")) == 0:
			return nil, status.Error(codes.Unauthenticated, "who are you?")
		case id < 0:
			return nil, status.Error(codes.InvalidArgument, "that is no id")
		case id > 9:
			return nil, status.Error(codes.NotFound, "no such item")
		}
		return handler(ctx, request)
	}
	s := &shop{}
	store := testpb.NewShopClient(wipproto.Conn(&testpb.Shop_ServiceDesc, s, onlyAl))
	host := wiphost.New(wipproto.Support(onlyAl), quiet)
	onItem := host.Register("/", "it", (*testpb.ShopServer)(nil), wipproto.Fill(itemID, "item_id"))
	host.Mount("/", s, tree.NoGuard(), tree.For[item](onItem), tree.Rows(nil,
		func(ctx context.Context, _ *shop, id int64) (*testpb.Item, error) {
			return store.Buy(ctx, &testpb.BuyRequest{ItemId: id})
		},
		func(i *testpb.Item) (item, tree.Row[int64]) { return item{s, i.Id}, tree.Row[int64]{Key: i.Id} }))
	e := serve(t, host)
	e.path = "/7"
	assert.Equal(t, wip.CodeNotFound, e.call("buy", `{}`).Error.Code)

	e.header.Set("User", "al")
	assert.Equal(t, `{"id":"7","name":"pen"}`, e.result("buy", `{"quantity":2}`))
	assert.Equal(t, []int64{7}, bought, "the interceptor sees the field filled in")
	assert.Contains(t, e.call("buy", `{"item_id":"8"}`).Error.Message, `unknown member "item_id"`)
	assert.Equal(t, wip.CodeOperationNotFound, e.call("ping", `{}`).Error.Code)
	for _, e.path = range []string{"/10", "/-1"} {
		assert.Equal(t, wip.CodeNotFound, e.call("buy", `{}`).Error.Code)
	}
}

func TestAFillThatCannotWorkIsASetUpError(t *testing.T) {
	assert.Contains(t, setUpError(t, publishShop(wipproto.Support(), &shop{}, wipproto.Fill(itemID, "item_id", "itemId"))), `the field "itemId" of no request`)
	assert.Contains(t, setUpError(t, publishShop(wipproto.Support(), &shop{}, wipproto.Fill(itemID, "quantity"))), "wipgo.test.BuyRequest.quantity is no plain int64")
	assert.Contains(t, setUpError(t, publishShop(quiet, &shop{}, wipproto.Fill(itemID, "item_id"))), "needs wipproto.Support")
}

func TestAnErrorOfConnIsStillAStatus(t *testing.T) {
	client := testpb.NewShopClient(wipproto.Conn(&testpb.Shop_ServiceDesc, failing(status.Error(codes.AlreadyExists, "twice"))))
	_, err := client.Buy(t.Context(), &testpb.BuyRequest{})
	assert.Equal(t, codes.AlreadyExists, status.Code(err))
}
