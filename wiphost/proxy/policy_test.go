package proxy_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

var guests = middleware.Unless(func(caller string) bool { return caller == "ann" })

func TestHiddenObjectsOfAnUpstreamAreAbsent(t *testing.T) {
	l, secret := newLibrary(t), newLibrary(t)
	g := gateway(t, l.server)
	g.mount(t, "/private/up", proxy.New(secret.URL))
	g.Use(middleware.HidePath(guests, "/up/shelf/a"), middleware.HidePath(guests, "/private"))

	assert.Equal(t, []string{"/", "/up", "/up/shelf", "/up/shelf/b"}, paths("/", observe(t, g.wire, "/", 9)))
	assert.Empty(t, secret.requests())
	refused(t, wip.CodeNotFound, g.wire, careful(t, g.as(t, "ann"), "/up/shelf/a", "read", "{}"))

	call := bare("echo", `{"entry":"/up/shelf/a/page"}`)
	refused(t, wip.CodeInvalidArguments, g.wire, call)
	run(t, g.as(t, "ann"), call)
	assert.Len(t, l.received(t), 1)
}

func TestPoliciesApplyToAnUpstreamsOperations(t *testing.T) {
	l := newLibrary(t)
	g := gateway(t, l.server)
	g.Use(
		middleware.HideInterface(guests, middleware.Proxied("/up/shelf", "book")),
		middleware.HideOperations(guests, middleware.Proxied("/up", "shelf"), "crash"),
		middleware.RequireValidator(middleware.Proxied("/up", "shelf"), "refuse"),
		middleware.Authorize(func(_ context.Context, call wiphost.Call) (bool, error) {
			return string(call.Arguments.(jsontext.Value)) != `{"entry":"/up/shelf/a"}`, nil
		}),
	)
	assert.Empty(t, observe(t, g.wire, "/up/shelf/a", 0).Object.Interfaces)
	refused(t, wip.CodeOperationNotFound, g.wire, careful(t, g.wire, "/up/shelf", "crash", "{}"))
	refused(t, wip.CodeInterfaceValidatorMismatch, g.wire, careful(t, g.as(t, "ann"), "/up/shelf", "crash", "{}"))
	refused(t, wip.CodePermissionDenied, g.wire, careful(t, g.wire, "/up/shelf", "echo", `{"entry":"/up/shelf/a"}`))
	call := careful(t, g.wire, "/up/shelf", "refuse", "{}")
	call.Validator = wip.Optional{}
	refused(t, wip.CodeValidatorRequired, g.wire, call)
	assert.NotContains(t, l.requests(), "call_operation")
	run(t, g.wire, careful(t, g.wire, "/up/shelf", "echo", `{"entry":"/up/shelf/b"}`))
}

func TestTheUpstreamsDemandsForValidatorsHold(t *testing.T) {
	l := newLibrary(t, registry.Mutable())
	l.Use(middleware.RequireValidator(l.iface, "echo"))
	g := gateway(t, l.server)
	call := careful(t, g.wire, "/up/shelf", "echo", `{"entry":"/up"}`)
	run(t, g.wire, call)
	call.Validator = wip.Optional{}
	refused(t, wip.CodeValidatorRequired, g.wire, call)
	call.InterfaceValidator = wip.Optional{}
	refused(t, wip.CodeInterfaceValidatorRequired, g.wire, call)
}

func TestACallCostsOneRequestOnceItsInterfaceIsFetched(t *testing.T) {
	l := newLibrary(t)
	g := gateway(t, l.server)
	call := careful(t, g.wire, "/up/shelf", "echo", `{"entry":"/up"}`)
	assert.Equal(t, []string{"observe", "fetch_interface"}, l.requests())
	run(t, g.wire, call)
	assert.Equal(t, []string{"call_operation"}, l.requests())
	run(t, g.wire, bare("echo", `{"entry":"/up"}`))
	assert.Equal(t, []string{"observe", "fetch_interface", "call_operation"}, l.requests())
}

// An Interface with fewer operations, to replace the shelf's.
type echoer interface{ Echo(args parcel) parcel }

