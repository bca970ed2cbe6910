package otel_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	sdkmetric "go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"

	"github.com/wipgo/wipgo/internal/wire"
	wipotel "github.com/wipgo/wipgo/middleware/otel"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type repo struct{ seen trace.SpanContext }

type textArgs struct{ Text string }

func (r *repo) Echo(ctx context.Context, args textArgs) string {
	r.seen = trace.SpanContextFromContext(ctx)
	return args.Text
}
func (*repo) Refuse(args textArgs) error { return wip.InvalidArguments("%s is wrong", args.Text) }
func (*repo) Fail(args textArgs) error   { return errors.New(args.Text) }
func (*repo) Panic(args textArgs)        { panic(args.Text) }
func (*repo) Wait(textArgs)              { time.Sleep(2 * time.Second) }

func newHost(repos map[string]*repo, middleware ...wiphost.Middleware) *wiphost.Host {
	host := wiphost.New(wiphost.Logger(slog.New(slog.DiscardHandler)), wiphost.RevealErrors())
	host.Use(middleware...)
	iface := host.Register("/repos/*", "repo", &repo{})
	for name, r := range repos {
		host.Mount("/repos/"+name, r, iface)
	}
	return host
}

type rig struct {
	*wiphost.Host
	repo   *repo
	traces *sdktrace.TracerProvider
	spans  *tracetest.InMemoryExporter
	reader *sdkmetric.ManualReader
}

func newRig(options ...wipotel.Option) *rig {
	r := &rig{repo: &repo{}, spans: tracetest.NewInMemoryExporter(), reader: sdkmetric.NewManualReader()}
	r.traces = sdktrace.NewTracerProvider(sdktrace.WithSyncer(r.spans))
	options = append(options, wipotel.TracerProvider(r.traces), wipotel.MeterProvider(sdkmetric.NewMeterProvider(sdkmetric.WithReader(r.reader))))
	r.Host = newHost(map[string]*repo{"a": r.repo, "b": {}}, wipotel.Middleware(options...))
	return r
}

func (r *rig) local(t *testing.T) wip.Host {
	local, err := r.As(nil)
	require.NoError(t, err)
	return local
}

func (r *rig) points(t *testing.T) []metricdata.HistogramDataPoint[float64] {
	var all metricdata.ResourceMetrics
	require.NoError(t, r.reader.Collect(t.Context(), &all))
	m := all.ScopeMetrics[0].Metrics[0]
	assert.Equal(t, "rpc.server.call.duration s", m.Name+" "+m.Unit)
	return m.Data.(metricdata.Histogram[float64]).DataPoints
}

func call(path wip.Path, iface, operation string) wip.Call {
	return wip.Call{Path: path, Interface: wip.Reference{Scope: path, Name: iface}, Operation: operation, Arguments: []byte(`{"text":"hunter2"}`)}
}

func text(attrs []attribute.KeyValue) string {
	set := attribute.NewSet(attrs...)
	return set.Encoded(attribute.DefaultEncoder())
}

func TestSpanAndLabelsSayWhatHappenedAndNothingOfArguments(t *testing.T) {
	labels := func(method, status string) string {
		return "rpc.method=" + method + ",rpc.status_code=" + status + ",rpc.system.name=wip,wip.route=call_operation"
	}
	const unknown = "operation_outcome_unknown"
	for _, tt := range []struct {
		operation, name, labels string
		status                  codes.Code
	}{
		{"echo", "repo/echo", labels("repo/echo", "ok"), codes.Unset},
		{"refuse", "repo/refuse", labels("repo/refuse", "invalid_arguments"), codes.Unset},
		{"fail", "repo/fail", "error.type=" + unknown + "," + labels("repo/fail", unknown), codes.Error},
		{"panic", "repo/panic", "error.type=" + unknown + "," + labels("repo/panic", unknown), codes.Error},
		{"invented", "call_operation", labels("_OTHER", "operation_not_found"), codes.Unset},
	} {
		t.Run(tt.operation, func(t *testing.T) {
			r := newRig()
			_, _ = r.local(t).CallOperation(t.Context(), call("/repos/a", "repo", tt.operation))
			spans, points := r.spans.GetSpans(), r.points(t)
			require.Len(t, spans, 1)
			require.Len(t, points, 1)
			assert.Equal(t, tt.name, spans[0].Name)
			assert.Equal(t, tt.status, spans[0].Status.Code)
			assert.Contains(t, text(spans[0].Attributes), "wip.interface=repo,wip.operation="+tt.operation+",wip.path=/repos/a,wip.route=call_operation,wip.scope=/repos/a")
			assert.Equal(t, tt.labels, text(points[0].Attributes.ToSlice()))
			assert.Subset(t, spans[0].Attributes, points[0].Attributes.ToSlice())
			assert.Equal(t, tt.operation == "invented", strings.Contains(text(spans[0].Attributes), "rpc.method_original=repo/invented"))
			assert.NotContains(t, fmt.Sprint(text(spans[0].Attributes), spans[0].Status, spans[0].Events), "hunter2")
		})
	}
}

