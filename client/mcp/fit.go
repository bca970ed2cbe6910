package mcp

import (
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/wipgo/wipgo/internal/browse"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// fit shows a result as valid JSON within the limit, in such a way that the model
// can go on without skipping anything. It returns the result that it showed.
//
// A paged read is repeated with a smaller size, so that the Host's own next_X
// leads on. Any other result is shown in parts, and a read's resume leads on.
func (t *toolCall) fit(result *browse.Result, resume string) (reply, *browse.Result, error) {
	var r reply
	if result.Case != "ok" {
		r = failure(`The operation ran, and returned another case than "ok":`)
	}
	if whole, fits := t.whole(result); fits && resume == "" {
		return r.enclose(whole), result, nil
	}
	s := newSplit(result, t.limit)
	from, err := resumeAt(resume, s.units(), s.prefix)
	if err != nil {
		return r, result, err
	}
	to := s.end(from)
	if parameter := sizeParameter(result); parameter != "" && resume == "" && s.place != nil {
		if smaller, size := t.readLess(result, parameter, to); smaller != nil {
			whole, _ := t.whole(smaller)
			return r.enclose(whole).say("%s was lowered to %d, to fit the limit of %d bytes.", parameter, size, t.limit), smaller, nil
		}
	}

	r = r.enclose(render(s.part(from, to))).say("Cut to the limit of %d bytes: %s.", t.limit, s.describe(from, to))
	switch {
	case to == s.units():
		return r, result, nil
	case result.Operation.ReadOnly():
		return r.say(resumeAdvice, resumeToken(to, s.prefix)), result, nil
	}
	return r.say("The operation ran, so do not repeat it if it changes anything. " +
		"To get less, use its parameters for a limit, a range or a filter, or a narrower operation."), result, nil
}

// whole returns a result's text, if that is within the limit.
func (t *toolCall) whole(result *browse.Result) (text string, fits bool) {
	compact := browse.Compact(result.Value)
	if len(compact) > t.limit {
		return "", false
	}
	text = render(compact)
	return text, len(text) <= t.limit
}

// sizeParameter returns the parameter that says how much a page of a read holds,
// or "". Where pages are numbered, another size would shift them, so the cursor
// must be text or an offset.
func sizeParameter(result *browse.Result) string {
	schema, op := result.Interface.Schema, result.Operation
	cursor, paged := schema.Cursor(op)
	if !paged || !op.ReadOnly() || result.Case != "ok" {
		return ""
	}
	size := ""
	for i, p := range op.Parameters {
		kind := schema.Resolve(&op.Parameters[i].Type).Kind
		switch {
		case p.Name == cursor && kind != wip.KindString && cursor != "offset":
			return ""
		case kind == wip.KindInteger && slices.Contains([]string{"limit", "length", "page_size"}, p.Name):
			size = p.Name
		}
	}
	return size
}

// readLess repeats a read with a smaller size until it fits, or returns nil.
// The first size can be too large, since base64 takes four bytes for three.
func (t *toolCall) readLess(result *browse.Result, parameter string, size int) (*browse.Result, int) {
	for range 3 {
		smaller, err := result.Again(t.ctx, parameter, jsonio.AppendInteger(nil, int64(size)))
		if err != nil || smaller.Case != "ok" {
			break
		}
		if _, fits := t.whole(smaller); fits {
			return smaller, size
		}
		size = max(1, size*7/10)
	}
	return nil, 0
}

const resumeAdvice = `For the next part, use read with the same input and "resume": %q.`

// resumeToken says how many units the model has been shown, and what they were.
// It holds nothing in the bridge: the read is repeated, and those are skipped.
func resumeToken(shown int, prefix func(units int) []byte) string {
	return fmt.Sprintf("%d-%08x", shown, crc32.ChecksumIEEE(prefix(shown)))
}

// resumeAt returns how many units to skip. They must be the ones that were
// shown, or two versions would be spliced.
func resumeAt(token string, units int, prefix func(units int) []byte) (int, error) {
	if token == "" {
		return 0, nil
	}
	count, _, _ := strings.Cut(token, "-")
	shown, err := strconv.Atoi(count)
	if err != nil || shown > units || resumeToken(shown, prefix) != token {
		return 0, errors.New("resume does not fit this result: the result has changed, or the input is another")
	}
	return shown, nil
}
