package middleware_test

import (
	"context"
	"errors"
	"log/slog"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

type (
	memo struct {
		text    string
		private bool
	}
	memoEdit struct{ Text string }
	// shredReceipt is a type that only shred uses.
	shredReceipt struct{ Pieces int }

	memoReader interface{ Text() string }
	memoWriter interface {
		Edit(args memoEdit)
		Shred() shredReceipt
	}
	memoDesk struct {
		Memos map[string]*memo `wip:"children"`
	}
)

func (m *memo) Text() string        { return m.text }
func (m *memo) Edit(args memoEdit)  { m.text = args.Text }
func (m *memo) Shred() shredReceipt { m.text = ""; return shredReceipt{} }
func (m *memo) isPrivate() bool     { return m.private }

var outsiders = middleware.Unless(func(role string) bool { return role == "staff" })

// An office has the memos /desk/open and /desk/private.
type office struct {
	*wiphost.Host
	t           *testing.T
	read, write *registry.Interface
	desk        *memoDesk
}

func newOffice(t *testing.T) *office {
	o := &office{Host: wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler))), t: t}
	o.read = o.Register("/desk", "read", (*memoReader)(nil), registry.ReadOnly("Text"))
	o.write = o.Register("/desk", "write", (*memoWriter)(nil))
	o.desk = &memoDesk{map[string]*memo{"open": {}, "private": {private: true}}}
	o.Mount("/desk", o.desk, tree.For[*memo](o.read, o.write))
	return o
}

func (o *office) as(caller any) wip.Host {
	view, err := o.As(caller)
	require.NoError(o.t, err)
	return view
}

func outcomeOf(_ any, err error) string {
	if failure, ok := errors.AsType[*wip.Failure](err); ok {
		return string(failure.Code)
	} else if err != nil {
		return err.Error()
	}
	return "ok"
}

// call sends the Interface's validator, if the caller can fetch it.
func (o *office) call(caller any, path wip.Path, operation string) string {
	call := wip.Call{Path: path, Interface: wip.Reference{Scope: path.Parent(), Name: "write"}, Operation: operation, Arguments: []byte(`{}`)}
	switch operation {
	case "text":
		call.Interface.Name = "read"
	case "edit":
		call.Arguments = []byte(`{"text":"new"}`)
	}
	if iface, err := o.as(caller).FetchInterface(o.t.Context(), call.Interface); err == nil {
		call.InterfaceValidator = iface.Validator
	}
	return outcomeOf(o.as(caller).CallOperation(o.t.Context(), call))
}

// reach is how far a caller gets with the private memo.
type reach struct{ observe, fetch, text, edit, shred string }

func (o *office) reach(caller any) reach {
	view, ctx := o.as(caller), o.t.Context()
	return reach{
		outcomeOf(view.Observe(ctx, "/desk/private", 0)), outcomeOf(view.FetchInterface(ctx, wip.Reference{Scope: "/desk", Name: "write"})),
		o.call(caller, "/desk/private", "text"), o.call(caller, "/desk/private", "edit"), o.call(caller, "/desk/private", "shred"),
	}
}

func TestEachPolicyStopsARestrictedCallerAtItsOwnLevel(t *testing.T) {
	const ok, absent, unlisted, denied = "ok", "not_found", "interface_mismatch", "permission_denied"
	private := func(ctx context.Context, m *memo) bool { return m.private && outsiders(ctx) }
	for name, c := range map[string]struct {
		policy func(o *office) wiphost.Middleware
		want   reach
	}{
		"hide an Object": {func(*office) wiphost.Middleware { return middleware.HideObjects(private) },
			reach{absent, ok, absent, absent, absent}},
		"hide a pattern": {func(*office) wiphost.Middleware { return middleware.HidePath(outsiders, "/*/private") },
			reach{absent, ok, absent, absent, absent}},
		"hide the scope Object": {func(*office) wiphost.Middleware { return middleware.HidePath(outsiders, "/desk") },
			reach{absent, "interface_not_found", absent, absent, absent}},
		"hide the root": {func(*office) wiphost.Middleware { return middleware.HidePath(outsiders, "/") },
			reach{absent, "interface_not_found", absent, absent, absent}},
		"hide an Interface": {func(o *office) wiphost.Middleware { return middleware.HideInterface(outsiders, o.write) },
			reach{ok, "interface_not_found", ok, unlisted, unlisted}},
		"hide an Interface on an Object": {func(o *office) wiphost.Middleware { return middleware.HideInterfaceOn(o.write, private) },
			reach{ok, ok, ok, unlisted, unlisted}},
		"hide an operation": {func(o *office) wiphost.Middleware { return middleware.HideOperations(outsiders, o.write, "shred") },
			reach{ok, ok, ok, ok, "operation_not_found"}},
		"deny an operation": {func(o *office) wiphost.Middleware { return middleware.Deny(outsiders, o.write, "edit") },
			reach{ok, ok, ok, denied, ok}},
		"deny an Interface": {func(o *office) wiphost.Middleware { return middleware.Deny(outsiders, o.read) },
			reach{ok, ok, denied, ok, ok}},
		"only read": {func(*office) wiphost.Middleware { return middleware.ReadOnly(outsiders) },
			reach{ok, ok, ok, denied, denied}},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t)
			o.Use(c.policy(o))
			for _, caller := range []any{"guest", nil, 42} {
				assert.Equal(t, c.want, o.reach(caller), caller)
			}
			assert.Equal(t, reach{ok, ok, ok, ok, ok}, o.reach("staff"))
		})
	}
}

