package middleware_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type pinger struct{}

func (pinger) Ping() {}

func TestAPlainParentOfHiddenMountsIsHiddenToo(t *testing.T) {
	host := wiphost.New()
	ping := host.Register("/admin", "ping", pinger{})
	host.Mount("/admin/deep/users", pinger{}, ping)
	host.Mount("/admin/keys", pinger{}, ping, tree.LockPerObject())
	host.Mount("/mixed/secret", pinger{})
	host.Mount("/mixed/open", pinger{})
	guests := middleware.Unless(func(admin bool) bool { return admin })
	host.Use(middleware.HidePath(guests, "/admin/*/users"), middleware.HidePath(guests, "/admin/keys"), middleware.HidePath(guests, "/mixed/secret"))

	for admin, want := range map[bool][]string{true: {"admin", "mixed"}, false: {"mixed"}} {
		as, err := host.As(admin)
		require.NoError(t, err)
		root, err := as.Observe(t.Context(), "/", 1)
		require.NoError(t, err)
		var names []string
		for _, child := range root.Children {
			names = append(names, child.Object.Name)
		}
		assert.Equal(t, want, names)

		_, observed := as.Observe(t.Context(), "/admin/deep", 0)
		_, fetched := as.FetchInterface(t.Context(), wip.Reference{Scope: "/admin", Name: "ping"})
		_, called := as.CallOperation(t.Context(), wip.Call{Path: "/admin", Interface: wip.Reference{Scope: "/admin", Name: "ping"}, Arguments: []byte("{}")})
		if admin {
			assert.NoError(t, observed)
			assert.NoError(t, fetched)
			assert.ErrorContains(t, called, "interface_mismatch")
		} else {
			assert.ErrorContains(t, observed, "not_found")
			assert.ErrorContains(t, fetched, "interface_not_found")
			assert.ErrorContains(t, called, "not_found")
		}
	}
}
