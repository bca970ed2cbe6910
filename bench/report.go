package main

import (
	"fmt"
	"slices"
)

// quantile returns the value that the given share of values lies below.
func quantile(values []float64, share float64) float64 {
	return slices.Sorted(slices.Values(values))[int(share*float64(len(values)))]
}

func median(values []float64) float64 { return quantile(values, 0.5) }

func (r *result) median(field func(cost) float64) float64 {
	return median(listOf(len(r.costs), func(round int) float64 { return field(r.costs[round]) }))
}

// ratios returns r's time over base's in each round. Turns of one round are
// close in time, so these vary less than the times do.
func (r *result) ratios(base *result) []float64 {
	return listOf(len(r.costs), func(round int) float64 { return r.costs[round].micros / base.costs[round].micros })
}

// printRow prints each contestant's median cost, and its time as a multiple of
// the first one's. The middle half of those multiples shows how noisy the run was.
func printRow(row string, c clock, results []*result) {
	unit := "CPU µs"
	if c == wallClock {
		unit = "elapsed µs"
	}
	fmt.Printf("\n%-44s %12s %9s %11s %8s  %s\n", row, unit, "allocs", "bytes", "× first", "middle half")
	for _, r := range results {
		ratios := r.ratios(results[0])
		fmt.Printf("  %-42s %12.2f %9.0f %11.0f %8.2f  %.2f to %.2f", r.name,
			r.median(func(c cost) float64 { return c.micros }),
			r.median(func(c cost) float64 { return c.allocs }),
			r.median(func(c cost) float64 { return c.bytes }),
			median(ratios), quantile(ratios, 0.25), quantile(ratios, 0.75))
		if r.task.counter != nil {
			fmt.Printf("  %s: %.3g", r.task.counter.what, r.median(func(c cost) float64 { return c.counted }))
		}
		fmt.Println()
	}
}
