package client_test

import (
	"context"
	"encoding/json"
	"net/netip"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

func clientsOf(t *testing.T, test func(*testing.T, *wiphost.Host, *client.Client)) {
	t.Run("in process", func(t *testing.T) {
		host := wiphost.New()
		local, err := host.As(nil)
		require.NoError(t, err)
		test(t, host, client.New(local))
	})
	t.Run("HTTP", func(t *testing.T) {
		host := wiphost.New()
		h, err := host.Handler()
		require.NoError(t, err)
		test(t, host, client.New(httpHost(t, serve(t, h))))
	})
}

type Parcel struct {
	ShipBy   time.Time
	KeepFor  time.Duration
	Weights  map[string]float64
	Tags     []string
	Photo    []byte
	Note     *string
	From     wip.Path
	Gateway  netip.Addr
	Serial   int64 `json:"serial,string"`
	Extra    map[string]any
	Contents []struct{ ItemID int }
}

type Mirror struct{}

func (Mirror) Echo(p Parcel) Parcel { return p }

func TestGoValuesSurviveATripToAHost(t *testing.T) {
	clientsOf(t, func(t *testing.T, host *wiphost.Host, c *client.Client) {
		require.NoError(t, host.Mount("/mirror", &Mirror{}, host.Register("/", "mirror", &Mirror{})).Err())
		mirror := observe(t, c, "/mirror", 0)
		sent := Parcel{
			ShipBy: time.Date(2030, 1, 2, 3, 4, 5, 6, time.UTC), KeepFor: 90 * time.Minute,
			Weights: map[string]float64{"net": 1.5, "gross": 2}, Tags: []string{"庭"}, Photo: []byte{0, 255}, Note: new(""),
			From: "/a b", Gateway: netip.MustParseAddr("192.0.2.1"), Serial: 1 << 62,
			Extra: map[string]any{"a": []any{true, nil}}, Contents: []struct{ ItemID int }{{7}},
		}
		var got Parcel
		require.NoError(t, mirror.Call(t.Context(), "echo", sent, &got))
		assert.Equal(t, sent, got)

		var part struct{ KeepFor, Tags any }
		require.NoError(t, mirror.Call(t.Context(), "echo", Parcel{From: "/", KeepFor: time.Second}, &part))
		assert.Equal(t, "1s", part.KeepFor)
		assert.Equal(t, []any{}, part.Tags)
	})
}

func TestAnObjectSwappedOnAHostIsNotCalled(t *testing.T) {
	clientsOf(t, func(t *testing.T, host *wiphost.Host, c *client.Client) {
		counter := host.Register("/", "counter", &Counter{})
		first, second := &Counter{}, &Counter{}
		mount := host.Mount("/todos/current", first, counter)
		current := observe(t, c, "/todos/current", 0)
		mount.Remove()
		require.NoError(t, host.Mount("/todos/current", second, counter).Err())

		requireCode(t, wip.CodeValidatorMismatch, current.Call(t.Context(), "add", AddArgs{By: 1}, nil))
		assert.Zero(t, first.n+second.n)
	})
}

type Well struct{}

type Shaft struct{ Depth json.RawMessage }

func (Well) Dig(args struct{ Levels int }) Shaft {
	return Shaft{json.RawMessage(strings.Repeat("[", args.Levels) + strings.Repeat("]", args.Levels))}
}

func TestTheDeepestJSONThatAHostSendsIsValid(t *testing.T) {
	clientsOf(t, func(t *testing.T, host *wiphost.Host, c *client.Client) {
		require.NoError(t, host.Mount("/well", &Well{}, host.Register("/", "well", &Well{}, registry.ReadOnly("Dig"))).Err())
		well := observe(t, c, "/well", 0)
		var got json.RawMessage
		require.NoError(t, well.Call(t.Context(), "dig", `{"levels":9000}`, &got))
		assert.Len(t, got, len(`{"depth":}`)+2*9000)
		requireCode(t, wip.CodeInternal, well.Call(t.Context(), "dig", `{"levels":9001}`, nil))
	})
}

type Label struct{ text string }

func (l *Label) WIPDescription(context.Context) (string, error) { return l.text, nil }
func (l *Label) Rename(args struct{ Text string })              { l.text = args.Text }
func (l *Label) Text() string                                   { return l.text }

func TestAnObjectGoesOnAfterChangingItsOwnDescriptionOnAHost(t *testing.T) {
	clientsOf(t, func(t *testing.T, host *wiphost.Host, c *client.Client) {
		require.NoError(t, host.Mount("/label", &Label{"old"}, host.Register("/", "label", &Label{}, registry.ReadOnly("Text"))).Err())
		label, others := observe(t, c, "/label", 0), observe(t, c, "/label", 0)
		require.NoError(t, label.Call(t.Context(), "rename", `{"text":"new"}`, nil))
		assert.Equal(t, "new", label.Seen().Description.Value)
		require.NoError(t, label.Call(t.Context(), "text", nil, nil))
		requireCode(t, wip.CodeValidatorMismatch, others.Call(t.Context(), "text", nil, nil))
	})
}

// A Meter's description shows its value.
type Meter struct{ N int }

func (g *Meter) WIPDescription(context.Context) (string, error) { return strconv.Itoa(g.N), nil }
func (g *Meter) Set(args struct{ N int })                       { g.N = args.N }

func TestEightClientsLoseNoUpdateOfAValueThatADescriptionShows(t *testing.T) {
	const clients, increments = 8, 50
	// Each way gets the value that the client last knew of, and returns the one to build on.
	for name, read := range map[string]func(meter *client.Object, own int, fresh bool) int{
		"from the description": func(meter *client.Object, _ int, _ bool) int {
			return must(strconv.Atoi(meter.Seen().Description.Value))
		},
		"from its own last write": func(meter *client.Object, own int, fresh bool) int {
			if fresh {
				return must(strconv.Atoi(meter.Seen().Description.Value))
			}
			return own
		},
	} {
		t.Run(name, func(t *testing.T) {
			host, value := wiphost.New(), &Meter{}
			host.Mount("/meter", value, host.Register("/", "meter", value))
			endpoint := serve(t, must(host.Handler()))
			var all sync.WaitGroup
			for range clients {
				all.Go(func() {
					c := must(client.Open(endpoint))
					var meter *client.Object
					for done, n := 0, 0; done < increments; {
						fresh := meter == nil
						if fresh {
							meter = must(c.Lookup(t.Context(), "/meter"))
						}
						n = read(meter, n, fresh) + 1
						switch err := meter.Call(t.Context(), "set", map[string]int{"n": n}, nil); {
						case wip.CodeOf(err) == wip.CodeValidatorMismatch:
							meter = nil
						case !assert.NoError(t, err):
							return
						default:
							done++
							if done%5 == 0 { // the cache must not pair an old description with a new validator either
								meter = nil
							}
						}
					}
				})
			}
			all.Wait()
			assert.Equal(t, strconv.Itoa(clients*increments), observe(t, client.New(must(host.As(nil))), "/meter", 0).Seen().Description.Value)
		})
	}
}
