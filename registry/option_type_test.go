package registry_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type (
	suit string
	rank int
)

func TestAnEnumsCasesAreNamedByTheirValues(t *testing.T) {
	low, high := registry.Constant(rank(1), "rankLow", ""), registry.Constant(rank(2), "RankVeryHigh", "")
	for _, c := range []struct {
		echo       any
		option     registry.Option
		want, last string
	}{
		{&servetest.Echo[suit]{}, registry.Enum[suit]("Hearts", "Hearts", ""), "Suit<enum Hearts | >", `""`},
		{&servetest.Echo[slog.Level]{}, registry.Enum(slog.LevelInfo, slog.LevelWarn), "Level<enum INFO | WARN>", `"WARN"`},
		{&servetest.Echo[time.Month]{}, registry.Enum(time.May, time.June), "Month<enum May | June>", `"June"`},
		{&servetest.Echo[rank]{}, registry.Options(low, high, registry.Constant(rank(2), "RankTop", "")), "Rank<enum low | very_high>", `"very_high"`},
		{&servetest.Echo[rank]{}, registry.Options(registry.Enum(rank(2)), low, high), "Rank<enum very_high>", `"very_high"`},
	} {
		s := servetest.With(c.option).Serve(t, c.echo)
		assert.Equal(t, c.want, s.Spell(&s.Descriptor.Operation("echo").Returns.Type))
		assert.Equal(t, c.last, s.Result("echo", `{"v":`+c.last+`}`))
	}
	assert.Contains(t, servetest.With(registry.Enum(rank(1))).Mistakes(t, &servetest.Echo[rank]{}), "the value 1 of rank has no name")
	assert.Contains(t, servetest.With(low, registry.Constant(rank(2), "Low", "")).Mistakes(t, &servetest.Echo[rank]{}), `two cases are named "low"`)
}

type (
	event   interface{ happened() }
	DoorLog struct{ Open bool }
	tick    struct{}
)

func (DoorLog) happened() {}
func (*tick) happened()   {}

func TestAUnionGivesTheMethodTheListedTypes(t *testing.T) {
	value := &servetest.Taker[struct{ Events []event }]{}
	s := servetest.With(registry.Union[event](DoorLog{}, (*tick)(nil))).Serve(t, value)
	s.Result("take", `{"events":[{"$case":"tick"},{"value":{"open":true},"$case":"door_log"}]}`)
	assert.Equal(t, []event{&tick{}, DoorLog{true}}, value.Got.Events)

	assert.Contains(t, servetest.With(registry.Union[event](DoorLog{}, &DoorLog{})).Mistakes(t, value), `two cases are named "door_log"`)
}

func TestCasesAreDocumented(t *testing.T) {
	d := servetest.With(
		registry.Union[event](DoorLog{}), registry.For[DoorLog](registry.Doc("A door moved.")),
		registry.Constant(rank(1), "Low", "The least."),
	).Serve(t, &servetest.Echo[map[rank]event]{}).Descriptor
	docs := map[string]string{}
	for _, decl := range d.Types {
		for _, c := range decl.Definition.Cases {
			docs[c.Name] = c.Documentation.Summary
		}
	}
	assert.Equal(t, map[string]string{"door_log": "A door moved.", "low": "The least."}, docs)
}

func TestOmitFieldsWorksInBothDirections(t *testing.T) {
	type Login struct{ Name, Hash string }
	type account struct {
		Login
		Done chan int
	}
	setup := servetest.With(registry.For[*account](registry.OmitFields("Hash", "Done")))
	assert.Equal(t, `{"name":"ann"}`, setup.Serve(t, servetest.Give(account{Login: Login{"ann", "secret"}})).Result("give", `{}`))
	setup.Serve(t, &servetest.Taker[account]{}).Failure(wip.CodeInvalidArguments, "take", `{"name":"ann","hash":"mine"}`)
}

type user struct{ Name string }

func TestConvertPublishesAPointerAsAnEntry(t *testing.T) {
	ann := &user{"ann"}
	setup := servetest.With(registry.Convert(
		func(ctx context.Context, u *user) (wip.Path, error) {
			if u.Name == "" {
				return "", wip.NotFound("too late to refuse")
			}
			return tree.Path(ctx).Child(u.Name), nil
		},
		func(ctx context.Context, entry wip.Path) (*user, error) {
			switch entry {
			case tree.Path(ctx).Child("ann"):
				return ann, nil
			case "/bad":
				return nil, wip.InvalidArguments("it is no user")
			case "/secret":
				return nil, wip.PermissionDenied("not yours")
			case "/broken":
				return nil, errors.New("hunter2")
			}
			return nil, nil
		}))
	type args struct {
		Owner *user
		Team  []user `json:",omitempty"`
	}
	value := &servetest.Taker[args]{}
	s := setup.Serve(t, value)
	assert.Equal(t, "(owner?: entry, team?: [entry]) unit", s.Signature("take"))
	s.Result("take", `{"owner":"/it/ann","team":["/it/ann"]}`)
	assert.Same(t, ann, value.Got.Owner)
	assert.Equal(t, []user{*ann}, value.Got.Team)
	assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "take", `{"team":["/bad"]}`), "team[0]: it is no user")
	assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "take", `{"team":["/nil"]}`), "team[0]: it stands for nothing")
	s.Failure(wip.CodePermissionDenied, "take", `{"owner":"/secret"}`)
	assert.NotContains(t, s.Failure(wip.CodeInternal, "take", `{"owner":"/broken"}`), "hunter2")

	assert.Equal(t, `{"team":["/it/bob"]}`, setup.Serve(t, servetest.Give(args{Team: []user{{"bob"}}})).Result("give", `{}`))
	setup.Serve(t, servetest.Give(&user{})).Failure(wip.CodeOperationOutcomeUnknown, "give", `{}`)
	setup.Serve(t, servetest.Give[*user](nil)).Failure(wip.CodeOperationOutcomeUnknown, "give", `{}`)
}

func TestConvertNeedsTheFunctionOfEachDirectionInUse(t *testing.T) {
	mistakes := servetest.With(registry.Convert[user, string](nil, nil)).Mistakes(t, &servetest.Echo[user]{})
	assert.Contains(t, mistakes, "args.V: the conversion of user cannot decode it")
	assert.Contains(t, mistakes, "result: the conversion of user cannot encode it")
}

func TestSharedOptionsReachEveryInterfaceAndOwnOptionsOne(t *testing.T) {
	host := wiphost.New(wiphost.Declare(registry.Constant(suit("hearts"), "", "")))
	cases := func(name string, options ...registry.Option) int {
		i := host.Register("/", name, &servetest.Echo[suit]{}, options...)
		require.NoError(t, i.Err())
		return len((*interfaces.Handle)(i).Definition().View(nil).Descriptor.Types[0].Definition.Cases)
	}
	assert.Equal(t, 2, cases("more", registry.Constant(suit("clubs"), "", "")))
	assert.Equal(t, 1, cases("plain"))

	_, err := wiphost.New(wiphost.Declare(registry.ReadOnly("Top"))).As(nil)
	assert.ErrorContains(t, err, "registry.ReadOnly applies to no type here; put it inside registry.For")
}
