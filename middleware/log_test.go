package middleware_test

import (
	"bytes"
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type logSubject struct{}

type logArgs struct{ Text string }

func (*logSubject) Echo(args logArgs) string  { return args.Text }
func (*logSubject) Refuse(args logArgs) error { return wip.InvalidArguments("%s is wrong", args.Text) }
func (*logSubject) Fail(args logArgs) error   { return errors.New(args.Text) }

type logUser struct{ name, token string }

func (u *logUser) LogValue() slog.Value { return slog.StringValue(u.name) }

func loggedHost(t testing.TB, caller any, log wiphost.Middleware) wip.Host {
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)), wiphost.RevealErrors())
	host.Use(log)
	host.Mount("/s", &logSubject{}, host.Register("/", "subject", &logSubject{}))
	local, err := host.As(caller)
	require.NoError(t, err)
	return local
}

func loggedCall(operation string) wip.Call {
	return wip.Call{Path: "/s", Interface: wip.Reference{Scope: "/", Name: "subject"}, Operation: operation, Arguments: []byte(`{"text":"hunter2"}`)}
}

// steadyLogger leaves out what differs from run to run.
func steadyLogger(out io.Writer) *slog.Logger {
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{ReplaceAttr: func(_ []string, a slog.Attr) slog.Attr {
		switch a.Value.Kind() {
		case slog.KindTime:
			return slog.Attr{}
		case slog.KindDuration:
			return slog.String(a.Key, "D")
		}
		return a
	}}))
}

func TestLogRecordsACallWithoutItsArgumentsResultOrMessage(t *testing.T) {
	for _, tt := range []struct{ operation, level, outcome string }{
		{"echo", "INFO", "ok"},
		{"refuse", "INFO", "invalid_arguments"},
		{"invented", "INFO", "operation_not_found"},
		{"fail", "ERROR", "operation_outcome_unknown"},
	} {
		var out bytes.Buffer
		_, _ = loggedHost(t, nil, middleware.Log(steadyLogger(&out))).CallOperation(t.Context(), loggedCall(tt.operation))
		assert.Equal(t, "level="+tt.level+" msg=wip route=call_operation path=/s scope=/ interface=subject operation="+tt.operation+
			" outcome="+tt.outcome+" duration=D\n", out.String())
	}
}

func TestLogRecordsTheOtherRoutesAndMalformedRequests(t *testing.T) {
	var out bytes.Buffer
	host := loggedHost(t, nil, middleware.Log(steadyLogger(&out)))
	_, _ = host.Observe(t.Context(), "/s", 1)
	_, _ = host.FetchInterface(t.Context(), wip.Reference{Scope: "/", Name: "subject"})
	_, _ = host.Observe(t.Context(), "no path", 0)
	assert.Equal(t, `level=INFO msg=wip route=observe path=/s outcome=ok duration=D
level=INFO msg=wip route=fetch_interface scope=/ interface=subject outcome=ok duration=D
level=INFO msg=wip route=observe outcome=invalid_request duration=D
`, out.String())
}

func TestLogNamesOnlyACallerThatSaysHow(t *testing.T) {
	for caller, want := range map[any]string{
		&logUser{"ada", "secret"}:        "caller=ada ",
		(*logUser)(nil):                  "",
		"secret":                         "",
		struct{ Token string }{"secret"}: "",
	} {
		var out bytes.Buffer
		_, _ = loggedHost(t, caller, middleware.Log(steadyLogger(&out))).Observe(t.Context(), "/", 0)
		assert.Equal(t, "level=INFO msg=wip route=observe path=/ "+want+"outcome=ok duration=D\n", out.String())
	}
}

func TestLogKeepsAStrangersTextShortAndInert(t *testing.T) {
	var out bytes.Buffer
	text := "x\n\u009b2J\u202e" + strings.Repeat("é", 1<<19)
	call := wip.Call{Path: wip.Path("/" + text), Interface: wip.Reference{Scope: "/", Name: text}, Operation: text, Arguments: []byte("{}")}
	_, _ = loggedHost(t, nil, middleware.Log(slog.New(slog.NewJSONHandler(&out, nil)))).CallOperation(t.Context(), call)
	assert.Equal(t, 3, strings.Count(out.String(), `x\\n\\u009b2J\\u202eéé`), out.String())
	assert.Less(t, out.Len(), 1200)
}

func BenchmarkLog(b *testing.B) {
	for _, tt := range []struct {
		name string
		log  wiphost.Middleware
	}{
		{"without", wiphost.Middleware{}},
		{"disabled", middleware.Log(slog.New(slog.DiscardHandler))},
		{"json", middleware.Log(slog.New(slog.NewJSONHandler(io.Discard, nil)))},
	} {
		b.Run(tt.name, func(b *testing.B) {
			host, call := loggedHost(b, nil, tt.log), loggedCall("echo")
			b.ReportAllocs()
			for b.Loop() {
				if _, err := host.CallOperation(b.Context(), call); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
