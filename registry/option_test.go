package registry_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

var errEmpty = errors.New("empty")

type (
	// A till's methods return what a test puts in it.
	till struct {
		coin *coin
		err  error
	}
	coin       struct{ Cents int }
	shortError struct{ Missing int }
	jamError   struct{ secret string }
)

func (e *shortError) Error() string { return "short" }
func (e jamError) Error() string    { return e.secret }

func (t *till) Top() (*coin, error)            { return t.coin, t.err }
func (t *till) Shake() error                   { return t.err }
func (t *till) Count() int                     { return 0 }
func (t *till) Split(n, by int) (int, int)     { return n / by, n % by }
func (t *till) Drop(context.Context, coin) int { return 1 }

var tillNames = registry.Options(registry.Params("Split", "n", "groupSize"), registry.Results("Split", "groups", "left"))

func serveTill(t *testing.T, value *till, options ...registry.Option) *servetest.Served {
	t.Helper()
	return servetest.With(tillNames, registry.Options(options...)).Serve(t, value)
}

func TestOmitAndRenameChooseTheOperations(t *testing.T) {
	s := serveTill(t, &till{}, registry.Omit("Top", "Shake"), registry.Rename("Count", "first"), registry.Rename("Count", "how many"))
	assert.Equal(t, []string{"how many", "drop", "split"}, s.Operations())
	assert.Equal(t, "0", s.Result("how many", `{}`))
	s.Failure(wip.CodeOperationNotFound, "count", `{}`)
	s.Failure(wip.CodeOperationNotFound, "shake", `{}`)
}

func TestOnlyLeavesOutAllOtherMethods(t *testing.T) {
	assert.Equal(t, []string{"count", "shake"}, serveTill(t, &till{}, registry.Only("Shake", "Count")).Operations())
}

func TestParamsAndResultsNamePositions(t *testing.T) {
	s := serveTill(t, &till{}, registry.Params("Drop", "coin"), registry.Results("Count", "total"))
	assert.Equal(t, "(n: integer, group_size: integer) {groups: integer, left: integer}", s.Signature("split"))
	assert.Equal(t, `{"groups":3,"left":1}`, s.Result("split", `{"group_size":2,"n":7}`))
	assert.Equal(t, "(cents: integer) integer", s.Signature("drop"), "a lone struct's fields stay the parameters")
	assert.Equal(t, "() integer", s.Signature("count"))
}

func TestReadOnlyMakesAnErrorsOutcomeKnown(t *testing.T) {
	s := serveTill(t, &till{err: errEmpty}, registry.ReadOnly("Top"))
	s.Failure(wip.CodeInternal, "top", `{}`)
	s.Failure(wip.CodeOperationOutcomeUnknown, "shake", `{}`)
}

func TestOptionalAndDomainFailuresAreCasesOfTheResult(t *testing.T) {
	value := &till{}
	s := serveTill(t, value,
		registry.Optional("Top"), registry.Fails("Top", "empty", errEmpty),
		registry.FailsWith[*shortError]("Top", "short"), registry.FailsWith[jamError]("Top", "jam"),
		registry.Fails("Shake", "empty", errEmpty))
	assert.Equal(t, "() <union ok(Coin{cents: integer}) | none | empty | short(ShortError{missing: integer}) | jam>", s.Signature("top"))
	assert.Equal(t, "() <union ok | empty>", s.Signature("shake"))
	assert.Equal(t, `{"$case":"ok"}`, s.Result("shake", `{}`))
	for _, c := range []struct {
		till till
		want string
	}{
		{till{coin: &coin{5}}, `{"$case":"ok","value":{"cents":5}}`},
		{till{}, `{"$case":"none"}`},
		{till{&coin{5}, fmt.Errorf("drawer: %w", errEmpty)}, `{"$case":"empty"}`},
		{till{err: fmt.Errorf("drawer: %w", &shortError{3})}, `{"$case":"short","value":{"missing":3}}`},
		{till{err: jamError{"hunter2"}}, `{"$case":"jam"}`},
		{till{err: errors.Join(jamError{}, errEmpty)}, `{"$case":"empty"}`},
	} {
		*value = c.till
		assert.Equal(t, c.want, s.Result("top", `{}`))
	}
	value.err = &shortError{}
	s.Failure(wip.CodeOperationOutcomeUnknown, "shake", `{}`)
	value.err = wip.PermissionDenied("no")
	s.Failure(wip.CodePermissionDenied, "top", `{}`)
}

func TestDocumentationOptions(t *testing.T) {
	d := serveTill(t, &till{},
		registry.Doc("Holds\r\ncoins.\r\n\r\nIt has\na drawer."), registry.MethodDoc("Top", "Shows a coin."),
		registry.For[coin](registry.Doc("Money."), registry.FieldDoc("Cents", "Its worth.")),
	).Descriptor
	assert.Equal(t, &wip.Doc{Summary: "Holds coins.", Details: wip.Some("It has\na drawer.")}, d.Documentation)
	assert.Equal(t, &wip.Doc{Summary: "Shows a coin."}, d.Operation("top").Documentation)
	assert.Nil(t, d.Operation("count").Documentation)
	assert.Equal(t, &wip.Doc{Summary: "Its worth."}, d.Operation("drop").Parameters[0].Documentation)
	require.Len(t, d.Types, 1)
	assert.Equal(t, &wip.Doc{Summary: "Money."}, d.Types[0].Documentation)
	assert.Equal(t, &wip.Doc{Summary: "Its worth."}, d.Types[0].Definition.Fields[0].Documentation)
}

func TestAMistakenOptionSaysHowToMendIt(t *testing.T) {
	for want, option := range map[string]registry.Option{
		`registry.ReadOnly: registry_test.till has no method "top"`: registry.ReadOnly("top"),

		`registry.Omit: registry_test.coin has no method "Top"`: registry.For[coin](registry.Omit("Top")),
		`has no field "cents"; use the field's name in Go`:      registry.For[coin](registry.OmitFields("cents")),
		`"Cents"; use the field's name in Go, inside`:           registry.FieldDoc("Cents", ""),
		`registry.Rename: "" is no name`:                        registry.Rename("Top", ""),
		`is also the operation "count"`:                         registry.Rename("Top", "count"),
		`registry.Fails: "\xff" is no name`:                     registry.Fails("Top", "\xff", errEmpty),
		`the error of Top's case "x" is nil`:                    registry.Fails("Top", "x", nil),
		`two cases are named "ok"`:                              registry.Fails("Top", "ok", errEmpty),
		`till.Count: it has domain failures and returns no`:     registry.Fails("Count", "empty", errEmpty),
		`till.Count: its result cannot be nil`:                  registry.Optional("Count"),
		`till.Shake: its result cannot be nil`:                  registry.Optional("Shake"),
		`it has 2 parameters and names for 1`:                   registry.Params("Split", "n"),
		`it has 2 results and names for 3`:                      registry.Results("Split", "a", "b", "c"),
		`number 2 needs a name`:                                 registry.Params("Split", "n", "_"),
		`both named "n"`:                                        registry.Params("Split", "n", "N"),
		`string cannot be an enum`:                              registry.Enum("a"),
		`int cannot be an enum`:                                 registry.Constant(1, "One", ""),
		`name a Go interface and list its implementations`:      registry.Union(coin{}),
		`a case of error has no named type`:                     registry.Union[error](nil, errEmpty),
		`an option is nil`:                                      nil,
	} {
		assert.Contains(t, servetest.With(tillNames, option).Mistakes(t, &till{}), want)
	}
}
