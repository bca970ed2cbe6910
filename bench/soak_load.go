package main

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

// A soaker sends the load. Under /far the front Host proxies the back one.
type soaker struct {
	front    *wiphost.Host
	remote   wip.Host
	backURL  string
	requests atomic.Int64
}

// round leaves the Worldspace as it found it. Name is new each time.
func (s *soaker) round(name string) error {
	return errors.Join(s.churnObjects("", name), s.churnObjects("/far", name), s.churnMounts(name))
}

func (s *soaker) churnObjects(root wip.Path, name string) error {
	depot, named := root+"/depot", `{"name":"`+name+`"}`
	crate := depot.Child("crates").Child(name)
	return errors.Join(
		s.call(depot, "put", named, ""),
		s.call(depot, "put", `{"name":""}`, wip.CodeInvalidArguments),
		s.call(crate, "touch", "{}", ""),
		s.call(crate, "break", "{}", wip.CodeOperationOutcomeUnknown),
		s.call(crate, "burst", "{}", wip.CodeOperationOutcomeUnknown),
		s.call(crate, "no_"+name, "{}", wip.CodeOperationNotFound),
		s.observe(depot, 2, ""),
		s.call(depot, "drop", named, ""),
		s.observe(crate, 0, wip.CodeNotFound),
		s.call((root+"/tickets").Child(ticketOf(name)), "touch", "{}", ""),
	)
}

func (s *soaker) churnMounts(name string) error {
	home := "/guests/" + name
	path, far := wip.Path(home+"/crate"), wip.Path(home+"/far")
	iface := s.front.Register(string(path), "crate_"+name, new(crate), registry.Mutable())
	mounts := []*tree.Mount{
		s.front.Mount(string(path), new(crate), iface),
		s.front.Expose(home+"/exposed", new(crate)),
		s.front.Mount(string(far), proxy.New(s.backURL)),
	}
	err := errors.Join(
		s.call(path, "touch", "{}", ""),
		iface.Replace(new(crate), registry.Mutable(), registry.Rename("Touch", "touch_"+name)),
		mounts[0].Replace(new(crate), iface),
		s.call(path, "touch_"+name, "{}", ""),
		s.call(wip.Path(home+"/exposed"), "touch", "{}", ""),
		s.call(far.Child("tickets").Child(ticketOf(name)), "touch", "{}", ""),
	)
	for _, m := range mounts {
		m.Remove()
	}
	return errors.Join(err, s.observe(wip.Path(home), 0, wip.CodeNotFound))
}

func (s *soaker) observe(path wip.Path, depth uint32, want wip.Code) error {
	_, err := s.remote.Observe(context.Background(), path, depth)
	return s.expect(path, err, want)
}

// call observes the Object, fetches its Interface and calls the operation.
func (s *soaker) call(path wip.Path, operation, arguments string, want wip.Code) error {
	ctx := context.Background()
	seen, err := s.remote.Observe(ctx, path, 0)
	if err := s.expect(path, err, ""); err != nil {
		return err
	}
	iface, err := s.remote.FetchInterface(ctx, seen.Object.Interfaces[0])
	if err := s.expect(path, err, ""); err != nil {
		return err
	}
	call := wip.Call{
		Path: path, Interface: iface.Reference, ScopeRef: iface.ScopeRef, InterfaceValidator: iface.Validator,
		Operation: operation, Arguments: []byte(arguments),
	}
	// Workers share the depot and the tickets, but only this one writes to its crate.
	isOwnCrate := operation == "touch" && path.Parent().Name() != "tickets"
	if isOwnCrate {
		call.Validator = seen.Object.Validator
	}
	_, err = s.remote.CallOperation(ctx, call)
	return s.expect(path, err, want)
}

// expect counts a request, whose failure must have the code; "" stands for success.
func (s *soaker) expect(path wip.Path, err error, want wip.Code) error {
	s.requests.Add(1)
	succeededAsWanted := err == nil && want == ""
	failure, failed := errors.AsType[*wip.Failure](err)
	failedAsWanted := failed && failure.Code == want
	if succeededAsWanted || failedAsWanted {
		return nil
	}
	return fmt.Errorf("%s: want the code %q, got %v", path, want, err) //nolint:errorlint // it may be nil
}
