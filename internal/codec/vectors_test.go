package codec_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/internal/vectors"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

func TestValueVectors(t *testing.T) {
	type (
		level  string
		amount any
		none   struct{}
		count  int64
		record struct {
			X     int64
			Label *string
			Extra json.RawMessage `json:",omitempty"`
		}
		vector struct {
			Type struct {
				Kind  wip.Kind
				Items struct{ Kind wip.Kind }
			}
			JSON  string
			Valid bool
		}
	)
	setup := servetest.With(registry.Enum[level]("low", "very high"), registry.Union[amount](none{}, count(0)))
	echoes := map[wip.Kind][]any{
		wip.KindBoolean: {echo[bool](), echo[Flag]()},
		wip.KindInteger: {echo[int64]()},
		wip.KindNumber:  {echo[float64](), echo[json.Number]()},
		wip.KindString:  {echo[string](), echo[Word]()},
		wip.KindBytes:   {echo[[]byte](), echo[Digest]()},
		wip.KindJSON:    {echo[any](), echo[json.RawMessage]()},
		wip.KindEntry:   {echo[wip.Path]()},
		wip.KindEnum:    {echo[level]()},
		wip.KindList:    {echo[[]int64](), echo[[]*int64]()},
		wip.KindRecord:  {echo[record]()},
		wip.KindUnion:   {echo[amount]()},
	}
	// No Go type is unit: it is only ever the result of a method that has none.
	all := slices.DeleteFunc(vectors.Load[vector](t, "values"), func(v vector) bool {
		return v.Type.Kind == wip.KindUnit || v.Type.Items.Kind == wip.KindUnit || v.JSON == `{"$case":"nothing","value":null}`
	})
	for _, v := range all {
		require.NotEmpty(t, echoes[v.Type.Kind], v.Type.Kind)
		for _, value := range echoes[v.Type.Kind] {
			s, arguments := setup.Serve(t, value), `{"v":`+v.JSON+`}`
			if v.Valid {
				assert.JSONEq(t, v.JSON, s.Result("echo", arguments), "%T", value)
			} else {
				s.Failure(wip.CodeInvalidArguments, "echo", arguments)
			}
		}
	}
}
