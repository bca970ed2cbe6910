package main

import (
	"context"

	"github.com/labstack/echo/v4"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/reflectdesc"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wiphost"
)

const (
	wipgoName = "wipgo"
	// endpoint is where echoWith attaches a Host.
	endpoint = "/wip"
	// servicePath is where hostWith mounts a value.
	servicePath = "/records"
)

func withWipgo[In, Out any](w workload[In, Out]) contestant {
	return w.contestant(wipgoName, func(input In) task {
		return calling(w.host(), servicePath, w.operation(), must(reflectdesc.Marshal(input)), w.serve(input))
	})
}

// A service publishes a workload's function both as a read and as a write.
type service[In, Out any] struct {
	serve  func(In) Out
	writes int // plain data, so that each write moves the validator
}

func (s *service[In, Out]) Read(_ context.Context, in In) (Out, error) { return s.serve(in), nil }

func (s *service[In, Out]) Write(_ context.Context, in In) (Out, error) {
	s.writes++
	return s.serve(in), nil
}

func (w workload[In, Out]) host() *wiphost.Host { return hostWith(&service[In, Out]{serve: w.serve}) }

func (w workload[In, Out]) operation() string {
	if w.readOnly {
		return "read"
	}
	return "write"
}

// hostWith mounts a value that has a method Read, with validation and every default on.
func hostWith(value any, options ...registry.Option) *wiphost.Host {
	host := wiphost.New()
	iface := host.Register(servicePath, "records", value, append(options, registry.ReadOnly("Read"))...)
	host.Mount(servicePath, value, iface)
	host.Use(middleware.Validate())
	return host
}

func echoWith(host *wiphost.Host) *echo.Echo {
	e := echo.New()
	mustSucceed(host.Attach(e.Group(endpoint)))
	return e
}
