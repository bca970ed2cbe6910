package main

import (
	"fmt"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A clock is what a row's times are read from.
type clock int

const (
	// processorClock suits work in this process, which then runs on one core. It
	// takes in the garbage collector, and leaves out other programs.
	processorClock clock = iota
	// wallClock suits work that waits for a socket or uses several cores.
	wallClock
)

func (c clock) now() time.Duration {
	if c == wallClock {
		return time.Since(programStart)
	}
	var usage syscall.Rusage
	mustSucceed(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

var programStart = time.Now()

// A cost is what one unit of work took, on average over a turn.
type cost struct {
	micros, allocs, bytes, counted float64
}

// A result has one contestant's cost in each round.
type result struct {
	name  string
	task  task
	units int // of work in a turn
	costs []cost
}

// picked reports whether -only asks for a contestant.
func picked(row, name string) bool { return only.MatchString(row + "/" + name) }

// compare times the contestants of a row, and prints their costs.
func compare(row string, c clock, contestants ...contestant) error {
	_, err := compareResults(row, c, contestants...)
	return err
}

// compareResults is compare for a section that also sums up its rows.
func compareResults(row string, c clock, contestants ...contestant) ([]*result, error) {
	contestants = slices.DeleteFunc(slices.Clone(contestants), func(each contestant) bool { return !picked(row, each.name) })
	if len(contestants) == 0 {
		return nil, nil
	}
	if c == processorClock {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	}
	if *profilePath != "" {
		return nil, profile(row, contestants[0])
	}
	results, err := takeTurns(c, contestants)
	if err != nil {
		return nil, fmt.Errorf("%s/%w", row, err)
	}
	printRow(row, c, results)
	return results, nil
}

// fewestRounds is where cutting a slow row's rounds stops: enough for a median.
const fewestRounds = 3

// takeTurns interleaves the contestants in short turns, so that a noisy spell hits them alike.
func takeTurns(c clock, contestants []contestant) ([]*result, error) {
	results := make([]*result, len(contestants))
	for i, each := range contestants {
		t, err := each.ready()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", each.name, err)
		}
		results[i] = &result{name: each.name, task: t, units: 1}
	}
	// Where one unit of work takes far longer than a turn, the row gets fewer rounds.
	deadline := time.Now().Add(2 * *turn * time.Duration(*rounds*len(results)))
	for round := range *rounds {
		if round >= fewestRounds && time.Now().After(deadline) {
			break
		}
		for i := range results {
			// Each round starts with the next contestant, so that none is always first.
			r := results[(round+i)%len(results)]
			if err := r.takeTurn(c); err != nil {
				return nil, fmt.Errorf("%s: %w", r.name, err)
			}
		}
	}
	return results, nil
}

// slowUnit is the time past which a unit of work is a turn by itself, with no warming up.
const slowUnit = 100 * time.Millisecond

// takeTurn adds one cost, and checks the last answer.
func (r *result) takeTurn(c clock) error {
	runtime.GC() // so that nobody collects another's garbage
	// The first unit warms the caches, and refills the pools that collections emptied.
	measured, err := measure(c, r.task, 1)
	if err == nil && measured.micros < float64(slowUnit.Microseconds()) {
		measured, err = r.fillTurn(c)
	}
	if err != nil {
		return err
	}
	r.costs = append(r.costs, measured)
	return r.task.check()
}

// fillTurn measures as many units as fit a turn. An attempt that ends far too
// soon, as the first ones do, only tells how many to try next.
func (r *result) fillTurn(c clock) (cost, error) {
	for {
		measured, err := measure(c, r.task, r.units)
		if err != nil {
			return cost{}, err
		}
		shareOfTurn := measured.micros * float64(r.units) / (turn.Seconds() * 1e6)
		// The floor bounds the growth after an attempt that was too short for the clock.
		r.units = max(1, int(float64(r.units)/max(shareOfTurn, 0.01)))
		if shareOfTurn >= 0.5 {
			return measured, nil
		}
	}
}

func measure(c clock, t task, units int) (cost, error) {
	if t.counter != nil {
		t.counter.Store(0)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := c.now()
	for range units {
		if err := t.run(); err != nil {
			return cost{}, err
		}
	}
	spent := c.now() - start
	runtime.ReadMemStats(&after)

	n := float64(units)
	measured := cost{
		micros: spent.Seconds() * 1e6 / n,
		allocs: float64(after.Mallocs-before.Mallocs) / n,
		bytes:  float64(after.TotalAlloc-before.TotalAlloc) / n,
	}
	if t.counter != nil {
		measured.counted = float64(t.counter.Load()) / n
	}
	return measured, nil
}
