package wiphost_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-playground/validator/v10"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/internal/logtest"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A tripwire makes one place in the application's code misbehave.
type tripwire struct {
	place   string
	act     func() error
	tripped atomic.Bool
}

// armedWire is global because unmarshalers get no context.
var armedWire atomic.Pointer[tripwire]

func arm(t *testing.T, place string, act func() error) *tripwire {
	w := &tripwire{place: place, act: act}
	armedWire.Store(w)
	t.Cleanup(func() { armedWire.Store(nil) })
	return w
}

func trip(place string) error {
	if w := armedWire.Load(); w != nil && w.place == place {
		w.tripped.Store(true)
		return w.act()
	}
	return nil
}

type (
	trippedText      struct{}
	trippedJSON      struct{}
	trippedConverted struct{}
	trippedValues    struct {
		Text      trippedText
		JSON      trippedJSON `json:"json"`
		Converted trippedConverted
		Ruled     string `validate:"tripped"`
	}
)

func (trippedText) MarshalText() ([]byte, error) { return []byte("t"), trip("MarshalText") }
func (*trippedText) UnmarshalText([]byte) error  { return trip("UnmarshalText") }
func (trippedJSON) MarshalJSON() ([]byte, error) { return []byte("1"), trip("MarshalJSON") }
func (*trippedJSON) UnmarshalJSON([]byte) error  { return trip("UnmarshalJSON") }

// A minefield has every kind of application code that a value can have.
type minefield struct {
	iface *registry.Interface
	top   bool
}

func (m *minefield) Read(v trippedValues) (trippedValues, error)  { return v, failOnPurpose(v) }
func (m *minefield) Write(v trippedValues) (trippedValues, error) { return v, failOnPurpose(v) }

func failOnPurpose(v trippedValues) error {
	if v.Ruled == "fail" {
		return trippedError{}
	}
	return trip("method")
}

func (m *minefield) WIPChild(context.Context, string) (any, error) {
	return &minefield{iface: m.iface}, trip("WIPChild")
}

func (m *minefield) WIPChildren(context.Context) ([]tree.Child, error) {
	return nil, trip("WIPChildren")
}
func (m *minefield) WIPDescription(context.Context) (string, error) {
	return "d", trip("WIPDescription")
}
func (m *minefield) WIPVersion(context.Context) (string, error) { return "1", trip("WIPVersion") }

func (m *minefield) WIPIdentity(context.Context) (string, error) {
	return fmt.Sprint(m.top), trip("WIPIdentity")
}

func (m *minefield) WIPInterfaces(context.Context) ([]*registry.Interface, error) {
	return []*registry.Interface{m.iface}, trip("WIPInterfaces")
}

type trippedError struct{}

func (trippedError) Error() string { return fmt.Sprint("on purpose", trip("Error")) }
func (trippedError) Unwrap() error { return trip("Unwrap") }

type trippedLog struct{ slog.Handler }

func (l trippedLog) Handle(ctx context.Context, r slog.Record) error {
	return errors.Join(trip("log"), l.Handler.Handle(ctx, r))
}

// A minedHost serves a minefield at /m, and counts the Around stages left open.
type minedHost struct {
	http.Handler
	host               *wiphost.Host
	log                logtest.Log
	open               atomic.Int32
	interfaceValidator string
}

func newMinedHost(t *testing.T, options ...tree.Option) *minedHost {
	m := new(minedHost)
	m.host = wiphost.New(
		wiphost.Logger(slog.New(trippedLog{slog.NewTextHandler(&m.log, nil)})),
		wiphost.RequestCaller(func(*http.Request) error { return trip("Caller") }),
		wiphost.MapErrors(func(error) error { return trip("MapErrors") }),
	)
	iface := m.host.Register("/", "mine", (*minefield)(nil), registry.ReadOnly("Read"), registry.Convert(
		func(context.Context, trippedConverted) (int, error) { return 1, trip("encode") },
		func(context.Context, int) (trippedConverted, error) { return trippedConverted{}, trip("decode") },
	))
	m.host.Mount("/m", &minefield{iface, true}, options...)
	rules := validator.New()
	require.NoError(t, rules.RegisterValidation("tripped", func(validator.FieldLevel) bool { return trip("rule") == nil }))
	m.host.Use(middleware.ValidateWith(rules), wiphost.Middleware{Around: m.count}, trippedStages())

	var err error
	m.Handler, err = m.host.Handler()
	require.NoError(t, err)
	view, err := m.host.As(nil)
	require.NoError(t, err)
	fetched, err := view.FetchInterface(t.Context(), wip.Reference{Scope: "/", Name: "mine"})
	require.NoError(t, err)
	m.interfaceValidator = fetched.Validator.Value
	return m
}

