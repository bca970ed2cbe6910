package clientgen_test

import (
	"encoding/json"
	"errors"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/clientgen/testdata/shop"
	"github.com/wipgo/wipgo/internal/clientgen/testdata/shopapi"
	"github.com/wipgo/wipgo/wip"
)

func observeTea(t testing.TB, c *client.Client, path wip.Path) shopapi.TeaClient {
	object, err := c.Observe(t.Context(), path, 0)
	require.NoError(t, err)
	return shopapi.NewTeaClient(object)
}

func TestWhatIsLeftOutOfAnEditStays(t *testing.T) {
	tea := observeTea(t, shopClient(t), "/black") // the client was generated from /green
	want := shopapi.Details{
		Stock: 100, Note: new("smoky"), Size: shopapi.SizeLarge, Tags: []string{"new"}, Photo: []byte{0, 255},
		Packing: shopapi.Packing{Case: shopapi.PackingTin{Value: shopapi.Tin{Grams: 50}}},
		Extra:   json.RawMessage(`{"id":12345678901234567890}`),
	}
	edit := func(args shopapi.EditArgs) {
		t.Helper()
		require.NoError(t, tea.Edit(t.Context(), args))
		got, err := tea.Get(t.Context())
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	edit(shopapi.EditArgs{Note: wip.Set("smoky"), Packing: wip.Set(want.Packing), Size: &want.Size, Tags: want.Tags, Photo: want.Photo, Extra: want.Extra})
	edit(shopapi.EditArgs{})
	want.Note, want.Tags = nil, []string{}
	edit(shopapi.EditArgs{Note: wip.Clear[string](), Tags: []string{}})

	err := tea.Edit(t.Context(), shopapi.EditArgs{Packing: wip.Set(shopapi.Packing{})})
	assert.ErrorContains(t, err, "the Case of a Packing is not set")
}

func TestDomainFailuresAreTypedErrors(t *testing.T) {
	tea := observeTea(t, shopClient(t), "/green")
	_, err := tea.Sell(t.Context(), shopapi.SellArgs{Count: 0})
	require.ErrorIs(t, err, shopapi.ErrClosed)

	_, err = tea.Sell(t.Context(), shopapi.SellArgs{Count: 103})
	short, ok := errors.AsType[*shopapi.ShortError](err)
	require.True(t, ok, err)
	assert.EqualValues(t, 3, short.Value.Missing)
	assert.ErrorAs(t, err, new(*client.DomainFailure))
	assert.EqualError(t, err, `the operation returned "short": {"missing":3}`)
}

func TestAnIteratorNeverSplicesTwoVersions(t *testing.T) {
	c := shopClient(t)
	tea := observeTea(t, c, "/green")
	for count := range int64(5) {
		_, err := tea.Sell(t.Context(), shopapi.SellArgs{Count: count + 1})
		require.NoError(t, err)
	}
	sales := tea.SalesItems(t.Context(), shopapi.SalesArgs{})
	var counts []int64
	for sale, err := range sales {
		require.NoError(t, err)
		counts = append(counts, sale.Count)
	}
	assert.Equal(t, []int64{1, 2, 3, 4, 5}, counts)

	var codes []wip.Code
	for _, err := range sales {
		codes = append(codes, wip.CodeOf(err))
		_, err = observeTea(t, c, "/green").Sell(t.Context(), shopapi.SellArgs{Count: 1})
		require.NoError(t, err)
	}
	assert.Equal(t, []wip.Code{"", "", wip.CodeValidatorMismatch}, codes)
}

// BenchmarkCall reads and writes through a generated client, and through
// Object.Call with the same Go types.
func BenchmarkCall(b *testing.B) {
	handler, err := shop.Host().Handler()
	require.NoError(b, err)
	server := httptest.NewServer(handler)
	defer server.Close()
	remote, err := client.Open(server.URL + "/wip")
	require.NoError(b, err)

	for _, way := range []struct {
		name   string
		client *client.Client
	}{{"in-process", shopClient(b)}, {"loopback", remote}} {
		tea, ctx, edit := observeTea(b, way.client, "/green"), b.Context(), shopapi.EditArgs{Note: wip.Set("grassy")}
		run := func(name string, call func() error) {
			b.Run(way.name+"/"+name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if err := call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		run("get/generated", func() error { _, err := tea.Get(ctx); return err })
		run("get/Call", func() error { return tea.Object().Call(ctx, "get", nil, new(shopapi.Details)) })
		run("edit/generated", func() error { return tea.Edit(ctx, edit) })
		run("edit/Call", func() error { return tea.Object().Call(ctx, "edit", edit, nil) })
	}
}