func TestCallersCannotMultiplySeries(t *testing.T) {
	r := newRig()
	local := r.local(t)
	for i := range 20 {
		invented, existing := fmt.Sprint("x", i), []wip.Path{"/repos/a", "/repos/b"}[i%2]
		_, _ = local.Observe(t.Context(), existing, 0)
		_, _ = local.Observe(t.Context(), wip.Path("/"+invented), 0)
		_, _ = local.FetchInterface(t.Context(), wip.Reference{Scope: existing, Name: "repo"})
		_, _ = local.FetchInterface(t.Context(), wip.Reference{Scope: existing, Name: invented})
		_, _ = local.CallOperation(t.Context(), call(existing, "repo", "echo"))
		_, _ = local.CallOperation(t.Context(), call(existing, invented, "echo"))
	}
	counts := map[string]uint64{}
	for _, p := range r.points(t) {
		method, _ := p.Attributes.Value("rpc.method")
		status, _ := p.Attributes.Value("rpc.status_code")
		counts[method.AsString()+" "+status.AsString()] = p.Count
	}
	assert.Equal(t, map[string]uint64{
		"observe ok": 20, "observe not_found": 20,
		"fetch_interface ok": 20, "fetch_interface interface_not_found": 20,
		"repo/echo ok": 20, "_OTHER interface_mismatch": 20,
	}, counts)
}

func TestStrangersTextInASpanIsBounded(t *testing.T) {
	r := newRig()
	_, _ = r.local(t).CallOperation(t.Context(), call("/repos/a", "repo", "\x1b[2J"+strings.Repeat("é", 1<<19)))
	attrs := text(r.spans.GetSpans()[0].Attributes)
	assert.Contains(t, attrs, "u001b[2Jéé")
	assert.Less(t, len(attrs), 1000)
}

func TestDurationIsInSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig()
		_, err := r.local(t).CallOperation(t.Context(), call("/repos/a", "repo", "wait"))
		require.NoError(t, err)
		assert.InDelta(t, 2, r.points(t)[0].Sum, 0)
	})
}

func TestMethodRunsInsideTheSpan(t *testing.T) {
	r := newRig()
	_, err := r.local(t).CallOperation(t.Context(), call("/repos/a", "repo", "echo"))
	require.NoError(t, err)
	assert.Equal(t, r.spans.GetSpans()[0].SpanContext, r.repo.seen)
}

func TestSpanJoinsItsTrace(t *testing.T) {
	const remoteSpan = "00f067aa0ba902b7"
	const traceparent = "00-0123456789abcdef0123456789abcdef-" + remoteSpan + "-01"
	observe := func(ctx context.Context, t *testing.T, r *rig, traceparent string) tracetest.SpanStub {
		handler, err := r.Handler()
		require.NoError(t, err)
		req := httptest.NewRequestWithContext(ctx, http.MethodPost, wire.Suffix(wip.RouteObserve), strings.NewReader(`{"path":"/","depth":0}`))
		req.Header.Set("Content-Type", "application/json")
		req.Header.Set("Traceparent", traceparent)
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, req)
		require.Equal(t, http.StatusOK, response.Code, response.Body)
		return r.spans.GetSpans()[0]
	}
	t.Run("named by the header", func(t *testing.T) {
		span := observe(t.Context(), t, newRig(), traceparent)
		assert.Equal(t, remoteSpan, span.Parent.SpanID().String())
		assert.Equal(t, trace.SpanKindServer, span.SpanKind)
	})
	t.Run("started by the service", func(t *testing.T) {
		r := newRig()
		ctx, outer := r.traces.Tracer("service").Start(t.Context(), "POST")
		defer outer.End()
		span := observe(ctx, t, r, traceparent)
		assert.Equal(t, outer.SpanContext(), span.Parent)
		assert.Equal(t, trace.SpanKindInternal, span.SpanKind)
	})
	t.Run("but not a malformed one", func(t *testing.T) {
		assert.False(t, observe(t.Context(), t, newRig(), "00-nonsense").Parent.IsValid())
	})
	t.Run("nor one that the propagator ignores", func(t *testing.T) {
		r := newRig(wipotel.Propagator(propagation.NewCompositeTextMapPropagator()))
		assert.False(t, observe(t.Context(), t, r, traceparent).Parent.IsValid())
	})
}

func BenchmarkCall(b *testing.B) {
	sdk := func(sampler sdktrace.Sampler) wiphost.Middleware {
		return wipotel.Middleware(
			wipotel.TracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSampler(sampler), sdktrace.WithSyncer(tracetest.NewNoopExporter()))),
			wipotel.MeterProvider(sdkmetric.NewMeterProvider(sdkmetric.WithReader(sdkmetric.NewManualReader()))))
	}
	for _, tt := range []struct {
		name       string
		middleware wiphost.Middleware
	}{
		{"without", wiphost.Middleware{}},
		{"no SDK", wipotel.Middleware()},
		{"unsampled", sdk(sdktrace.NeverSample())},
		{"sampled", sdk(sdktrace.AlwaysSample())},
	} {
		b.Run(tt.name, func(b *testing.B) {
			local, err := newHost(map[string]*repo{"a": {}}, tt.middleware).As(nil)
			require.NoError(b, err)
			echo := call("/repos/a", "repo", "echo")
			b.ReportAllocs()
			for b.Loop() {
				if _, err := local.CallOperation(b.Context(), echo); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