func (m *minedHost) count(ctx context.Context, _ wiphost.Interaction) (context.Context, func(wiphost.Outcome)) {
	m.open.Add(1)
	return ctx, func(wiphost.Outcome) { m.open.Add(-1) }
}

func trippedStages() wiphost.Middleware {
	return wiphost.Middleware{
		Visible: func(context.Context, wiphost.Object) (bool, error) { return true, trip("Visible") },
		Listed:  func(context.Context, wiphost.Object, wip.Reference) (bool, error) { return true, trip("Listed") },
		Known:   func(context.Context, wip.Reference) (bool, error) { return true, trip("Known") },
		Operation: func(wiphost.Operation) (wiphost.Rules, error) {
			return wiphost.Rules{
				Visible:  func(context.Context, wip.Reference) (bool, error) { return true, trip("Rules.Visible") },
				Validate: func(context.Context, any) error { return trip("Validate") },
				Allow:    func(context.Context, wiphost.Call) (bool, error) { return true, trip("Allow") },
			}, trip("Operation")
		},
		Around: func(ctx context.Context, _ wiphost.Interaction) (context.Context, func(wiphost.Outcome)) {
			_ = trip("Around")
			return ctx, func(wiphost.Outcome) { _ = trip("finish") }
		},
	}
}

// request returns the route and body of "observe", "fetch", or an operation
// with a word for its argument, as in "read fail".
func (m *minedHost) request(name string) (route, body string) {
	switch name {
	case "observe":
		return "observe", `{"path":"/m/child","depth":1}`
	case "fetch":
		return "fetch_interface", `{"interface":{"scope":"/","name":"mine"}}`
	}
	operation, word, _ := strings.Cut(name, " ")
	return "call_operation", fmt.Sprintf(`{"arguments":{"text":"t","json":1,"converted":1,"ruled":%q},`+
		`"interface":{"reference":{"name":"mine","scope":"/"},"validator":%q},"operation":%q,"target":{"path":"/m/child"}}`,
		word, m.interfaceValidator, operation)
}

func (m *minedHost) ask(name string) servedReply {
	route, body := m.request(name)
	return postDirectly(m, route, strings.NewReader(body))
}

// postDirectly serves one request with no socket, in a goroutine that the handler may end.
func postDirectly(handler http.Handler, route string, body io.Reader) servedReply {
	request, recorder := httptest.NewRequest(http.MethodPost, "/v1/"+route, body), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	done := make(chan struct{})
	go func() {
		defer close(done)
		handler.ServeHTTP(recorder, request)
	}()
	<-done
	return servedReply{recorder.Code, recorder.Header(), recorder.Body.String()}
}

const (
	answersNormally = ""
	answersInternal = string(wip.CodeInternal)
	answersUnknown  = string(wip.CodeOperationOutcomeUnknown)
	answersInvalid  = string(wip.CodeInvalidArguments)
	answersLimit    = string(wip.CodeResourceLimitExceeded)
)

