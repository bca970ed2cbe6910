// Hello serves a counter at http://127.0.0.1:8080/wip.
package main

import (
	"log"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

type Counter interface {
	Value() int
	Add(args AddArgs) int
}

type AddArgs struct {
	By int `json:"by" validate:"min=1" doc:"How much to add."`
}

type visits struct{ n int }

func (v *visits) Value() int           { return v.n }
func (v *visits) Add(args AddArgs) int { v.n += args.By; return v.n }

func main() {
	host := wiphost.New()
	counter := host.Register("/", "counter", (*Counter)(nil), registry.ReadOnly("Value"))
	host.Mount("/visits", &visits{}, counter)
	host.Use(middleware.Validate())

	e := echo.New()
	if err := host.Attach(e.Group("/wip")); err != nil {
		log.Fatal(err)
	}
	log.Fatal(e.Start("127.0.0.1:8080"))
}
