package codec_test

import (
	"database/sql"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/codec"
	"github.com/wipgo/wipgo/internal/servetest"
	"github.com/wipgo/wipgo/registry"
)

type benchRecord struct {
	ID    int
	Title string
	Done  bool
	Score float64
	Due   *int
	Tags  []string
}

func hundred[T any](item func(i int) T) []T {
	items := make([]T, 100)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

func newBenchRecord(i int) benchRecord {
	return benchRecord{i, fmt.Sprint("Renew the backup plan ", i), i%2 == 0, float64(i) / 4, &i, []string{"home", "urgent"}}
}

// BenchmarkValues writes and reads each kind of value that has a plan of its own.
func BenchmarkValues(b *testing.B) {
	counts := map[string]int{}
	for i := range 100 {
		counts[fmt.Sprint("key", i)] = i
	}
	benchValue(b, "record", newBenchRecord(1))
	benchValue(b, "records", hundred(newBenchRecord))
	benchValue(b, "map", counts)
	benchValue(b, "enums", hundred(func(int) Color { return "red" }))
	benchValue(b, "unions", hundred(func(i int) Shape { return Circle{float64(i)} }))
	benchValue(b, "times", hundred(func(i int) time.Time { return time.Unix(int64(i), 0).UTC() }))
	benchValue(b, "anys", hundred(func(int) any { return "text" }))
	benchValue(b, "wrappers", hundred(func(int) sql.NullString { return sql.NullString{String: "text", Valid: true} }))
}

func benchValue[T any](b *testing.B, name string, value T) {
	compile := func(receiver any) (*codec.Method, reflect.Value) {
		settings := codec.NewSettings(nil, reflect.TypeOf(receiver))
		registry.Options(declared.Options...)(settings)
		compiled, err := codec.Compile(settings.Subject, settings.Catalog)
		require.NoError(b, err)
		funcs, err := compiled.Bind(settings.Subject)
		require.NoError(b, err)
		return compiled.Methods[0], funcs[0]
	}
	ctx, giver := b.Context(), servetest.Give(value)
	give, fn := compile(giver)
	take, _ := compile(&servetest.Taker[struct{ V T }]{})
	text, _, err := give.Invoke(ctx, fn, giver, &struct{}{}, nil)
	require.NoError(b, err)
	arguments := fmt.Appendf(nil, `{"v":%s}`, text)
	b.Run(name+"/write", func(b *testing.B) {
		for b.Loop() {
			text, _, err = give.Invoke(ctx, fn, giver, &struct{}{}, text[:0])
		}
		require.NoError(b, err)
	})
	b.Run(name+"/read", func(b *testing.B) {
		for b.Loop() {
			_, err = take.Decode(ctx, arguments, 10)
		}
		require.NoError(b, err)
	})
}
