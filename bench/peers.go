package main

import (
	"errors"
	"fmt"
)

// An entrant sets up a contestant for a job, with the given input.
type entrant[In, Out any] func(j job[In, Out], input In) contestant

// peers times the three workloads beside all four peers.
func peers() error {
	return errors.Join(
		contest("small call", smallCall(), withWipgo, withEcho, withHuma, withConnect[Draft, Record](connectSmall), withMCP),
		contest("1,000 records out", recordsOut(1000), withWipgo, withEcho, withHuma, withConnect[Page, Batch](connectOut), withMCP),
		contest("1,000 records in", recordsIn(1000), withWipgo, withEcho, withHuma, withConnect[Batch, Count](connectIn), withMCP),
	)
}

// contest compares the entrants, once each has shown that it validates.
func contest[In, Out any](workload string, j job[In, Out], entrants ...entrant[In, Out]) error {
	var contestants []contestant
	for _, enter := range entrants {
		if j.invalid != nil {
			c := enter(j, *j.invalid)
			if c.run(); c.check() == nil {
				return fmt.Errorf("%s: %s accepts an input that breaks a rule", workload, c.name)
			}
		}
		contestants = append(contestants, enter(j, j.input))
	}
	return compare(workload, contestants...)
}
