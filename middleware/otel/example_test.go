package otel_test

import (
	"context"
	"fmt"
	"log"

	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	wipotel "github.com/wipgo/wipgo/middleware/otel"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type Lamp struct{ on bool }

func (l *Lamp) Toggle() { l.on = !l.on }

func ExampleMiddleware() {
	spans := tracetest.NewInMemoryExporter()
	provider := sdktrace.NewTracerProvider(sdktrace.WithSyncer(spans))

	host := wiphost.New()
	host.Use(wipotel.Middleware(wipotel.TracerProvider(provider)))
	host.Mount("/lamp", &Lamp{}, host.Register("/", "lamp", &Lamp{}))

	local, err := host.As(nil)
	if err != nil {
		log.Fatal(err)
	}
	call := wip.Call{Path: "/lamp", Interface: wip.Reference{Scope: "/", Name: "lamp"}, Operation: "toggle", Arguments: []byte("{}")}
	if _, err := local.CallOperation(context.Background(), call); err != nil {
		log.Fatal(err)
	}
	fmt.Println(spans.GetSpans()[0].Name)
	// Output: lamp/toggle
}
