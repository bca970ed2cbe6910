package wiphost_test

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type keepsake struct {
	Text  string
	Bytes []byte
	Raw   jsontext.Value
	Any   any
	Entry wip.Path
	Words []string
}

type hoarder struct {
	contexts  []context.Context
	keepsakes []*keepsake
}

func (h *hoarder) WIPChild(context.Context, string) (any, error) { return h, nil }

func (h *hoarder) Keep(ctx context.Context, k *keepsake) {
	h.contexts, h.keepsakes = append(h.contexts, ctx), append(h.keepsakes, k)
}

func TestAMethodMayKeepItsArgumentsAndItsContext(t *testing.T) {
	h := new(hoarder)
	host := wiphost.New(wiphost.RequestCaller(func(r *http.Request) string { return r.Header.Get("Who") }))
	host.Mount("/h", h, tree.For[*hoarder](host.Register("/", "hoarder", h)))
	var interactions []wiphost.Interaction
	host.Use(wiphost.Middleware{Around: func(ctx context.Context, in wiphost.Interaction) (context.Context, func(wiphost.Outcome)) {
		return ctx, func(wiphost.Outcome) {
			_ = host.Update(t.Context(), func(context.Context) error { interactions = append(interactions, in); return nil })
		}
	}})
	site, words := serveOnEcho(t, host), []string{"aaaa", "bbbb", "cccc", "aaaa", "dddd", "bbbb"}
	for _, word := range words {
		p := probeCall("/h/"+word, "hoarder", "keep",
			fmt.Sprintf(`{"text":%q,"bytes":%[1]q,"raw":[%[1]q],"any":{%[1]q:%[1]q},"entry":"/%[1]s","words":[%[1]q]}`, word))
		require.Equal(t, http.StatusOK, site.post(p.route, p.body, map[string]string{"Who": word}).status)
	}

	require.NoError(t, host.View(t.Context(), func(context.Context) error {
		for i, word := range words {
			bytes, err := base64.StdEncoding.DecodeString(word)
			require.NoError(t, err)
			assert.Equal(t, &keepsake{
				word, bytes, jsontext.Value(`["` + word + `"]`), map[string]any{word: word}, wip.Path("/" + word), []string{word},
			}, h.keepsakes[i])
			ctx := h.contexts[i]
			<-ctx.Done()
			caller, _ := tree.Caller[string](ctx)
			assert.Equal(t, word, caller)
			assert.Equal(t, word, wiphost.Header(ctx).Get("Who"))
			assert.Equal(t, wip.Path("/h/"+word), tree.Path(ctx))
			assert.Equal(t, wip.Path("/h/"+word), interactions[i].Path)
			assert.ErrorIs(t, ctx.Err(), context.Canceled)
			_, err = tree.Resolve[*hoarder](ctx, "/h")
			assert.ErrorContains(t, err, "still running")
		}
		return nil
	}))
}
