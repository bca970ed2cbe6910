package wiphost_test

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/wire"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A turnstile counts its calls where no validator sees them.
type turnstile struct{ turns atomic.Int32 }

func (*turnstile) WIPVersion(context.Context) (string, error) { return "constant", nil }

func (s *turnstile) Turn(struct {
	By int `validate:"min=1"`
}) {
	s.turns.Add(1)
}

// An orderedCall is a call that would succeed, until a fault spoils it.
type orderedCall struct {
	wire.Request
	role string
}

// callFaults is in the wire's order. Faults of one part exclude each other.
var callFaults = []struct {
	name, code, part string
	status           int
	spoil            func(c *orderedCall)
}{
	{"a duplicate argument", "invalid_request", "arguments", 400, func(c *orderedCall) { c.Arguments = []byte(`{"by":1,"by":1}`) }},
	{"a duplicate after an unknown argument", "invalid_request", "arguments", 400, func(c *orderedCall) { c.Arguments = []byte(`{"x":1,"y":{"a":1,"a":2}}`) }},
	{"bad base64", "invalid_request", "validator", 400, func(c *orderedCall) { c.Validator = wip.Some("A") }},
	{"a missing Object", "not_found", "path", 404, func(c *orderedCall) { c.Path = "/absent" }},
	{"a hidden Object", "not_found", "path", 404, func(c *orderedCall) { c.Path = "/hidden" }},
	{"a stale validator", "validator_mismatch", "validator", 412, func(c *orderedCall) { c.Validator = wip.Some("AAAA") }},
	{"another Interface", "interface_mismatch", "interface", 409, func(c *orderedCall) { c.Interface.Name = "other" }},
	{"a scope that is no ancestor", "interface_mismatch", "interface", 409, func(c *orderedCall) { c.Interface.Scope = "/hidden" }},
	{"a stale scope_ref", "interface_mismatch", "scope_ref", 409, func(c *orderedCall) { c.ScopeRef = wip.Some("old") }},
	{"no Interface validator", "interface_validator_required", "version", 428, func(c *orderedCall) { c.InterfaceValidator = wip.Optional{} }},
	{"a stale Interface validator", "interface_validator_mismatch", "version", 412, func(c *orderedCall) { c.InterfaceValidator = wip.Some("AAAA") }},
	{"an unknown operation", "operation_not_found", "operation", 404, func(c *orderedCall) { c.Operation = "Turn" }},
	{"no validator", "validator_required", "validator", 428, func(c *orderedCall) { c.Validator = wip.Optional{} }},
	{"an ill-typed argument", "invalid_arguments", "arguments", 422, func(c *orderedCall) { c.Arguments = []byte(`{"by":"1"}`) }},
	{"a broken rule", "invalid_arguments", "arguments", 422, func(c *orderedCall) { c.Arguments = []byte(`{"by":0}`) }},
	{"a viewer", "permission_denied", "caller", 403, func(c *orderedCall) { c.role = "viewer" }},
}

func TestOfAnyTwoFaultsTheFirstInTheWiresOrderIsReported(t *testing.T) {
	for name, arrange := range map[string]func([]wiphost.Middleware){
		"middleware in one order": func([]wiphost.Middleware) {}, "middleware in reverse": slices.Reverse[[]wiphost.Middleware],
	} {
		t.Run(name, func(t *testing.T) {
			host, target := wiphost.New(wiphost.RequestCaller(func(r *http.Request) string { return r.Header.Get("Role") })), &turnstile{}
			iface := host.Register("/t", "turnstile", target, registry.Mutable())
			host.Mount("/t", target, iface, tree.For[*turnstile](host.Register("/", "also", target)))
			host.Mount("/hidden", target)
			policies := []wiphost.Middleware{
				middleware.HidePath(func(context.Context) bool { return true }, "/hidden"),
				middleware.RequireValidator(iface), middleware.Validate(),
				middleware.ReadOnly(middleware.Unless(func(role string) bool { return role == "editor" })),
			}
			arrange(policies)
			host.Use(policies...)
			good := orderedCall{role: "editor"}
			good.Call = preparedCall(t, host)

			onEachAdapter(t, host, func(t *testing.T, site servedSite) {
				send := func(c orderedCall) servedReply {
					return site.post("call_operation", string(c.Append(nil, wip.RouteCallOperation)), map[string]string{"Role": c.role})
				}
				for i, first := range callFaults {
					for j, second := range callFaults[i:] {
						if j > 0 && first.part == second.part {
							continue
						}
						c := good
						first.spoil(&c)
						second.spoil(&c)
						reply := send(c)
						assert.Equal(t, []any{first.status, first.code}, []any{reply.status, reply.code()}, "%s, and %s", first.name, second.name)
					}
				}
				assert.Equal(t, http.StatusOK, send(good).status)
				assert.EqualValues(t, 1, target.turns.Swap(0), "no refused call ran")
			})
		})
	}
}

func preparedCall(t *testing.T, host *wiphost.Host) wip.Call {
	view, err := host.As(nil)
	require.NoError(t, err)
	seen, err := view.Observe(t.Context(), "/t", 0)
	require.NoError(t, err)
	iface, err := view.FetchInterface(t.Context(), seen.Object.Interfaces[0])
	require.NoError(t, err)
	return wip.Call{
		Path: "/t", Validator: seen.Object.Validator, Interface: iface.Reference, ScopeRef: iface.ScopeRef,
		InterfaceValidator: iface.Validator, Operation: "turn", Arguments: []byte(`{"by":1}`),
	}
}

func TestTheCodesOutsideTheOrderHaveTheirStatuses(t *testing.T) {
	host := stuntHost(stuntReturning(nil, errors.New("broken")), wiphost.MaxBody(1000))
	onEachAdapter(t, host, func(t *testing.T, site servedSite) {
		for code, c := range map[string]struct {
			status int
			reply  servedReply
		}{
			"not_found":                 {404, site.observe("/absent")},
			"interface_not_found":       {404, site.post("fetch_interface", `{"interface":{"scope":"/absent","name":"stunt"}}`, nil)},
			"resource_limit_exceeded":   {422, site.observe("/" + strings.Repeat("a", 1000))},
			"internal":                  {500, site.perform("read", nil)},
			"operation_outcome_unknown": {500, site.perform("write", nil)},
		} {
			assert.Equal(t, []any{c.status, code}, []any{c.reply.status, c.reply.code()})
		}
	})
}