func TestAChangedInterfaceComesBeforeLaterFailures(t *testing.T) {
	for name, tt := range map[string]struct{ operation, arguments string }{
		"and nothing else":     {"echo", `{"entry":"/up"}`},
		"an unknown operation": {"nope", `{}`},
		"wrong arguments":      {"echo", `{"entry":"/"}`},
		"a denial":             {"crash", `{}`},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLibrary(t, registry.Mutable())
			g := gateway(t, l.server)
			g.Use(middleware.Authorize(func(_ context.Context, call wiphost.Call) (bool, error) { return call.Operation != "crash", nil }))
			call := careful(t, g.wire, "/up/shelf", tt.operation, tt.arguments)
			require.NoError(t, l.iface.Replace((*echoer)(nil), registry.Mutable()))
			l.requests()

			refused(t, wip.CodeInterfaceValidatorMismatch, g.wire, call)
			assert.LessOrEqual(t, len(l.requests()), 2)
			assert.Empty(t, l.received(t))
		})
	}
}

func TestAnInterfaceThatChangesJustBeforeTheCallRefusesIt(t *testing.T) {
	l := newLibrary(t, registry.Mutable())
	g := gateway(t, l.server)
	call := careful(t, g.wire, "/up/shelf", "echo", `{"entry":"/up"}`)
	l.on("call_operation", func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		assert.NoError(t, l.iface.Replace((*echoer)(nil), registry.Mutable()))
		next.ServeHTTP(w, r)
	})
	refused(t, wip.CodeInterfaceValidatorMismatch, g.wire, call)
	assert.Empty(t, l.received(t))
}

func TestOneCallersDescriptorServesNoOther(t *testing.T) {
	l := newLibrary(t)
	l.Use(middleware.HideOperations(guests, l.iface, "refuse"))
	g := gateway(t, l.server, proxy.ForwardHeaders("Authorization"))
	anns := careful(t, g.as(t, "ann"), "/up/shelf", "refuse", `{"mesage":""}`)

	assert.NotContains(t, refused(t, wip.CodeInterfaceValidatorMismatch, g.wire, anns), "message")
	anns.Arguments = jsontext.Value(`{"message":"ran"}`)
	refused(t, wip.CodeInterfaceValidatorMismatch, g.wire, anns)
	refused(t, wip.CodeOperationNotFound, g.wire, careful(t, g.wire, "/up/shelf", "refuse", "{}"))
	assert.Contains(t, refused(t, wip.CodePermissionDenied, g.as(t, "ann"), anns), "ran")
}

func TestAReplacedScopeEndsItsInterfaces(t *testing.T) {
	l := newLibrary(t)
	g := gateway(t, l.server)
	call := careful(t, g.wire, "/up/shelf/a", "read", "{}")
	call.Validator = wip.Optional{}
	require.NoError(t, l.shelfMount.Replace(&shelf{books: l.shelf.books}, l.iface, l.books))
	refused(t, wip.CodeInterfaceMismatch, g.wire, call)
	call.ScopeRef = wip.Optional{}
	run(t, g.wire, call)
}

// personal gives the same Descriptors another validator for each caller.
type personal struct {
	wip.Host
	validator wip.Optional
}

func (p personal) FetchInterface(ctx context.Context, ref wip.Reference) (wip.Interface, error) {
	iface, err := p.Host.FetchInterface(ctx, ref)
	iface.Validator = p.validator
	return iface, err
}

func (p personal) CallOperation(ctx context.Context, call wip.Call) (wip.Result, error) {
	if call.InterfaceValidator != p.validator {
		return wip.Result{}, &wip.Failure{Code: wip.CodeInterfaceValidatorMismatch}
	}
	call.InterfaceValidator = wip.Optional{}
	return p.Host.CallOperation(ctx, call)
}

func TestEachCallersOwnValidatorGoesUpstream(t *testing.T) {
	l, g := newLibrary(t), serve(t)
	g.mount(t, "/up", proxy.PerCaller(func(ctx context.Context) (wip.Host, error) {
		caller, _ := tree.Caller[string](ctx)
		return personal{l.wire, wip.Some(caller)}, nil
	}))
	anna, bert := g.as(t, "anna"), g.as(t, "bert")
	annas, berts := careful(t, anna, "/up/shelf", "echo", `{"entry":"/up"}`), careful(t, bert, "/up/shelf", "echo", `{"entry":"/up"}`)
	run(t, anna, annas)
	run(t, bert, berts)
	refused(t, wip.CodeInterfaceValidatorMismatch, bert, annas)
	run(t, anna, annas)
}