func TestAHiddenOperationTakesItsTypesAlongAndMakesTheInterfaceValidatorRequired(t *testing.T) {
	o := newOffice(t)
	o.Use(middleware.HideOperations(outsiders, o.write, "shred"))
	ref := wip.Reference{Scope: "/desk", Name: "write"}
	whole, err := o.as("staff").FetchInterface(t.Context(), ref)
	require.NoError(t, err)
	part, err := o.as("guest").FetchInterface(t.Context(), ref)
	require.NoError(t, err)
	assert.Len(t, whole.Descriptor.Types, 1)
	assert.Empty(t, part.Descriptor.Types)

	shred := wip.Call{Path: "/desk/open", Interface: ref, Operation: "shred", Arguments: []byte(`{}`)}
	assert.Equal(t, "interface_validator_required", outcomeOf(o.as("staff").CallOperation(t.Context(), shred)))
	shred.InterfaceValidator = whole.Validator
	assert.Equal(t, "interface_validator_mismatch", outcomeOf(o.as("guest").CallOperation(t.Context(), shred)))
}

func TestAuthorizeGetsTheObjectAndTheDecodedArguments(t *testing.T) {
	o := newOffice(t)
	var got wiphost.Call
	o.Use(middleware.Authorize(func(_ context.Context, call wiphost.Call) (bool, error) {
		got = call
		return false, nil
	}))
	assert.Equal(t, "permission_denied", o.call("staff", "/desk/open", "edit"))
	assert.Equal(t, wiphost.Call{
		Object:    wiphost.Object{Path: "/desk/open", Value: &memo{}},
		Interface: wip.Reference{Scope: "/desk", Name: "write"}, Operation: "edit", Arguments: &memoEdit{"new"},
	}, got)
}

func TestOnlyTheChosenOperationsRequireAValidator(t *testing.T) {
	o := newOffice(t)
	o.Use(middleware.RequireValidator(o.write, "edit"))
	assert.Equal(t, reach{"ok", "ok", "ok", "validator_required", "ok"}, o.reach("staff"))
}

func TestARuleThatFailsOrPanicsLetsNobodyIn(t *testing.T) {
	for how, rule := range map[string]func() (bool, error){
		"fails": func() (bool, error) { return true, assert.AnError }, "panics": func() (bool, error) { panic("boom") },
	} {
		withRules := func(rules wiphost.Rules) wiphost.Middleware {
			return wiphost.Middleware{Operation: func(wiphost.Operation) (wiphost.Rules, error) { return rules, nil }}
		}
		byReference := func(context.Context, wip.Reference) (bool, error) { return rule() }
		for stage, policy := range map[string]wiphost.Middleware{
			"Visible":   {Visible: func(context.Context, wiphost.Object) (bool, error) { return rule() }},
			"Listed":    {Listed: func(context.Context, wiphost.Object, wip.Reference) (bool, error) { return rule() }},
			"Known":     {Known: byReference},
			"operation": withRules(wiphost.Rules{Visible: byReference}),
			"Allow":     withRules(wiphost.Rules{Allow: func(context.Context, wiphost.Call) (bool, error) { return rule() }}),
		} {
			o := newOffice(t)
			o.Use(policy)
			assert.Equal(t, "internal", o.call("staff", "/desk/open", "edit"), "%s %s", stage, how)
			assert.Empty(t, o.desk.Memos["open"].text)
		}
	}
}

