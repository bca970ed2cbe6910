package main

import (
	"context"
	"errors"
	"strconv"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// setUpSection shows whether set-up is linear: ten times the Interfaces should take ten times as long.
func setUpSection() error {
	return errors.Join(
		compareSetUp("set-up with literal scopes", mountWithLiteralScope),
		compareSetUp("set-up with pattern scopes", mountWithPatternScope),
	)
}

// A mounter adds one mount and one Interface, and returns the path of an Object that publishes it.
type mounter func(host *wiphost.Host, path string) wip.Path

func mountWithLiteralScope(host *wiphost.Host, path string) wip.Path {
	value := &service[Draft, Batch]{}
	host.Mount(path, value, host.Register(path, "records", value))
	return wip.Path(path)
}

func mountWithPatternScope(host *wiphost.Host, path string) wip.Path {
	value := &serviceGroup{Services: map[string]*service[Draft, Batch]{"first": {}}}
	iface := host.Register(path+"/*", "records", (*service[Draft, Batch])(nil))
	host.Mount(path, value, tree.For[*service[Draft, Batch]](iface))
	return wip.Path(path).Child("first")
}

type serviceGroup struct {
	Services map[string]*service[Draft, Batch] `wip:"children"`
}

func compareSetUp(row string, mount mounter) error {
	prepare := func(interfaces int) task {
		var local wip.Host
		var lastObject wip.Path
		return task{
			run: func() (err error) {
				host := wiphost.New()
				for i := range interfaces {
					lastObject = mount(host, "/m"+strconv.Itoa(i))
				}
				host.Use(middleware.Validate())
				local, err = host.As(nil)
				return err
			},
			check: func() error {
				_, err := local.FetchInterface(context.Background(), wip.Reference{Scope: lastObject, Name: "records"})
				local = nil // or the other contestant's garbage collections would scan this Host
				return err
			},
		}
	}
	return compare(row, processorClock, forSizes("Interface", prepare, 1000, 10_000)...)
}
