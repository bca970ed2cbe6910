package browse

import (
	"context"
	"fmt"
	"iter"
	"sync"

	"github.com/wipgo/wipgo/wip"
)

// Entries returns the typed entries of an "ok" result, in order and each once.
func (r *Result) Entries() []wip.Path {
	if r.payloadType.Kind != wip.KindRecord {
		return r.entriesIn(nil, map[wip.Path]bool{}, r.payloadType, r.Payload)
	}
	var entries []wip.Path
	seen := map[wip.Path]bool{}
	for _, field := range r.Fields {
		entries = r.entriesIn(entries, seen, r.fieldType(field.Name), field.Value)
	}
	return entries
}

// entriesIn appends the entries of a value that are not in seen, and adds them to it.
func (r *Result) entriesIn(entries []wip.Path, seen map[wip.Path]bool, t *wip.Type, value []byte) []wip.Path {
	if t == nil || value == nil {
		return entries
	}
	// The Client has checked the value, and the function does not fail.
	_, _ = r.Interface.Schema.Value(t, value, wip.Walk{Entry: func(entry wip.Path) (wip.Path, error) {
		if !seen[entry] {
			seen[entry] = true
			entries = append(entries, entry)
		}
		return entry, nil
	}})
	return entries
}

// Rest returns the fields of the result that hold no entry, such as next_cursor.
func (r *Result) Rest() []Member {
	var rest []Member
	for _, field := range r.Fields {
		if r.entriesIn(nil, map[wip.Path]bool{}, r.fieldType(field.Name), field.Value) == nil {
			rest = append(rest, field)
		}
	}
	return rest
}

// A Row is what an operation gave for one entry.
type Row struct {
	Entry  wip.Path
	Result *Result
	Err    error
}

// Failed reports whether the entry has no "ok" result.
func (row Row) Failed() bool { return row.Err != nil || row.Result.Case != "ok" }

// parallelReads hides a distant Host's latency without crowding it.
const parallelReads = 8

// Then runs a read-only operation on each entry, a few at a time, and yields the
// rows in the entries' order. Those after the loop ends are not read.
func (s *Session) Then(ctx context.Context, entries []wip.Path, operation string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		var reads sync.WaitGroup
		defer reads.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		var started []chan Row
		for i := range entries {
			for len(started) < min(i+parallelReads, len(entries)) {
				entry, done := entries[len(started)], make(chan Row, 1)
				started = append(started, done)
				reads.Go(func() { done <- s.readRow(ctx, entry, operation) })
			}
			if !yield(<-started[i]) {
				return
			}
		}
	}
}

func (s *Session) readRow(ctx context.Context, entry wip.Path, operation string) (row Row) {
	defer func() { // a Host in this process may panic, and no caller is above this goroutine
		if cause := recover(); cause != nil {
			row = Row{Entry: entry, Result: new(Result), Err: fmt.Errorf("the Host panicked: %v", cause)}
		}
	}()
	result, err := s.Call(ctx, Request{Path: entry, Operation: operation, ReadOnly: true})
	return Row{entry, result, err}
}