func TestARuleIsNotAskedBelowAHiddenObject(t *testing.T) {
	o := newOffice(t)
	o.Mount("/vault", &memoDesk{})
	o.Mount("/vault/shelf", &memoDesk{})
	o.Mount("/vault/shelf/memo", &memo{})
	o.Use(wiphost.Middleware{Visible: func(_ context.Context, object wiphost.Object) (bool, error) {
		if object.Path.Parent() != wip.Root {
			return false, assert.AnError
		}
		return object.Path != "/vault", nil
	}})
	assert.Equal(t, "not_found", outcomeOf(o.as("guest").Observe(t.Context(), "/vault/shelf/memo", 0)))
}

func TestARuleForATypeMissesNeitherAValueNorAPointer(t *testing.T) {
	type secretive interface{ isPrivate() bool }
	for name, policy := range map[string]wiphost.Middleware{
		"a value":      middleware.HideObjects(func(_ context.Context, m memo) bool { return m.private }),
		"a pointer":    middleware.HideObjects(func(_ context.Context, m *memo) bool { return m.private }),
		"an interface": middleware.HideObjects(func(_ context.Context, m secretive) bool { return m.isPrivate() }),
	} {
		o := newOffice(t)
		o.Mount("/copy", memo{private: true})
		o.Use(policy)
		for path, want := range map[wip.Path]string{"/copy": "not_found", "/desk/private": "not_found", "/desk/open": "ok"} {
			assert.Equal(t, want, outcomeOf(o.as("guest").Observe(t.Context(), path, 0)), "%s at %s", name, path)
		}
	}
}

func TestAPolicyHoldsForTheInterfaceRegisteredInItsPlace(t *testing.T) {
	o := newOffice(t)
	o.Use(middleware.Deny(outsiders, o.write, "edit"))
	o.as("guest")
	o.write.Remove()
	require.NoError(t, o.Mount("/desk/new", &memo{}, o.Register("/desk", "write", (*memoWriter)(nil))).Err())
	assert.Equal(t, "permission_denied", o.call("guest", "/desk/new", "edit"))
}

func TestPoliciesNameTheInterfacesOfAMountedHost(t *testing.T) {
	const ok = "ok"
	for _, scope := range []string{"/far/desk", "/*/desk", registry.Self} {
		write := middleware.Proxied(scope, "write")
		for want, policy := range map[string]wiphost.Middleware{
			"interface_mismatch":  middleware.HideInterface(outsiders, write),
			"operation_not_found": middleware.HideOperations(outsiders, write, "shred"),
			"validator_required":  middleware.RequireValidator(write),
			"permission_denied":   middleware.Deny(outsiders, write, "shred"),
			ok:                    middleware.Deny(outsiders, middleware.Proxied("/far", "write")),
		} {
			o := &office{Host: wiphost.New(), t: t}
			o.Mount("/far", proxy.Of(newOffice(t).as(nil)))
			o.Use(policy)
			assert.Equal(t, want, o.call("guest", "/far/desk/open", "shred"), scope)
			assert.Equal(t, ok, o.call("guest", "/far/desk/open", "text"), scope)
		}
	}
}

func TestAPolicyThatWouldGuardNothingIsASetUpMistake(t *testing.T) {
	write := newOffice(t).write
	for want, policy := range map[string]wiphost.Middleware{
		"use a name on the wire: edit, shred": middleware.Deny(outsiders, write, "Edit"),
		"a nil Interface":                     middleware.RequireValidator(nil),
		`"far" is not a path`:                 middleware.Deny(outsiders, middleware.Proxied("far", "write")),
		"is not a path":                       middleware.HidePath(outsiders, "/desk/"),
		`"*" stands only for one whole name`:  middleware.HidePath(outsiders, "/desk/**"),
		"HideObjects got a nil function":      middleware.HideObjects[*memo](nil),
		"HidePath got a nil function":         middleware.HidePath(nil, "/desk"),
		"HideInterface got a nil function":    middleware.HideInterface(nil, write),
		"HideInterfaceOn got a nil function":  middleware.HideInterfaceOn[*memo](write, nil),
		"HideOperations got a nil function":   middleware.HideOperations(nil, write),
		"Deny got a nil function":             middleware.Deny(nil, write),
		"ReadOnly got a nil function":         middleware.ReadOnly(middleware.Unless[string](nil)),
		"Authorize got a nil function":        middleware.Authorize(nil),
	} {
		o := newOffice(t)
		o.Use(policy)
		_, err := o.Handler()
		assert.ErrorContains(t, err, want)

		serving := newOffice(t)
		view := serving.as("staff")
		serving.Use(policy)
		scope := wip.Path(write.Scope())
		assert.Equal(t, "internal", outcomeOf(view.FetchInterface(t.Context(), wip.Reference{Scope: scope, Name: write.Name()})), "once the Host serves, it lets nobody in: %s", want)
	}
}