// minedPlaces gives the code after a panic, after an error, and after a hang
// that ends once the time is up. A place with no error to return ignores it.
var minedPlaces = []struct{ place, request, panics, fails, hangs string }{
	{"method", "read", answersInternal, answersInternal, answersNormally},
	{"method", "write", answersUnknown, answersUnknown, answersNormally},
	{"WIPChild", "observe", answersInternal, answersInternal, answersNormally},
	{"WIPChild", "write", answersInternal, answersInternal, answersLimit},
	{"WIPChildren", "observe", answersInternal, answersInternal, answersNormally},
	{"WIPDescription", "observe", answersInternal, answersInternal, answersNormally},
	{"WIPIdentity", "observe", answersInternal, answersInternal, answersNormally},
	{"WIPVersion", "observe", answersInternal, answersInternal, answersNormally},
	{"WIPVersion", "read", answersInternal, answersInternal, answersLimit},
	{"WIPVersion", "write", answersInternal, answersInternal, answersLimit},
	{"WIPInterfaces", "observe", answersInternal, answersInternal, answersNormally},
	{"WIPInterfaces", "write", answersInternal, answersInternal, answersLimit},
	{"decode", "write", answersInternal, answersInternal, answersLimit},
	{"UnmarshalText", "write", answersInternal, answersInvalid, answersLimit},
	{"UnmarshalJSON", "write", answersInternal, answersInvalid, answersLimit},
	{"encode", "read", answersInternal, answersInternal, answersNormally},
	{"encode", "write", answersUnknown, answersUnknown, answersNormally},
	{"MarshalText", "read", answersInternal, answersInternal, answersNormally},
	{"MarshalText", "write", answersUnknown, answersUnknown, answersNormally},
	{"MarshalJSON", "read", answersInternal, answersInternal, answersNormally},
	{"MarshalJSON", "write", answersUnknown, answersUnknown, answersNormally},
	{"rule", "write", answersInternal, answersInvalid, answersLimit},
	{"Visible", "observe", answersInternal, answersInternal, answersNormally},
	{"Visible", "fetch", answersInternal, answersInternal, answersNormally},
	{"Visible", "write", answersInternal, answersInternal, answersLimit},
	{"Listed", "observe", answersInternal, answersInternal, answersNormally},
	{"Listed", "write", answersInternal, answersInternal, answersLimit},
	{"Known", "observe", answersInternal, answersInternal, answersNormally},
	{"Known", "fetch", answersInternal, answersInternal, answersNormally},
	{"Known", "write", answersInternal, answersInternal, answersLimit},
	{"Rules.Visible", "fetch", answersInternal, answersInternal, answersNormally},
	{"Rules.Visible", "write", answersInternal, answersInternal, answersLimit},
	{"Validate", "write", answersInternal, answersInternal, answersLimit},
	{"Allow", "write", answersInternal, answersInternal, answersLimit},
	{"Around", "write", answersInternal, answersNormally, answersLimit},
	{"finish", "write", answersNormally, answersNormally, answersNormally},
	{"Caller", "write", answersInternal, answersNormally, answersLimit},
	{"MapErrors", "read fail", answersInternal, answersInternal, answersLimit},
	{"MapErrors", "write fail", answersUnknown, answersUnknown, answersUnknown},
	{"Error", "read fail", answersInternal, answersInternal, answersInternal},
	{"Error", "write fail", answersUnknown, answersUnknown, answersUnknown},
	{"Unwrap", "read fail", answersInternal, answersInternal, answersLimit},
	{"Unwrap", "write fail", answersUnknown, answersUnknown, answersUnknown},
	{"log", "read fail", answersInternal, answersInternal, answersInternal},
	{"log", "write fail", answersUnknown, answersUnknown, answersUnknown},
}

