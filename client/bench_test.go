package client_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"path"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

// The Host's answers are fixed bytes with no socket, so all of the time is the client's.

type record struct {
	ID       int      `json:"id"`
	Title    string   `json:"title"`
	Done     bool     `json:"done"`
	Priority int      `json:"priority"`
	Score    float64  `json:"score"`
	Tags     []string `json:"tags"`
}

var sample = record{ID: 4711, Title: "Water the tomatoes", Priority: 3, Score: 0.75, Tags: []string{"garden", "daily", "summer"}}

func recordType() wip.Type {
	t := wip.Type{Kind: wip.KindRecord}
	for _, f := range [][2]string{{"id", "integer"}, {"title", "string"}, {"done", "boolean"}, {"priority", "integer"}, {"score", "number"}} {
		t.Fields = append(t.Fields, wip.Field{Name: f[0], Required: true, Type: wip.Type{Kind: wip.Kind(f[1])}})
	}
	t.Fields = append(t.Fields, wip.Field{Name: "tags", Required: true, Type: wip.Type{Kind: wip.KindList, Items: &wip.Type{Kind: wip.KindString}}})
	return t
}

// runner returns an Object whose operation "run" returns want, and that answer's body.
func runner(t testing.TB, returns wip.Type, want any) (*client.Object, []byte) {
	value, err := json.Marshal(want)
	require.NoError(t, err)
	d := wip.Descriptor{Operations: []wip.Operation{{Name: "run", Parameters: recordType().Fields, Returns: wip.Returns{Type: returns}}}}
	bodies := map[string][]byte{
		"observe":         []byte(soundObject),
		"fetch_interface": wire.AppendInterface(nil, &wip.Interface{Reference: wip.Reference{Scope: "/", Name: "n"}}, d.AppendJSON(nil)),
		"call_operation":  wire.CloseResult(append(wire.OpenResult(nil), value...), []byte(one)),
	}
	host := replying(t, 200, wire.ContentType, func(r *http.Request) []byte { return bodies[path.Base(r.URL.Path)] })
	return observe(t, client.New(host), "/ab", 0), bodies["call_operation"]
}

func benchmarkCall[T any](b *testing.B, returns wip.Type, want T) {
	object, answer := runner(b, returns, want)
	b.Run("client", func(b *testing.B) {
		var got T
		b.ReportAllocs()
		for b.Loop() {
			if err := object.Call(b.Context(), "run", &sample, &got); err != nil {
				b.Fatal(err)
			}
		}
		require.Equal(b, want, got)
	})
	b.Run("by hand, unchecked", func(b *testing.B) {
		plain := fixedClient(200, wire.ContentType, func(*http.Request) []byte { return answer })
		var got struct{ Result T }
		b.ReportAllocs()
		for b.Loop() {
			body, _ := json.Marshal(&sample)
			response, err := plain.Post("http://127.0.0.1/run", wire.ContentType, bytes.NewReader(body))
			if err != nil {
				b.Fatal(err)
			}
			got.Result = *new(T)
			if err := json.NewDecoder(response.Body).Decode(&got); err != nil {
				b.Fatal(err)
			}
			_ = response.Body.Close()
		}
		require.Equal(b, want, got.Result)
	})
}

func BenchmarkSmallCall(b *testing.B) { benchmarkCall(b, recordType(), sample) }

func BenchmarkThousandRecords(b *testing.B) {
	benchmarkCall(b, wip.Type{Kind: wip.KindList, Items: new(recordType())}, slices.Repeat([]record{sample}, 1000))
}

// listing returns the body of an observation of /todos with n children.
func listing(n int) []byte {
	o := wip.Observation{Object: wip.Object{Name: "todos"}}
	for i := range n {
		o.Children = append(o.Children, wip.Observation{Object: wip.Object{
			Name: fmt.Sprint(i), Description: wip.Some(sample.Title), Interfaces: []wip.Reference{taskRef},
			Ref: wip.Some(fmt.Sprintf("%022d", i)), Validator: wip.Some(fmt.Sprintf("%024d", i)),
		}})
	}
	return wire.AppendObservation(nil, &o)
}

func BenchmarkObserve(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		body := listing(n)
		host := replying(b, 200, wire.ContentType, func(*http.Request) []byte { return body })
		warm := client.New(host)
		for _, way := range []struct {
			name string
			run  func() error
		}{
			{"transport", func() error { _, err := host.Observe(b.Context(), "/todos", 1); return err }},
			{"new cache", func() error { _, err := client.New(host).Observe(b.Context(), "/todos", 1); return err }},
			{"warm cache", func() error { _, err := warm.Observe(b.Context(), "/todos", 1); return err }},
			{"by hand, unchecked", func() error { return json.Unmarshal(body, new(plainObservation)) }},
		} {
			b.Run(fmt.Sprint(n, "/", way.name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					require.NoError(b, way.run())
				}
			})
		}
	}
}

type plainObservation struct {
	Object struct {
		Name        string          `json:"name"`
		Description string          `json:"description"`
		Interfaces  []wip.Reference `json:"interfaces"`
		Ref         string          `json:"ref"`
		Validator   string          `json:"validator"`
	} `json:"object"`
	Children []plainObservation `json:"children"`
}
