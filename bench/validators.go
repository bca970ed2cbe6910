package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/wipgo/wipgo/reflectdesc"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wiphost"
)

// validatorsSection times operations that do next to nothing on values with no
// WIPVersion, so what grows with the value is the cost of its validator.
func validatorsSection() error {
	return errors.Join(
		compareDeepValues("read"),
		compareDeepValues("write"),
		compare("observe 1,000 deep values", processorClock, forSizes("step", observingPlans, 1, 10, 100)...),
		comparePlainData(),
	)
}

// A plan reaches its data through slices, pointers, maps and interfaces.
type plan struct {
	Name   string
	Edits  int
	Phases []phase
}

type phase struct {
	Title string
	Steps []*step
}

type step struct {
	Title  string
	Due    time.Time
	Owner  *person
	Labels map[string]string
	Extra  any
}

type person struct{ Name, Email string }

func (p *plan) Read() string { return p.Name }

func (p *plan) Write() string {
	p.Edits++
	return p.Name
}

const planName = "Move house"

func newPlan(steps int) *plan {
	all := listOf(steps, func(i int) *step {
		return &step{
			Title: fmt.Sprint("Step ", i), Due: time.Unix(1_800_000_000+int64(i)*3600, 0).UTC(),
			Owner:  &person{Name: fmt.Sprint("user ", i), Email: fmt.Sprint("user", i, "@example.com")},
			Labels: map[string]string{"room": words[i%len(words)], "size": "small"}, Extra: i,
		}
	})
	p := &plan{Name: planName}
	for some := range slices.Chunk(all, 10) {
		p.Phases = append(p.Phases, phase{Title: some[0].Title, Steps: some})
	}
	return p
}

// A versionedPlan spares the Host all comparing.
type versionedPlan struct{ plan }

func (p *versionedPlan) WIPVersion(context.Context) (string, error) {
	return strconv.Itoa(p.Edits), nil
}

// A history is deep rather than wide: a chain of pointers.
type history struct {
	plan
	Latest *revision
}

type revision struct {
	Note     string
	Previous *revision
}

func newHistory(revisions int) *history {
	h := &history{plan: plan{Name: planName}}
	for i := range revisions {
		h.Latest = &revision{Note: fmt.Sprint("Revision ", i), Previous: h.Latest}
	}
	return h
}

func compareDeepValues(operation string) error {
	callingOn := func(value any) task { return calling(hostWith(value), servicePath, operation, noArguments, planName) }
	versioned := contestant{name: "with WIPVersion", prepare: func() task { return callingOn(&versionedPlan{*newPlan(100)}) }}
	return compare(operation+" on a deep value", processorClock, slices.Concat(
		[]contestant{versioned},
		forSizes("step", func(n int) task { return callingOn(newPlan(n)) }, 1, 10, 100, 10_000),
		forSizes("chained pointer", func(n int) task { return callingOn(newHistory(n)) }, 10, 10_000),
	)...)
}

type planner struct {
	Plans map[int]*plan `wip:"children"`
}

func observingPlans(steps int) task {
	const plans = 1000
	value := &planner{Plans: map[int]*plan{}}
	for id := range plans {
		value.Plans[id] = newPlan(steps)
	}
	host := wiphost.New()
	host.Mount("/plans", value, tree.For[*plan](host.Register("/plans", "plan", (*plan)(nil))))
	return observing(host, "/plans", 1+plans)
}

// An archive returns records that are also its own plain data.
type archive struct{ Records []Record }

func (a *archive) Read(p Page) Batch { return Batch{a.Records[:p.Limit]} }

func comparePlainData() error {
	w := recordsOut(manyRecords)
	ours := w.contestant(wipgoName, func(input Page) task {
		host := hostWith(&archive{makeRecords(manyRecords)})
		return calling(host, servicePath, "read", must(reflectdesc.Marshal(input)), w.serve(input))
	})
	return compare(w.name+" of plain data", processorClock, ours, withEcho(w))
}
