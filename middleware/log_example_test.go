package middleware_test

import (
	"context"
	"log"
	"os"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/wiphost"
)

func ExampleLog() {
	logger := steadyLogger(os.Stdout)

	host := wiphost.New()
	host.Use(middleware.Log(logger))

	local, err := host.As(nil)
	if err != nil {
		log.Fatal(err)
	}
	_, _ = local.Observe(context.Background(), "/nowhere", 0)
	// Output: level=INFO msg=wip route=observe path=/nowhere outcome=not_found duration=D
}
