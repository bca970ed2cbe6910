package wipproto_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/anypb"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wipproto"
	"github.com/wipgo/wipgo/wiphost/wipproto/internal/testpb"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

func newUser() *testpb.User {
	return &testpb.User{Name: "al", HashedPassword: "x", Pin: 1234, Login: &testpb.User_ApiKey{ApiKey: wrapperspb.String("k")}}
}

// returning has one operation, which returns its value.
type returning[T any] struct{ value T }

func (r returning[T]) Get(context.Context) T { return r.value }

func returns[T any](t *testing.T, value T, options ...registry.Option) answer {
	t.Helper()
	return serve(t, publish(wipproto.Support(), returning[T]{}, returning[T]{value}, append(options, registry.ReadOnly("Get"))...)).call("get", `{}`)
}

type embedsUser struct{ *testpb.User }

var omitSecrets = registry.Options(
	registry.For[testpb.User](registry.OmitFields("HashedPassword", "Pin")), registry.For[testpb.User_ApiKey](registry.OmitFields("ApiKey")))

func TestACredentialInAResultIsASetUpError(t *testing.T) {
	for _, server := range []any{returning[*testpb.User]{}, returning[*testpb.Team]{}, returning[embedsUser]{}} {
		message := setUpError(t, publish(wipproto.Support(), server, server))
		assert.Contains(t, message, `wipgo.test.User.hashed_password looks like a credential, and results would show it; `+
			`leave it out with registry.For[testpb.User](registry.OmitFields("HashedPassword")), or publish it with registry.For[testpb.User](registry.Reveal("HashedPassword"))`)
		assert.Contains(t, message, "wipgo.test.User.pin has debug_redact")
		assert.Contains(t, message, `registry.For[testpb.User_ApiKey](registry.OmitFields("ApiKey"))`)
	}
}

func TestTheWaysOutOfThatErrorWork(t *testing.T) {
	assert.Equal(t, `{"name":"al"}`, string(returns(t, newUser(), omitSecrets).Result))
	assert.Equal(t, `{"user":{"name":"al"}}`, string(returns(t, embedsUser{newUser()}, omitSecrets).Result))

	team := &testpb.Team{Teams: []*testpb.Team{{Lead: newUser()}}}
	assert.Equal(t, `{"teams":[{"lead":{"name":"al"}}]}`, string(returns(t, team, omitSecrets).Result))
	assert.True(t, proto.Equal(newUser(), team.Teams[0].Lead), "the service's own message is as it was")

	assert.Equal(t, `{"name":"al","hashed_password":"x","pin":1234}`, string(returns(t, newUser(),
		registry.For[testpb.User](registry.Reveal("HashedPassword", "Pin"), registry.OmitFields("Login"))).Result))
}

func TestACredentialWhoseTypeShowsOnlyInTheResultIsNotSent(t *testing.T) {
	packed, err := anypb.New(newUser())
	require.NoError(t, err)
	assert.Equal(t, wip.CodeInternal, returns(t, packed).Error.Code)
	assert.Equal(t, `{"@type":"type.googleapis.com/wipgo.test.User","name":"al"}`, string(returns(t, packed, omitSecrets).Result))
	assert.Equal(t, wip.CodeInternal, returns[any](t, &testpb.User{Pin: 1234}, registry.For[testpb.User](registry.Reveal("HashedPassword"))).Error.Code)
}

type signUp struct{}

func (signUp) Join(u *testpb.User) int32 { return u.Pin }

func TestACredentialMayBeAnArgumentAndAnOmittedFieldMayNot(t *testing.T) {
	assert.Equal(t, `1234`, serve(t, publish(wipproto.Support(), signUp{}, signUp{})).result("join", `{"pin":1234}`))

	e := serveShop(t, &shop{}, registry.For[testpb.Item](registry.OmitFields("Id")))
	assert.Contains(t, e.call("echo", `{"best":{"id":"1"}}`).Error.Message, `best: unknown member "id"`)
	assert.Contains(t, e.call("echo", `{"category":{"items":[{"id":"1"}]}}`).Error.Message, "category.items[0].id: this field cannot be set")
}

func TestAHiddenMessageIsLeftOutWhereverItLies(t *testing.T) {
	hidden, shown := &testpb.Item{Name: "hidden"}, &testpb.Item{Name: "shown"}
	packed, err := anypb.New(hidden)
	require.NoError(t, err)
	category := &testpb.Category{Items: []*testpb.Item{hidden, shown}, ByName: map[string]*testpb.Item{"h": hidden}, Best: hidden}
	sample := &testpb.Sample{
		Items: []*testpb.Item{hidden, shown, hidden}, Shelves: map[int32]*testpb.Item{1: hidden, 2: shown}, Best: hidden,
		Payment: &testpb.Sample_Barter{Barter: hidden}, Packed: packed, Category: &testpb.Category{Children: []*testpb.Category{category}},
	}
	host := publishShop(wipproto.Support(), &shop{
		echo: func(*testpb.Sample) *testpb.Sample { return sample },
		buy:  func(context.Context, *testpb.BuyRequest) (*testpb.Item, error) { return hidden, nil },
	})
	host.Use(middleware.HideObjects(func(_ context.Context, item *testpb.Item) bool { return item.GetName() == "hidden" }))
	e := serve(t, host)
	for field, want := range map[string]string{
		"items": `[{"id":"0","name":"shown"}]`, "shelves": `[{"key":2,"value":{"id":"0","name":"shown"}}]`,
		"category": `{"children":[{"items":[{"name":"shown"}]}]}`, "best": "", "payment": "", "packed": "",
	} {
		assert.Equal(t, want, e.field("echo", `{}`, field), field)
	}
	assert.Len(t, category.Items, 2, "the service's own message is as it was")
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, e.call("buy", `{}`).Error.Code, "a whole result cannot be left out")
}

type shelf struct{ Best *testpb.Item }

func (s *shelf) Rename(args struct{ Name string }) { s.Best.Name = args.Name }

func TestAMessageInAnExposedStructIsDataAndNoChild(t *testing.T) {
	host := wiphost.New(wipproto.Support())
	host.Expose("/shelf", &shelf{&testpb.Item{Id: 1}})
	wiptest.Do(t, host, nil, "/shelf", "rename", `{"name":"pen"}`)
	assert.Equal(t, map[string]any{"best": map[string]any{"id": "1", "name": "pen"}}, wiptest.Call[map[string]any](t, host, nil, "/shelf", "get", nil))
}

func TestAnUpdateCannotWipeAnOmittedFieldOfAMessage(t *testing.T) {
	for _, value := range []any{&struct{ Owner *testpb.User }{}, &struct{ Teams []*testpb.Team }{}} {
		host := wiphost.New(wipproto.Support())
		host.Expose("/it", value, omitSecrets, registry.Updatable())
		assert.Contains(t, setUpError(t, host), "would wipe wipgo.test.User.hashed_password")
	}
}
