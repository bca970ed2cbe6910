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
		// These Interfaces are small, so that compiling them does not hide the growth.
		compareSetUp("set-up with literal scopes", mountWithLiteralScope[book], 1000, 10_000),
		compareSetUp("set-up with pattern scopes", mountWithPatternScope, 1000, 10_000),
		compareSetUp("set-up with records and their rules", mountWithLiteralScope[service[Draft, Batch]], 1000),
	)
}

// A mounter adds one mount and one Interface, and returns the path of an Object that publishes it.
type mounter func(host *wiphost.Host, path string) wip.Path

func mountWithLiteralScope[T any](host *wiphost.Host, path string) wip.Path {
	value := new(T)
	host.Mount(path, value, host.Register(path, "records", value))
	return wip.Path(path)
}

func mountWithPatternScope(host *wiphost.Host, path string) wip.Path {
	iface := host.Register(path+"/*", "records", (*book)(nil))
	host.Mount(path, newMapShelf(1), tree.For[*book](iface))
	return wip.Path(path).Child("0")
}

func compareSetUp(row string, mount mounter, sizes ...int) error {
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
	return compare(row, processorClock, forSizes("Interface", prepare, sizes...)...)
}
