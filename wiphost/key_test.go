package wiphost_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type bookmarks struct {
	ByKey map[string]*bookmark `wip:"children"`
}

type bookmark struct{ key string }

func (b *bookmark) Key() []byte { return []byte(b.key) }

func (b *bookmarks) Add(ctx context.Context, args struct{ Key []byte }) wip.Path {
	key := string(args.Key)
	b.ByKey[key] = &bookmark{key}
	return tree.Path(ctx).ChildFor(key)
}

func TestAChildWithAnyKeyIsReachedAtThePathMadeOfIt(t *testing.T) {
	host := wiphost.New()
	host.Expose("/bookmarks", &bookmarks{ByKey: map[string]*bookmark{}})
	local, err := host.As(nil)
	require.NoError(t, err)
	c := client.New(local)
	keys := []string{"plain", "", "..", "https://example.com/a", "a/b", "a%2Fb", "\xff"}
	for _, key := range keys {
		parent, err := c.Lookup(t.Context(), "/bookmarks")
		require.NoError(t, err)
		var path wip.Path
		require.NoError(t, parent.Call(t.Context(), "add", map[string]any{"key": []byte(key)}, &path))
		child, err := c.Lookup(t.Context(), path)
		require.NoError(t, err, path)
		var got []byte
		require.NoError(t, child.Call(t.Context(), "key", nil, &got))
		assert.Equal(t, key, string(got))
	}
	observed, err := local.Observe(t.Context(), "/bookmarks", 1)
	require.NoError(t, err)
	assert.Len(t, observed.Children, len(keys))
}
