package mcp

import (
	"errors"
	"fmt"
	"slices"
	"sort"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/wip"
)

var errRowTooLarge = errors.New("too large for the table; read this entry alone")

// table runs in.Then on the entries of a result, and shows as many rows as fit.
func (t *toolCall) table(result *browse.Result, in input) (reply, error) {
	entries := result.Entries()
	prefix := func(n int) []byte { return fmt.Appendf(nil, "%q", entries[:n]) }
	from, err := resumeAt(in.Resume, len(entries), prefix)
	if err != nil {
		return reply{}, err
	}
	rows, errorTexts := t.readRows(entries[from:], in.Then)

	cursor, _ := result.Next()
	rest := slices.DeleteFunc(result.Rest(), func(m browse.Member) bool { return m.Name != wip.NextPrefix+cursor && len(m.Value) > t.limit/16 })
	firstRows := func(n int) string {
		shownRest := rest
		if from+n < len(entries) { // following it would skip the other rows
			shownRest = browse.Without(rest, wip.NextPrefix+cursor)
		}
		return render(browse.NewTable(rows[:n], shownRest, func(row browse.Row) string { return errorTexts[row.Entry] }).JSON())
	}
	shown := len(rows)
	text := firstRows(shown)
	if len(text) > t.limit && shown > 1 {
		shown = max(1, sort.Search(shown, func(n int) bool { return len(firstRows(n+1)) > t.limit }))
		text = firstRows(shown)
	}

	r := reply{failed: shown > 0}.enclose(text)
	for _, row := range rows[:shown] {
		if t.reachesModel() {
			t.session.Shown(row.Result)
		}
		r.failed = r.failed && row.Failed()
	}
	switch to := from + shown; {
	case len(entries) == 0:
		r = r.say("The result has no entries to run then on.")
	case to < len(entries):
		r = r.say("Cut to the limit of %d bytes: these are rows %d to %d of %d. "+resumeAdvice, t.limit, from+1, to, len(entries), resumeToken(to, prefix))
	}
	return r, nil
}

// readRows reads entries until their rows are surely past the limit. It also
// returns each error in words for the model.
func (t *toolCall) readRows(entries []wip.Path, operation string) (rows []browse.Row, errorTexts map[wip.Path]string) {
	errorTexts = map[wip.Path]string{}
	size := 0
	for row := range t.session.Then(t.ctx, entries, operation) {
		if row.Err == nil && len(render(browse.Compact(row.Result.Value))) > t.limit/2 {
			row.Result, row.Err = new(browse.Result), errRowTooLarge
		}
		if row.Err != nil {
			errorTexts[row.Entry] = t.rowError(row)
		}
		rows = append(rows, row)
		size += len(row.Entry) + len(errorTexts[row.Entry]) + cellBytes(row.Result)
		if size > t.limit {
			break
		}
	}
	return rows, errorTexts
}

// cellBytes is about what a result takes in the table, which names each field once.
func cellBytes(result *browse.Result) int {
	values := []jsontext.Value{result.Payload}
	if result.Fields != nil {
		values = values[:0]
		for _, field := range result.Fields {
			values = append(values, field.Value)
		}
	}
	return len(browse.List(values))
}

// rowError is explain in a few words, for a cell.
func (t *toolCall) rowError(row browse.Row) string {
	f, refused := errors.AsType[*wip.Failure](row.Err)
	switch {
	case errors.Is(row.Err, errRowTooLarge), errors.Is(row.Err, client.ErrNotReadOnly),
		errors.As(row.Err, new(*client.AmbiguousError)), errors.As(row.Err, new(*browse.ChangedError)):
		return t.line(row.Err.Error())
	case !refused || f.Code == wip.CodeInvalidRequest:
		t.logUnusable(row.Err)
		return "no usable answer from the Host"
	case outOfDate(row.Err):
		return "it changed while it was being read"
	}
	return string(f.Code) + ": " + t.line(hide(f.Message, hiddenTokens(row.Result)))
}
