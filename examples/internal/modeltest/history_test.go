package modeltest

import (
	"math"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/wip"
)

// An event is one request of a contest, with its answer.
type event struct {
	cell         int
	operation    string
	sight        *event // whose validator it sent, or nil
	began, ended int64

	code      wip.Code
	count     int // the cell's, after the request
	validator wip.Optional
}

func (e event) added() bool {
	return e.code == "" && slices.Contains([]string{"add", "poke", "nudge", "update"}, e.operation)
}

func (e event) tellsCount() bool { return e.added() || e.code == "" && e.operation == "read" }

// found returns the count that the request's method found.
func (e event) found() int {
	if e.added() {
		return e.count - 1
	}
	return e.count
}

// judge holds that the history fits one order of the requests. Each addition
// answers with the new count, so the counts say what that order must be.
func (c *contest) judge() {
	for cell := range cells {
		events := slices.DeleteFunc(slices.Clone(c.history), func(e event) bool { return e.cell != cell })
		c.requireNoLostUpdate(cell, events)
		c.requireOrderInTime(events)
		c.requireNoStaleCall(events)
	}
	for _, e := range c.history {
		switch {
		case e.code == wip.CodeValidatorMismatch:
			require.True(c, e.sight != nil && c.mayHaveChanged(e), "refused, though nothing could have changed it: %+v", e)
		case e.operation == "refuse":
			require.Equal(c, wip.CodeResourceLimitExceeded, e.code)
		default:
			require.Empty(c, e.code, "%+v", e)
		}
	}
}

func (c *contest) requireNoLostUpdate(cell int, events []event) {
	var counts []int
	for _, e := range events {
		if e.added() {
			counts = append(counts, e.count)
		}
	}
	slices.Sort(counts)
	for i, count := range counts {
		require.Equal(c, i+1, count, "an addition was lost, or made twice")
	}
	require.Equal(c, len(counts), c.call(cell, "read", nil).count, "the cell has other additions than those that were answered")
}

func (c *contest) requireOrderInTime(events []event) {
	for _, earlier := range events {
		for _, later := range events {
			if earlier.ended < later.began && earlier.tellsCount() && later.tellsCount() && later.found() < earlier.count {
				require.Failf(c, "a request missed what was answered before it began", "%+v\n%+v", earlier, later)
			}
		}
	}
}

// requireNoStaleCall holds that a validator stands for one count, wherever it was
// given or accepted. So of the additions that send it, at most one runs.
func (c *contest) requireNoStaleCall(events []event) {
	counts := map[string]int{}
	standsFor := func(validator wip.Optional, count int) {
		if known, ok := counts[validator.Value]; ok {
			require.Equal(c, known, count, "one validator was given or accepted at two counts")
		}
		counts[validator.Value] = count
	}
	for _, e := range events {
		if e.tellsCount() && e.validator.Present {
			standsFor(e.validator, e.count)
		}
		if e.tellsCount() && e.sight != nil {
			standsFor(e.sight.validator, e.found())
			// An observation tells no count, but the one that it stands for was current then.
			least, most := countsDuring(*e.sight, events)
			require.True(c, least <= e.found() && e.found() <= most, "the call ran on a count that its caller cannot have seen: %+v", e)
		}
	}
}

// countsDuring returns the bounds of the cell's count while the request was under way.
func countsDuring(request event, events []event) (least, most int) {
	most = math.MaxInt
	for _, e := range events {
		if e.added() && e.ended < request.began {
			least = max(least, e.count)
		}
		if e.added() && e.began > request.ended {
			most = min(most, e.found())
		}
	}
	return least, most
}

// mayHaveChanged reports whether some other request accounts for a validator_mismatch.
func (c *contest) mayHaveChanged(refused event) bool {
	sight := refused.sight
	return slices.ContainsFunc(c.history, func(e event) bool {
		isOther := e.began != refused.began && e.began != sight.began
		return isOther && e.ended > sight.began && e.began < refused.ended && c.countsAsChange(e, refused.cell)
	})
}

func (c *contest) countsAsChange(e event, cell int) bool {
	if e.cell == cell && e.added() {
		return true
	}
	if c.kind == versionedCell {
		return false
	}
	calledCell := e.cell
	switch e.operation {
	case "read", "observe", "update":
		return false
	case "rest", "poke":
		return c.kind == opaqueCell // a write to its parent
	case "nudge":
		calledCell = (e.cell + 1) % cells
	}
	// Where visits overlap, a write that is under way counts, though it may yet fail.
	visitsOverlap := c.guard == "transact"
	return calledCell == cell && (e.code == "" || visitsOverlap)
}
