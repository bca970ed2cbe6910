package middleware_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type ledger struct{}

func (ledger) Post(args struct{ Text string }) string { return "posted " + args.Text }
func (ledger) Total() int                             { return 3 }

func ExampleAudit() {
	withoutTime := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey {
			return slog.Attr{}
		}
		return a
	}
	logger := slog.New(slog.NewJSONHandler(os.Stdout, &slog.HandlerOptions{ReplaceAttr: withoutTime}))
	host := wiphost.New()
	host.Use(middleware.Audit(func(ctx context.Context, call middleware.AuditRecord) {
		if !call.ReadOnly {
			logger.InfoContext(ctx, "audit", "caller", call.Caller, "path", call.Path, "operation", call.Operation,
				"arguments", call.Arguments, "result", call.Result, "failure", call.Failure)
		}
	}))
	host.Mount("/ledger", ledger{}, host.Register("/", "ledger", ledger{}))
	al, _ := host.As("al")
	_, _ = al.CallOperation(context.Background(), ledgerCall("post", `{"text": "rent"}`))
	// Output:
	// {"level":"INFO","msg":"audit","caller":"al","path":"/ledger","operation":"post","arguments":{"text":"rent"},"result":"posted rent","failure":"<nil>"}
}

func ledgerCall(operation, arguments string) wip.Call {
	return wip.Call{Path: "/ledger", Interface: wip.Reference{Scope: "/", Name: "ledger"}, Operation: operation, Arguments: []byte(arguments)}
}

func auditedLedger(record func(context.Context, middleware.AuditRecord), options ...tree.Option) *wiphost.Host {
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)), wiphost.RequestCaller(func(*http.Request) string { return "al" }))
	host.Use(middleware.Audit(record))
	host.Mount("/ledger", ledger{}, append(options, host.Register("/", "ledger", ledger{}, registry.ReadOnly("Total")))...)
	return host
}

func TestAuditRecordsOutliveTheirRequests(t *testing.T) {
	var records []middleware.AuditRecord
	handler, err := auditedLedger(func(_ context.Context, call middleware.AuditRecord) { records = append(records, call) }).Handler()
	require.NoError(t, err)
	post := func(route, body string) {
		request := httptest.NewRequest(http.MethodPost, "/v1/"+route, strings.NewReader(body))
		request.Header.Set("Content-Type", "application/json")
		handler.ServeHTTP(httptest.NewRecorder(), request)
	}
	const call = `{"target":{"path":%q},"interface":{"reference":{"scope":"/","name":"ledger"}},"operation":%q,"arguments":%s}`
	post("call_operation", fmt.Sprintf(call, "/ledger", "post", "{\n\"text\": \"a\"}"))
	post("call_operation", fmt.Sprintf(call, "/absent", "burn", `{"text":"b"}`))
	post("call_operation", fmt.Sprintf(call, "/ledger", "total", `{}`))
	post("observe", `{"path":"/","depth":0}`)
	post("call_operation", strings.Repeat("x", 200))

	require.Len(t, records, 4)
	iface := wip.Reference{Scope: "/", Name: "ledger"}
	assert.Equal(t, []middleware.AuditRecord{
		{Caller: "al", Path: "/ledger", Interface: iface, Operation: "post", Arguments: []byte(`{"text":"a"}`), Result: []byte(`"posted a"`)},
		{Caller: "al", Path: "/absent", Interface: iface, Operation: "burn", Arguments: []byte(`{"text":"b"}`),
			Failure: &wip.Failure{Code: wip.CodeNotFound, Message: `no Object at "/absent"`}},
		{Caller: "al", Path: "/ledger", Interface: iface, Operation: "total", ReadOnly: true, Arguments: []byte(`{}`), Result: []byte(`3`)},
	}, records[:3])
	assert.Equal(t, wip.CodeInvalidRequest, records[3].Failure.Code)
}

func TestAuditSeesOnlyTheSettledOutcome(t *testing.T) {
	conflict := errors.New("conflict")
	ctx, leave := context.WithCancel(t.Context())
	defer leave()
	attempts := 0
	store := tree.Transact(func(ctx context.Context, _ bool, visit func(context.Context) error) error {
		require.NoError(t, visit(ctx))
		attempts++
		if attempts == 1 {
			return conflict
		}
		leave()
		return errors.New("the connection broke during the commit")
	}, tree.Conflicts(func(err error) bool { return errors.Is(err, conflict) }))
	var records []middleware.AuditRecord
	local, err := auditedLedger(func(ctx context.Context, call middleware.AuditRecord) {
		assert.NoError(t, ctx.Err())
		records = append(records, call)
	}, store).As("al")
	require.NoError(t, err)

	_, err = local.CallOperation(ctx, ledgerCall("post", `{"text":"a"}`))
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, wip.CodeOf(err))
	assert.Equal(t, 2, attempts)
	require.Len(t, records, 1)
	assert.Equal(t, wip.CodeOperationOutcomeUnknown, records[0].Failure.Code)
	assert.Nil(t, records[0].Result)
}

func TestAnAuditCannotChangeTheAnswer(t *testing.T) {
	local, err := auditedLedger(func(_ context.Context, call middleware.AuditRecord) {
		clear(call.Result)
		panic("the log is full")
	}).As("al")
	require.NoError(t, err)
	result, err := local.CallOperation(t.Context(), ledgerCall("post", `{"text":"a"}`))
	require.NoError(t, err)
	assert.Equal(t, `"posted a"`, string(result.Value))
}
