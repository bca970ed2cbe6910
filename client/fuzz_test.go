package client_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"path"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/vectors"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

const (
	soundObject    = `{"object":{"name":"ab","interfaces":[{"scope":"/","name":"n"}],"ref":"r","validator":"AQ=="}}`
	soundInterface = `{"interface":{"scope":"/","name":"n"},"descriptor":{"format":"wip-interface/1","types":[{"name":"T","definition":
		{"kind":"union","cases":[{"name":"ok","payload":{"kind":"list","items":{"kind":"entry"}}},{"name":"no"}]}}],
		"operations":[{"name":"run","parameters":[],"returns":{"type":{"kind":"named","name":"T"}}}]}}`
	soundResult = `{"result":{"$case":"ok","value":["/a"]},"validator":"Ag=="}`
)

// FuzzResponses holds that every response has exactly one class, and that one
// which is accepted means what it says.
func FuzzResponses(f *testing.F) {
	for _, v := range vectors.Load[responseVector](f, "responses") {
		f.Add(uint16(v.Status), []byte(v.Body))
	}
	for _, body := range []string{soundObject, soundInterface, soundResult} {
		f.Add(uint16(200), []byte(body))
	}
	f.Fuzz(func(t *testing.T, status uint16, body []byte) {
		host := replying(t, int(status), wire.ContentType, fixed(string(body)))
		for _, route := range wire.Routes {
			err := askOn(t.Context(), host, route)
			require.NotContains(t, classOf(err), "unclassified")
			if err == nil {
				require.EqualValues(t, 200, status)
				require.NoError(t, jsonio.Inspect(body, 10_000))
			}
		}
		if o, err := host.Observe(t.Context(), "/ab", 1); err == nil {
			require.JSONEq(t, string(body), string(wire.AppendObservation(nil, &o)))
		}
		if result, err := host.CallOperation(t.Context(), plainCall); err == nil {
			var want struct {
				Result    json.RawMessage `json:"result"`
				Validator string          `json:"validator"`
			}
			require.NoError(t, json.Unmarshal(body, &want))
			require.Equal(t, string(want.Result), string(result.Value))
			require.Equal(t, want.Validator, result.Validator.Value)
		}
		for _, route := range wire.Routes {
			callAmongSoundAnswers(t, route, body)
		}
	})
}

// callAmongSoundAnswers takes a Client through a whole call, with body as the
// answer on one route.
func callAmongSoundAnswers(t *testing.T, route wip.Route, body []byte) {
	bodies := map[wip.Route]string{wip.RouteObserve: soundObject, wip.RouteFetchInterface: soundInterface, wip.RouteCallOperation: soundResult}
	bodies[route] = string(body)
	calls := 0
	c := client.New(replying(t, 200, wire.ContentType, func(r *http.Request) []byte {
		asked := wip.Route(path.Base(r.URL.Path))
		if asked == wip.RouteCallOperation {
			calls++
		}
		return []byte(bodies[asked])
	}))
	object, err := c.Observe(t.Context(), "/ab", 0)
	if err != nil {
		return
	}
	var paths []wip.Path
	err = object.Call(t.Context(), "run", nil, &paths)
	mayHaveRun := err == nil || errors.Is(err, client.ErrOutcomeUnknown) ||
		errors.As(err, new(*client.DomainFailure)) || errors.As(err, new(*client.ResultError))
	require.LessOrEqual(t, calls, 1)
	require.Equal(t, calls == 1, mayHaveRun, "%v", err)
}
