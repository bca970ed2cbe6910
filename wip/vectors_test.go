package wip_test

import (
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/vectors"
	"github.com/wipgo/wipgo/wip"
)

type descriptorVector struct {
	Name, Verdict string
	Descriptor    jsontext.Value
}

func TestDescriptorVectors(t *testing.T) {
	for _, v := range vectors.Load[descriptorVector](t, "descriptors") {
		t.Run(v.Name, func(t *testing.T) {
			d, err := wip.ParseDescriptor(v.Descriptor)
			switch v.Verdict {
			case "valid":
				require.NoError(t, err)
				assert.JSONEq(t, string(v.Descriptor), string(d.AppendJSON(nil)))
			case "invalid":
				require.Error(t, err)
				assert.NotErrorIs(t, err, wip.ErrUnsupportedFormat)
			default:
				assert.ErrorIs(t, err, wip.ErrUnsupportedFormat)
			}
		})
	}
}

// schemaOf returns the Schema of one operation, "run", which returns the type
// given as JSON, and that type.
func schemaOf(t testing.TB, typ string) (*wip.Schema, *wip.Type) {
	t.Helper()
	d, err := wip.ParseDescriptor([]byte(`{"format":"wip-interface/1","types":[],"operations":[
		{"name":"run","parameters":[],"returns":{"type":` + typ + `}}]}`))
	require.NoError(t, err)
	return wip.NewSchema(d), &d.Operations[0].Returns.Type
}

func TestValueVectors(t *testing.T) {
	type vector struct {
		Type  jsontext.Value
		JSON  string
		Valid bool
	}
	same := func(p wip.Path) (wip.Path, error) { return p, nil }
	for _, v := range vectors.Load[vector](t, "values") {
		schema, typ := schemaOf(t, string(v.Type))
		_, err := schema.Value(typ, []byte(v.JSON), wip.Walk{})
		assert.Equal(t, v.Valid, err == nil, "%s as %s: %v", v.JSON, v.Type, err)
		if v.Valid {
			got, err := schema.Result("run", []byte(v.JSON), wip.Walk{Entry: same, Lenient: true})
			require.NoError(t, err)
			assert.JSONEq(t, v.JSON, string(got), "a valid value keeps its meaning")
		}
	}
}
