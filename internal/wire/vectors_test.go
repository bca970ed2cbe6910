package wire_test

import (
	"cmp"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/vectors"
	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/wip"
)

func TestRequestVectors(t *testing.T) {
	type vector struct {
		Name, Body string
		Route      wip.Route
		BodyBase64 []byte
		WellFormed bool
	}
	for _, v := range vectors.Load[vector](t, "requests") {
		t.Run(v.Name, func(t *testing.T) {
			body := append(v.BodyBase64, v.Body...)
			var q wire.Request
			err := cmp.Or(q.Parse(v.Route, body, 64), q.Check(v.Route), jsonio.Inspect(body, 64))
			if !v.WellFormed {
				require.Error(t, err)
				return
			}
			require.NoError(t, err)
			require.NoError(t, q.Sendable(v.Route))
			assert.JSONEq(t, v.Body, string(q.Append(nil, v.Route)), "a client writes what a Host reads")
		})
	}
}

func TestHTTPVectors(t *testing.T) {
	type vector struct {
		Name, Method, Route string
		Headers             map[string]string
		Status              int
	}
	for _, v := range vectors.Load[vector](t, "http") {
		t.Run(v.Name, func(t *testing.T) {
			r := httptest.NewRequestWithContext(t.Context(), v.Method, "/v1/"+v.Route, nil)
			for name, value := range v.Headers {
				r.Header.Set(name, value)
			}
			status := http.StatusNotFound
			if slices.ContainsFunc(wire.Routes[:], func(route wip.Route) bool { return wire.Suffix(route) == r.URL.Path }) {
				status, _ = wire.Screen(r)
			}
			assert.Equal(t, v.Status, cmp.Or(status, http.StatusOK))
		})
	}
}

func TestObjectsOfOneObservationShareNoInterfaceList(t *testing.T) {
	sent := wip.Observation{Children: []wip.Observation{}}
	for i := range 40 {
		var child wip.Observation
		for j := range i % 23 {
			child.Object.Interfaces = append(child.Object.Interfaces, wip.Reference{Scope: "/", Name: string(rune('a' + j))})
		}
		sent.Children = append(sent.Children, child)
	}
	got, err := wire.ParseObservation(wire.AppendObservation(nil, &sent))
	require.NoError(t, err)
	for _, child := range got.Children {
		_ = append(child.Object.Interfaces, wip.Reference{Name: "appended"})
	}
	assert.Equal(t, sent, got)
}
