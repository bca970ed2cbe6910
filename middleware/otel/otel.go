package otel

import (
	"context"
	"time"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/metric"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
	"github.com/wipgo/wipgo/wiphost"
)

const (
	instrumentation = "github.com/wipgo/wipgo/middleware/otel"

	keyRoute     attribute.Key = "wip.route"
	keyPath      attribute.Key = "wip.path"
	keyScope     attribute.Key = "wip.scope"
	keyInterface attribute.Key = "wip.interface"
	keyOperation attribute.Key = "wip.operation"
	keyError     attribute.Key = "error.type"

	maxText = 256 // bytes of a path or a name in a span
)

// The SDK's own buckets are made for milliseconds.
var buckets = []float64{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30}

// An Option replaces one of OpenTelemetry's globals.
type Option func(*config)

type config struct {
	traces     trace.TracerProvider
	meters     metric.MeterProvider
	propagator propagation.TextMapPropagator
}

// TracerProvider sets where spans go. The default is the global provider.
func TracerProvider(p trace.TracerProvider) Option { return func(c *config) { c.traces = p } }

// MeterProvider sets where the histogram goes. The default is the global provider.
func MeterProvider(p metric.MeterProvider) Option { return func(c *config) { c.meters = p } }

// Propagator sets how a request's header names the trace to join. The default
// reads W3C Trace Context, and whatever the global propagator reads.
func Propagator(p propagation.TextMapPropagator) Option { return func(c *config) { c.propagator = p } }

// Middleware gives each interaction a span, which is in the context that
// policies and methods get, and records its duration. The span's parent is the
// one in the request's context, or else the one that its header names.
func Middleware(options ...Option) wiphost.Middleware {
	var c config
	for _, option := range options {
		option(&c)
	}
	if c.traces == nil {
		c.traces = otel.GetTracerProvider()
	}
	if c.meters == nil {
		c.meters = otel.GetMeterProvider()
	}
	if c.propagator == nil {
		c.propagator = propagation.NewCompositeTextMapPropagator(propagation.TraceContext{}, otel.GetTextMapPropagator())
	}
	duration, err := c.meters.Meter(instrumentation).Float64Histogram("wip.server.duration",
		metric.WithUnit("s"), metric.WithDescription("How long the Host took to answer an interaction."),
		metric.WithExplicitBucketBoundaries(buckets...))
	if err != nil {
		return wiphost.Middleware{Err: err}
	}
	r := &reporter{tracer: c.traces.Tracer(instrumentation), duration: duration, propagator: c.propagator}
	return wiphost.Middleware{Around: r.around}
}

type reporter struct {
	tracer     trace.Tracer
	duration   metric.Float64Histogram
	propagator propagation.TextMapPropagator
}

var (
	asServer   = []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer)}
	asInternal = []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindInternal)}
)

func (r *reporter) around(ctx context.Context, in wiphost.Interaction) (context.Context, func(wiphost.Outcome)) {
	start, kind := time.Now(), asServer
	if parent := trace.SpanContextFromContext(ctx); !parent.IsValid() {
		ctx = r.propagator.Extract(ctx, propagation.HeaderCarrier(wiphost.Header(ctx)))
	} else if !parent.IsRemote() {
		kind = asInternal // a second server span would count the request twice
	}
	ctx, span := r.tracer.Start(ctx, string(in.Route), kind...)
	return ctx, func(out wiphost.Outcome) {
		if r.duration.Enabled(ctx) {
			r.duration.Record(ctx, time.Since(start).Seconds(), metric.WithAttributeSet(labels(&in, out)))
		}
		if span.IsRecording() {
			describe(span, &in, out)
		}
		span.End()
	}
}

// labels holds only what the Host itself declares. A scope is a path, and with
// a pattern there is one for each Object, so it is no label.
func labels(in *wiphost.Interaction, out wiphost.Outcome) attribute.Set {
	attrs := make([]attribute.KeyValue, 0, 4)
	if out.Failure != nil {
		attrs = append(attrs, keyError.String(string(out.Failure.Code)))
	}
	if out.Declared {
		if attrs = append(attrs, keyInterface.String(in.Interface.Name)); in.Route == wip.RouteCallOperation {
			attrs = append(attrs, keyOperation.String(in.Operation))
		}
	}
	return attribute.NewSet(append(attrs, keyRoute.String(string(in.Route)))...)
}

func describe(span trace.Span, in *wiphost.Interaction, out wiphost.Outcome) {
	attrs := append(make([]attribute.KeyValue, 0, 6), keyRoute.String(string(in.Route)))
	add := func(key attribute.Key, text string) {
		if text != "" {
			attrs = append(attrs, key.String(textview.Escape(jsonio.Clip(text, maxText))))
		}
	}
	add(keyPath, string(in.Path))
	add(keyScope, string(in.Interface.Scope))
	add(keyInterface, in.Interface.Name)
	add(keyOperation, in.Operation)
	if f := out.Failure; f != nil {
		add(keyError, string(f.Code))
		if f.Code == wip.CodeInternal || f.Code == wip.CodeOperationOutcomeUnknown {
			span.SetStatus(codes.Error, string(f.Code))
		}
	}
	span.SetAttributes(attrs...)

	// Back ends make metrics of span names, so those are as few as labels.
	switch {
	case out.Declared && in.Route == wip.RouteCallOperation:
		span.SetName(string(in.Route) + " " + in.Interface.Name + "#" + in.Operation)
	case out.Declared:
		span.SetName(string(in.Route) + " " + in.Interface.Name)
	}
}
