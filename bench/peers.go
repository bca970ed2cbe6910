package main

import (
	"errors"
	"fmt"
	"slices"
)

func peersSection() error {
	var leads []lead
	err := errors.Join(
		besidePeers(smallCall(), &leads),
		besidePeers(recordsOut(manyRecords), &leads),
		besidePeers(recordsIn(manyRecords), &leads),
	)
	if len(leads) > 0 {
		fmt.Printf("\n%-28s %14s %24s %16s\n", "their time over wipgo's", "Echo by hand", "fastest reflective peer", "ogen, generated")
	}
	for _, l := range leads {
		fmt.Printf("  %-26s %14.2f %24.2f %16.2f\n", l.row, l.overEcho, l.overReflective, l.overOgen)
	}
	return err
}

// A lead is how many times as fast as its peers wipgo is in one row. ogen stands
// apart, because its codecs are generated code and all the others use reflection.
type lead struct {
	row                                string
	overEcho, overReflective, overOgen float64
}

// besidePeers times a workload on every framework, and adds wipgo's lead to leads.
func besidePeers[In, Out any](w workload[In, Out], leads *[]lead) error {
	reflective := []contestant{withEcho(w), withHuma(w), withConnect(w), withMCP(w)}
	all := slices.Concat([]contestant{withWipgo(w)}, reflective, []contestant{withOgen(w)})
	results, err := compareResults(w.name, processorClock, all...)
	if len(results) < len(all) { // it failed, or -only left some out
		return err
	}
	wipgo, peers := results[0], results[1:]
	ratios := listOf(len(peers), func(i int) float64 { return median(peers[i].ratios(wipgo)) })
	*leads = append(*leads, lead{
		row: w.name, overEcho: ratios[0], overReflective: slices.Min(ratios[:len(reflective)]), overOgen: ratios[len(reflective)],
	})
	return nil
}
