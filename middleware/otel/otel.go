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

	system      = "wip"    // rpc.system.name
	otherMethod = "_OTHER" // what the conventions call a method that the server does not recognize

	keyRoute     attribute.Key = "wip.route"
	keyPath      attribute.Key = "wip.path"
	keyScope     attribute.Key = "wip.scope"
	keyInterface attribute.Key = "wip.interface"
	keyOperation attribute.Key = "wip.operation"

	maxText = 256 // bytes of a path or a name in a span
)

// These are from version 1.45.0 of the semantic conventions. Importing package
// semconv for them would upgrade OpenTelemetry in every service that uses this library.
const (
	schemaURL    = "https://opentelemetry.io/schemas/1.45.0"
	durationName = "rpc.server.call.duration"

	keySystem         attribute.Key = "rpc.system.name"
	keyMethod         attribute.Key = "rpc.method"
	keyMethodOriginal attribute.Key = "rpc.method_original"
	keyStatus         attribute.Key = "rpc.status_code"
	keyErrorType      attribute.Key = "error.type"
)

var durationBuckets = []float64{0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60}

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
	duration, err := c.meters.Meter(instrumentation, metric.WithSchemaURL(schemaURL)).Float64Histogram(durationName,
		metric.WithUnit("s"), metric.WithDescription("How long the Host took to answer."), metric.WithExplicitBucketBoundaries(durationBuckets...))
	if err != nil {
		return wiphost.Middleware{Err: err}
	}
	tracer := c.traces.Tracer(instrumentation, trace.WithSchemaURL(schemaURL))
	r := &reporter{tracer: tracer, duration: duration, propagator: c.propagator}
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
		r.duration.Record(ctx, time.Since(start).Seconds(), metric.WithAttributeSet(attribute.NewSet(labels(&in, out)...)))
		if span.IsRecording() {
			describe(span, &in, out)
		}
		span.End()
	}
}

// method returns rpc.method: a call's Interface and operation, or the name of
// another route. A caller can invent a name, so only a declared one is used.
func method(in *wiphost.Interaction, out wiphost.Outcome) string {
	switch {
	case in.Route != wip.RouteCallOperation:
		return string(in.Route)
	case out.Declared:
		return in.Interface.Name + "/" + in.Operation
	}
	return otherMethod
}

// hostFailed tells a failure of the Host from a refusal, which is the caller's error.
func hostFailed(out wiphost.Outcome) bool {
	return out.Failure != nil && (out.Failure.Code == wip.CodeInternal || out.Failure.Code == wip.CodeOperationOutcomeUnknown)
}

// labels holds only what the Host itself declares. A scope is a path, and with
// a pattern there is one for each Object, so it is no label.
func labels(in *wiphost.Interaction, out wiphost.Outcome) []attribute.KeyValue {
	status := "ok"
	if out.Failure != nil {
		status = string(out.Failure.Code)
	}
	attrs := append(make([]attribute.KeyValue, 0, 5),
		keySystem.String(system), keyMethod.String(method(in, out)), keyStatus.String(status), keyRoute.String(string(in.Route)))
	if hostFailed(out) {
		attrs = append(attrs, keyErrorType.String(status))
	}
	return attrs
}

func describe(span trace.Span, in *wiphost.Interaction, out wiphost.Outcome) {
	attrs := labels(in, out)
	addSent := func(key attribute.Key, text string) {
		if text != "" {
			attrs = append(attrs, key.String(textview.Escape(jsonio.Clip(text, maxText))))
		}
	}
	addSent(keyPath, string(in.Path))
	addSent(keyScope, string(in.Interface.Scope))
	addSent(keyInterface, in.Interface.Name)
	addSent(keyOperation, in.Operation)

	// Back ends make metrics of span names, so those are as few as labels.
	if name := method(in, out); name != otherMethod {
		span.SetName(name)
	} else if in.Operation != "" {
		addSent(keyMethodOriginal, in.Interface.Name+"/"+in.Operation)
	}
	span.SetAttributes(attrs...)
	if hostFailed(out) {
		span.SetStatus(codes.Error, string(out.Failure.Code))
	}
}
