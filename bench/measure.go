package main

import (
	"fmt"
	"regexp"
	"runtime"
	"slices"
	"syscall"
	"time"
)

// A contestant does one unit of work with run. Check judges its last answer.
type contestant struct {
	name  string
	run   func()
	check func() error
}

// A cost is that of one unit of work.
type cost struct {
	name          string
	micros        float64
	allocs, bytes float64
}

// processorTime takes in the garbage collector, and leaves out other programs.
func processorTime() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// chosen reports whether -only asks for a row.
func chosen(row string) bool { return regexp.MustCompile(*only).MatchString(row) }

// race lets the contestants take turns on one core, so that a noisy spell hits
// them alike, and returns each one's median.
func race(workload string, contestants ...contestant) ([]cost, error) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	wanted, err := regexp.Compile(*only)
	if err != nil {
		return nil, err
	}
	contestants = slices.DeleteFunc(slices.Clone(contestants), func(c contestant) bool { return !wanted.MatchString(workload + "/" + c.name) })
	counts, turns := make([]int, len(contestants)), make([][]cost, len(contestants))
	for round := -1; round < *rounds; round++ {
		for i, c := range contestants {
			if round < 0 {
				counts[i] = calibrate(c)
			} else {
				turns[i] = append(turns[i], take(c, counts[i]))
			}
			if err := c.check(); err != nil {
				return nil, fmt.Errorf("%s, %s: %w", workload, c.name, err)
			}
		}
	}
	medians := make([]cost, len(contestants))
	for i, all := range turns {
		slices.SortFunc(all, func(a, b cost) int { return int(1000 * (a.micros - b.micros)) })
		medians[i] = all[len(all)/2]
	}
	return medians, nil
}

// calibrate returns how many units fill a turn.
func calibrate(c contestant) int {
	c.run()
	for n := 1; ; n *= 4 {
		if spent := take(c, n).micros * float64(n); spent > float64(turn.Microseconds())/8 {
			return max(1, int(float64(n)*float64(turn.Microseconds())/spent))
		}
	}
}

func take(c contestant, n int) cost {
	var before, after runtime.MemStats
	runtime.GC()
	c.run() // refills the pools that the collection emptied
	runtime.ReadMemStats(&before)
	start := processorTime()
	for range n {
		c.run()
	}
	spent := processorTime() - start
	runtime.ReadMemStats(&after)
	return cost{
		name: c.name, micros: float64(spent.Nanoseconds()) / 1000 / float64(n),
		allocs: float64(after.Mallocs-before.Mallocs) / float64(n), bytes: float64(after.TotalAlloc-before.TotalAlloc) / float64(n),
	}
}

// compare races the contestants and prints each one's cost, also as a multiple
// of the first one's.
func compare(workload string, contestants ...contestant) error {
	costs, err := race(workload, contestants...)
	if err != nil || len(costs) == 0 {
		return err
	}
	fmt.Printf("\n%-36s %12s %9s %11s %8s %8s %8s\n", workload, "µs", "allocs", "bytes", "× time", "× allocs", "× bytes")
	for _, c := range costs {
		fmt.Printf("  %-34s %12.2f %9.0f %11.0f %8.2f %8.1f %8.1f\n", c.name, c.micros, c.allocs, c.bytes,
			c.micros/costs[0].micros, c.allocs/costs[0].allocs, c.bytes/costs[0].bytes)
	}
	return nil
}
