package codec_test

import (
	"database/sql"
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
