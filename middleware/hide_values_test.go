package middleware_test

import (
	"context"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/wiptest"
)

type (
	Leaflet struct {
		ID    int
		Draft bool
	}
	Library struct {
		Leaflets map[int]*Leaflet
		ByTag    map[string][]*Leaflet
	}
	// A leafletRow wraps a record, as the Objects of tree.Rows usually do.
	leafletRow struct{ record *Leaflet }
)

func (l *Leaflet) Retract() *Leaflet    { l.Draft = true; return l }
func (l *Leaflet) RetractCopy() Leaflet { l.Draft = true; return *l }
func (l *Library) Search() []*Leaflet   { return l.ByTag["news"] }
func (l *Library) Latest() *Leaflet     { return l.Leaflets[2] }
func (r leafletRow) Retract() *Leaflet  { return r.record.Retract() }

func newLibrary() *Library {
	published, draft := &Leaflet{ID: 1}, &Leaflet{ID: 2, Draft: true}
	return &Library{map[int]*Leaflet{1: published, 2: draft}, map[string][]*Leaflet{"news": {draft, published}}}
}

func quietHost() *wiphost.Host { return wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler))) }

var hideDrafts = middleware.HideObjects(func(ctx context.Context, l *Leaflet) bool { return l.Draft && outsiders(ctx) })

func TestAHiddenValueIsLeftOutOfResults(t *testing.T) {
	host := quietHost()
	host.Expose("/library", newLibrary(), registry.ReadOnly("Search", "Latest"))
	host.Use(hideDrafts)

	assert.Equal(t, []Leaflet{{ID: 1}}, wiptest.Call[[]Leaflet](t, host, "guest", "/library", "search", nil))
	assert.Equal(t, map[string][]*Leaflet{"news": {{ID: 1}}}, wiptest.Call[Library](t, host, "guest", "/library", "get", nil).ByTag)
	wiptest.Refused(t, host, "guest", "/library", "latest", nil, wip.CodeInternal)

	assert.Len(t, wiptest.Call[[]Leaflet](t, host, "staff", "/library", "search", nil), 2)
	assert.Equal(t, 2, wiptest.Call[Leaflet](t, host, "staff", "/library", "latest", nil).ID)
}

func TestTheObjectThatWasCalledMayReturnItself(t *testing.T) {
	for _, operation := range []string{"retract", "retract_copy"} {
		host := quietHost()
		host.Expose("/library", newLibrary())
		host.Use(hideDrafts)
		assert.Equal(t, Leaflet{1, true}, wiptest.Call[Leaflet](t, host, "guest", "/library/leaflets/1", operation, nil))
	}
}

func TestARuleForARecordCoversTheObjectThatRowsMakesOfIt(t *testing.T) {
	type shelf struct{}
	host, library := quietHost(), newLibrary()
	iface := host.Register("/", "leaflet", leafletRow{})
	host.Mount("/rows", shelf{}, tree.For[leafletRow](iface), tree.Rows(
		func(context.Context, shelf) ([]*Leaflet, error) { return library.Search(), nil },
		func(_ context.Context, _ shelf, id int) (*Leaflet, error) { return library.Leaflets[id], nil },
		func(l *Leaflet) (leafletRow, tree.Row[int]) { return leafletRow{l}, tree.Row[int]{Key: l.ID} }))
	host.Use(hideDrafts)

	guest, err := host.As("guest")
	require.NoError(t, err)
	seen, err := guest.Observe(t.Context(), "/rows", 1)
	require.NoError(t, err)
	require.Len(t, seen.Children, 1)
	assert.Equal(t, "1", seen.Children[0].Object.Name)
	assert.Equal(t, "not_found", outcomeOf(guest.Observe(t.Context(), "/rows/2", 0)))
	assert.True(t, wiptest.Call[Leaflet](t, host, "guest", "/rows/1", "retract", nil).Draft, "its own record")
}

func TestARuleThatCanMatchNothingIsASetUpMistake(t *testing.T) {
	o := newOffice(t)
	o.Use(hideDrafts)
	_, err := o.Handler()
	assert.ErrorContains(t, err, "a policy is about *middleware_test.Leaflet, and no Object")

	later := quietHost()
	later.Register("/", "leaflet", (*Leaflet)(nil))
	later.Use(hideDrafts)
	_, err = later.Handler()
	assert.NoError(t, err, "its Interface is registered, so it may yet be mounted")
}

func TestATypoInAPolicyThatComesWhileServingFailsOnlyItsInterface(t *testing.T) {
	o := newOffice(t)
	view := o.as("staff")
	o.Use(middleware.Deny(outsiders, o.write, "shread"))
	assert.Equal(t, "ok", outcomeOf(view.Observe(t.Context(), "/desk", 1)))
	assert.Equal(t, "ok", o.call("guest", "/desk/open", "text"))
	assert.Equal(t, "internal", o.call("guest", "/desk/open", "shred"))
}

func TestAnOutageDoesNotGiveAwayAHiddenPath(t *testing.T) {
	o := newOffice(t)
	o.Mount("/vault", &memoDesk{}, tree.Transact(func(context.Context, bool, func(context.Context) error) error { return assert.AnError }))
	o.Use(middleware.HidePath(outsiders, "/vault"))
	assert.Equal(t, "not_found", outcomeOf(o.as("guest").Observe(t.Context(), "/vault/gold", 0)))
	assert.Equal(t, "ok", outcomeOf(o.as("guest").Observe(t.Context(), "/", 1)))
	assert.Equal(t, "internal", outcomeOf(o.as("staff").Observe(t.Context(), "/vault/gold", 0)))
}
