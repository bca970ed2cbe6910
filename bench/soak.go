package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
	"github.com/wipgo/wipgo/wiphost/proxy"
)

var soakFor = flag.Duration("soak", 10*time.Minute, "how long the soak lasts")

const (
	soakWorkers = 4
	soakPace    = 250 * time.Millisecond // between one worker's rounds
)

// A depot's crates come and go, each under a name that is never used again.
type depot struct{ Crates map[string]*crate }

type crateName struct {
	Name string `validate:"min=1"`
}

func (d *depot) Put(args crateName)  { d.Crates[args.Name] = new(crate) }
func (d *depot) Drop(args crateName) { delete(d.Crates, args.Name) }

type crate struct{ touches int }

func (c *crate) Touch()       { c.touches++ }
func (c *crate) Break() error { return errors.New("broken") }
func (c *crate) Burst()       { panic("burst") }

// A ticket has a ticket under every name, with an identity and no version, so
// the Host has to remember the writes to each.
type ticket struct{ name string }

func (t ticket) WIPChild(_ context.Context, name string) (any, error) { return ticket{name}, nil }
func (t ticket) WIPIdentity(context.Context) (string, error)          { return t.name, nil }
func (ticket) Touch()                                                 {}

// ticketOf keeps to a hundred tickets. The Host forgets writes a page at a time,
// and a heap that rose and fell with those pages would hide a slow leak.
func ticketOf(name string) string { return name[max(0, len(name)-2):] }

// A soaker sends the load. Under /far the front Host proxies the back one.
type soaker struct {
	front    *wiphost.Host
	remote   wip.Host
	backURL  string
	requests atomic.Int64
}

// soak runs mixed load over loopback while Objects, mounts and Interfaces come
// and go, and prints the live heap and the goroutines each minute.
func soak() error {
	back, front := soakHost(), soakHost()
	backServer := httptest.NewServer(echoOf(back))
	defer backServer.Close()
	front.Mount("/far", proxy.New(backServer.URL+"/wip"))
	server := httptest.NewServer(echoOf(front))
	defer server.Close()
	s := &soaker{front: front, remote: client.Checked(must(client.HTTP(server.URL + "/wip"))), backURL: backServer.URL + "/wip"}

	ctx, stop := context.WithCancelCause(context.Background())
	var workers sync.WaitGroup
	for worker := range soakWorkers {
		workers.Go(func() {
			for round, pace := 0, time.Tick(soakPace); ctx.Err() == nil; round++ {
				if err := s.round(strconv.Itoa(round*soakWorkers + worker)); err != nil {
					stop(err)
				}
				<-pace
			}
		})
	}
	s.report(ctx)
	err := context.Cause(ctx)
	stop(nil)
	workers.Wait()
	return err
}

func soakHost() *wiphost.Host {
	quiet := slog.New(slog.DiscardHandler)
	host := wiphost.New(wiphost.Logger(quiet))
	host.Expose("/depot", &depot{Crates: map[string]*crate{}})
	host.Mount("/tickets", ticket{}, tree.LockPerObject(), tree.For[ticket](host.Register("/tickets", "ticket", ticket{})))
	host.Use(middleware.Validate(), middleware.Log(quiet))
	return host
}

func (s *soaker) report(ctx context.Context) {
	fmt.Printf("\n%8s %10s %14s %11s %10s\n", "time", "requests", "live heap, KiB", "goroutines", "CPU")
	for passed := time.Duration(0); passed < *soakFor; {
		wait := min(time.Minute, *soakFor-passed)
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		passed += wait
		runtime.GC()
		runtime.GC() // a sync.Pool lets go only at the second
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		fmt.Printf("%8v %10d %14d %11d %10v\n", passed, s.requests.Load(), stats.HeapAlloc>>10, runtime.NumGoroutine(), processorTime().Round(time.Second))
	}
}

// round leaves the Worldspace as it found it. Name is new each time.
func (s *soaker) round(name string) error {
	return errors.Join(s.objects("", name), s.objects("/far", name), s.mounts(name))
}

func (s *soaker) objects(root wip.Path, name string) error {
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

func (s *soaker) mounts(name string) error {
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
	if operation == "touch" && path.Parent().Name() != "tickets" { // only this worker writes to its crate
		call.Validator = seen.Object.Validator
	}
	_, err = s.remote.CallOperation(ctx, call)
	return s.expect(path, err, want)
}

// expect counts a request, whose failure must have the code; "" stands for success.
func (s *soaker) expect(path wip.Path, err error, want wip.Code) error {
	s.requests.Add(1)
	if failure, failed := errors.AsType[*wip.Failure](err); failed && failure.Code == want || err == nil && want == "" {
		return nil
	}
	return fmt.Errorf("%s: want the code %q, got %v", path, want, err) //nolint:errorlint // it may be nil
}
