package codec_test

import (
	"context"
	"database/sql"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

var updatable = servetest.Setup{Expose: true, Options: []registry.Option{registry.Updatable()}, Middleware: []wiphost.Middleware{middleware.Validate()}}

func TestUpdateSetsOnlyWhatIsSentAndOnlyIfAllIsValid(t *testing.T) {
	type contact struct {
		ID    int
		Name  string `validate:"required"`
		Email string `validate:"omitempty,email"`
		Rank  int    `default:"3"`
		Age   *int   `validate:"min=1"`
		Note  sql.NullString
		Seen  int    `wip:"volatile"`
		Token string `json:"-"`
		*Point
	}
	value := &contact{ID: 1, Name: "Al", Email: "al@example.com", Rank: 7, Age: new(30), Token: "t"}
	before := *value
	s := updatable.Serve(t, value)
	assert.Equal(t, "(name?: string, email?: string, rank?: integer, age?: <union clear | set(integer)>, "+
		"note?: <union clear | set(string)>, x?: integer, y?: integer) unit", s.Signature("update"))

	s.Result("update", `{}`)
	for arguments, says := range map[string]string{
		`{"rank":1,"name":""}`:                       "name: must not be empty",
		`{"rank":1,"email":"x"}`:                     "email: must be an email address",
		`{"rank":1,"age":{"$case":"set","value":0}}`: "age: must be at least 1",
		`{"rank":1,"id":2}`:                          "unknown member",
		`{"rank":1,"token":"x"}`:                     "unknown member",
	} {
		assert.Contains(t, s.Failure(wip.CodeInvalidArguments, "update", arguments), says)
	}
	require.Equal(t, before, *value)

	s.Result("update", `{"email":"","age":{"$case":"clear"},"note":{"$case":"set","value":""},"x":5}`)
	assert.Equal(t, contact{ID: 1, Name: "Al", Rank: 7, Note: sql.NullString{Valid: true}, Token: "t", Point: &Point{X: 5}}, *value)
}

func TestAnUpdateThatCannotWorkIsASetUpError(t *testing.T) {
	type period struct {
		From int
		To   int `validate:"gtfield=From"`
	}
	assert.Contains(t, updatable.Mistakes(t, &period{}), `the rule "gtfield=From" names a field that an update may not send`)
	type book struct{ Leaves []Leaf }
	assert.Contains(t, updatable.Mistakes(t, &book{}), "would wipe Leaf.draft")
	assert.Contains(t, updatable.Mistakes(t, &forms{}), "has no field that get would return")
	assert.Contains(t, servetest.With(registry.Updatable()).Mistakes(t, &Task{}), "only Expose")
}

func TestALenientUpdateLeavesOutAFieldThatGetShowsOnlyInPart(t *testing.T) {
	type backend struct {
		Address string
		APIKey  *string
	}
	lenient := servetest.Setup{Expose: true, Options: []registry.Option{registry.Lenient(), registry.Updatable()}}
	s := lenient.Serve(t, &struct {
		Name     string
		Backends []backend
	}{})
	assert.Equal(t, "(name?: string) unit", s.Signature("update"))
	assert.Contains(t, s.Log.String(), "would wipe the fields in it that get leaves out")
}

func TestAnUpdateCannotOverwriteWhatIsHiddenFromItsCaller(t *testing.T) {
	hiding := updatable
	hiding.Middleware = []wiphost.Middleware{middleware.HideObjects(func(_ context.Context, p Point) bool { return p.X < 0 })}
	for _, value := range []any{
		&struct{ Route []Point }{},
		&struct{ Places map[string]*Point }{},
		&struct{ Home *Point }{},
		&struct{ Trip struct{ Stops []Point } }{},
		&struct{ Extra any }{},
	} {
		assert.Contains(t, hiding.Mistakes(t, value), "would overwrite values that HideObjects hides", "%T", value)
	}

	value := &struct{ Route []Point }{[]Point{{X: -1}, {X: 1}}}
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)))
	host.Expose("/it", value, registry.Updatable())
	serving, err := host.As(nil)
	require.NoError(t, err)
	observed, err := serving.Observe(t.Context(), "/it", 0)
	require.NoError(t, err)
	host.Use(hiding.Middleware...)
	_, err = serving.CallOperation(t.Context(), wip.Call{Path: "/it", Interface: observed.Object.Interfaces[0], Operation: "update", Arguments: []byte(`{"route":[]}`)})
	assert.Equal(t, wip.CodeInternal, wip.CodeOf(err), "a rule that comes late")
	assert.Len(t, value.Route, 2)
}

func TestARuleAboutTheUpdatedStructItselfIsNoMistake(t *testing.T) {
	type pin struct{ Label string }
	hiding := updatable
	hiding.Middleware = []wiphost.Middleware{middleware.HideObjects(func(_ context.Context, p *pin) bool { return p.Label == "private" })}
	value := new(pin)
	hiding.Serve(t, value).Result("update", `{"label":"home"}`)
	assert.Equal(t, "home", value.Label)
}