// The bubble fails the test if a goroutine is left waiting, and a lock that is
// left held would make the last write wait out its time.
func TestAFaultInApplicationCodeGetsItsCodeAndLeavesNothingBehind(t *testing.T) {
	const secret = "the password"
	for guard, options := range map[string][]tree.Option{"one lock": nil, "lock per Object": {tree.LockPerObject()}} {
		for _, c := range minedPlaces {
			if c.place == "WIPVersion" && c.request == "write" && options != nil {
				// With no refusal to check against it, it is asked only after the method.
				c.panics, c.fails, c.hangs = answersUnknown, answersNormally, answersNormally
			}
			for fault, f := range map[string]struct {
				want string
				act  func() error
			}{
				"panic":  {c.panics, func() error { panic(secret) }},
				"Goexit": {c.panics, func() error { runtime.Goexit(); return nil }},
				"error":  {c.fails, func() error { return errors.New(secret) }},
				"hang": {c.hangs, func() error {
					armedWire.Store(nil)
					time.Sleep(time.Hour)
					return nil
				}},
			} {
				t.Run(strings.Join([]string{guard, c.place, c.request, fault}, "/"), func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) {
						m := newMinedHost(t, options...)
						wire := arm(t, c.place, f.act)
						reply := m.ask(c.request)
						armedWire.Store(nil)

						require.True(t, wire.tripped.Load(), "the request never came there")
						if fault == "hang" && c.request == "observe" && options != nil && reply.code() == answersLimit {
							f.want = answersLimit // it looks at the time before it takes another lock
						}
						assert.Equal(t, f.want, reply.code(), reply.body)
						assert.Equal(t, f.want == answersNormally, reply.status == http.StatusOK)
						assert.NotContains(t, reply.body, secret)
						if fault == "hang" && c.place != "log" {
							assert.Contains(t, m.log.String(), "running past the time limit")
						}
						assert.Zero(t, m.open.Load(), "middleware was not told the outcome")
						assert.Equal(t, http.StatusOK, m.ask("write").status)
					})
				})
			}
		}
	}
}

func TestAHungMethodIsLoggedByNameAndThoseWhoWaitForItGiveUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m, release, hung := newMinedHost(t), make(chan error), make(chan servedReply)
		arm(t, "method", func() error { return <-release })
		go func() { hung <- m.ask("write") }()
		synctest.Wait()
		for _, request := range []string{"observe", "read", "write"} {
			assert.Equal(t, answersLimit, m.ask(request).code(), request)
		}
		assert.Equal(t, 1, strings.Count(m.log.String(), "past the time limit"))
		assert.Contains(t, m.log.String(), "minefield.Write")
		close(release)
		assert.Equal(t, http.StatusOK, (<-hung).status)
		assert.Equal(t, http.StatusOK, m.ask("write").status)
	})
}

// The overrun is logged by a timer's goroutine, where a panic would end the process.
func TestALogThatPanicsAtAnOverrunHarmsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		wire := arm(t, "log", func() error { panic("no room") })
		host := stuntHost(func(context.Context) (any, error) { time.Sleep(time.Hour); return 1, nil },
			wiphost.Logger(slog.New(trippedLog{slog.NewTextHandler(io.Discard, nil)})))
		assert.NoError(t, performInProcess(t, host, "write"))
		assert.True(t, wire.tripped.Load())
	})
}

type unprintableError struct{}

func (e unprintableError) Error() string { panic(e) }

func TestAnErrorThatCannotBePrintedIsStillAnsweredWhenErrorsAreRevealed(t *testing.T) {
	var log logtest.Log
	for _, run := range []func(context.Context) (any, error){
		stuntReturning(nil, unprintableError{}),
		stuntReturning(nil, (*wip.Refusal)(nil)),
		func(context.Context) (any, error) { panic(unprintableError{}) },
	} {
		host := stuntHost(run, wiphost.RevealErrors(), log.Option())
		assert.ErrorContains(t, performInProcess(t, host, "read"), answersInternal)
		assert.ErrorContains(t, performInProcess(t, host, "write"), answersUnknown)
	}
}

func TestAPanicInTheOperationStageIsASetUpMistake(t *testing.T) {
	m := newMinedHost(t)
	arm(t, "Operation", func() error { panic("no rules today") })
	assert.ErrorContains(t, m.host.Register("/", "late", stunt{}).Err(), "no rules today")
	assert.Equal(t, http.StatusOK, m.ask("write").status)
}

func TestAroundNeedNotAskForTheOutcome(t *testing.T) {
	var log logtest.Log
	host := stuntHost(stuntReturning(1, nil), log.Option())
	host.Use(wiphost.Middleware{Around: func(ctx context.Context, _ wiphost.Interaction) (context.Context, func(wiphost.Outcome)) {
		return ctx, nil
	}})
	assert.NoError(t, performInProcess(t, host, "write"))
	assert.Empty(t, log.String())
}
