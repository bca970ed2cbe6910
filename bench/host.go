package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/wipgo/wipgo/middleware"
	"github.com/wipgo/wipgo/reflectdesc"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

type shelf struct {
	Books map[string]*book `wip:"children"`
}

type book struct {
	title string
	loans int
}

func (b *book) Title() string { return b.title }
func (b *book) Lend()         { b.loans++ }

func shelfHost(books int) (*wiphost.Host, *registry.Interface) {
	s := &shelf{Books: map[string]*book{}}
	for i := range books {
		s.Books[strconv.Itoa(i)] = &book{title: "A book"}
	}
	host := wiphost.New()
	iface := host.Register("/shelf", "book", (*book)(nil), registry.ReadOnly("Title"))
	host.Mount("/shelf", s, tree.For[*book](iface))
	return host, iface
}

// hostCosts times what the peers have no match for, and how costs grow.
func hostCosts() error {
	return errors.Join(observing(), children(), plainData(), authorizing(), settingUp(), growth(), cores())
}

// asking enters a request whose answer must have a text so many times.
func asking(name string, host *wiphost.Host, route, body, text string, times int) contestant {
	p := newPoster(echoOf(host), "/wip/v1/"+route, []byte(body))
	return contestant{name: name, run: p.post, check: func() error {
		if n := bytes.Count(p.answer.Bytes(), []byte(text)); n != times {
			return fmt.Errorf("the answer has %s %d times, and not %d: %.300s", text, n, times, &p.answer)
		}
		return p.succeeded()
	}}
}

func observing() error {
	var contestants []contestant
	for _, n := range []int{1000, 10_000, 1} {
		host, _ := shelfHost(n - 1)
		contestants = append(contestants, asking(fmt.Sprint(n, " Objects"), host, "observe", `{"depth":1,"path":"/shelf"}`, `"object":`, n))
	}
	fetch := asking("fetch_interface", hostOf(&service[Batch, Batch]{}), "fetch_interface",
		`{"interface":{"name":"records","scope":"/records"}}`, `"parameters":`, 2)
	return errors.Join(compare("observe", contestants...), compare("fetch_interface", fetch))
}

func children() error {
	var contestants []contestant
	for _, n := range []int{10, 1_000_000} {
		if name := fmt.Sprint("one of ", n); chosen("call on a child/" + name) {
			host, _ := shelfHost(n)
			contestants = append(contestants, calling(name, host, "/shelf/7", "lend", []byte("{}"), any(nil)))
		}
	}
	return compare("call on a child", contestants...)
}

// An archive keeps its records as plain data and gives no version, so each call hashes them.
type archive struct{ records []Record }

func (a *archive) Read(p Page) Batch { return Batch{a.records[:p.Limit]} }

func plainData() error {
	j := recordsOut(1000)
	all := j.do(j.input)
	return compare("1,000 records out of plain data",
		calling("wipgo", hostOf(&archive{all.Items}), "/records", "read", must(reflectdesc.Marshal(j.input)), all), withEcho(j, j.input))
}

func authorizing() error {
	open, _ := shelfHost(1000)
	guarded, iface := shelfHost(1000)
	nobody := func(context.Context) bool { return false }
	guarded.Use(
		middleware.HideObjects(func(_ context.Context, b *book) bool { return b.title == "" }),
		middleware.HideInterface(nobody, iface), middleware.HideOperations(nobody, iface, "lend"), middleware.ReadOnly(nobody),
	)
	const listing = `{"depth":1,"path":"/shelf"}`
	return errors.Join(
		compare("authorization, call", calling("no rules", open, "/shelf/7", "lend", []byte("{}"), any(nil)),
			calling("all four levels", guarded, "/shelf/7", "lend", []byte("{}"), any(nil))),
		compare("authorization, observe 1,001", asking("no rules", open, "observe", listing, `"object":`, 1001),
			asking("all four levels", guarded, "observe", listing, `"object":`, 1001)),
	)
}

func settingUp() error {
	entry := func(n int) contestant {
		var host *wiphost.Host
		var local wip.Host
		var err error
		return contestant{name: fmt.Sprint(n, " Interfaces and mounts"), run: func() {
			host = wiphost.New()
			for i := range n {
				path, value := "/m"+strconv.Itoa(i), &service[Draft, Batch]{}
				host.Mount(path, value, host.Register(path, "records", value))
			}
			host.Use(middleware.Validate())
			local, err = host.As(nil)
		}, check: func() error {
			if err != nil {
				return err
			}
			_, err := local.FetchInterface(context.Background(), wip.Reference{Scope: wip.Path("/m" + strconv.Itoa(n-1)), Name: "records"})
			return err
		}}
	}
	return compare("set-up", entry(100), entry(1000), entry(10_000))
}

func sized[In, Out any](makeJob func(int) job[In, Out]) []contestant {
	return several(3, func(i int) contestant {
		n := []int{100, 1000, 10_000}[i]
		j := makeJob(n)
		c := withWipgo(j, j.input)
		c.name = fmt.Sprint(n, " records")
		return c
	})
}

func growth() error {
	return errors.Join(compare("growth, out", sized(recordsOut)...), compare("growth, in", sized(recordsIn)...))
}

// cores times read-only calls to one Object by the clock, on one core and on two.
func cores() error {
	if !chosen("cores") {
		return nil
	}
	j := smallCall()
	host := hostOf(&service[Draft, Record]{do: j.do})
	callers := several(2, func(int) contestant {
		return calling("wipgo", host, "/records", "read", must(reflectdesc.Marshal(j.input)), j.do(j.input))
	})
	rate := func(n int) float64 {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(n))
		calls := 1000 * int(turn.Milliseconds())
		var all sync.WaitGroup
		start := time.Now()
		for _, c := range callers[:n] {
			all.Go(func() {
				for range calls {
					c.run()
				}
			})
		}
		all.Wait()
		return float64(n*calls) / time.Since(start).Seconds()
	}
	gains := several(*rounds, func(int) float64 { return rate(2) / rate(1) })
	slices.Sort(gains)
	fmt.Printf("\nread-only calls on two cores: %.2f × one core\n", gains[len(gains)/2])
	return errors.Join(callers[0].check(), callers[1].check())
}
