package mcp

import (
	"errors"
	"strings"

	"github.com/wipgo/wipgo/client"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

const (
	defaultDepth = 2
	maxDepth     = 64
)

// tree draws as many whole levels as the Host gives and the limit holds. It
// leaves the memory alone: a listing shows too little to count as inspecting.
func (t *toolCall) tree(in input) reply {
	if in.Depth < 0 {
		return failure("depth must be 0 or more.")
	}
	depth := uint32(min(in.Depth, maxDepth))
	seen, err := t.host.Observe(t.ctx, in.Path, depth)
	for depth > 1 && (wip.CodeOf(err) == wip.CodeResourceLimitExceeded || errors.Is(err, client.ErrResponseTooLarge)) {
		depth = min(depth-1, defaultDepth)
		seen, err = t.host.Observe(t.ctx, in.Path, depth)
	}
	if wip.CodeOf(err) == wip.CodeResourceLimitExceeded {
		return t.explain(in.Path, err).say("Inspect the Object for an operation that lists or searches its children.")
	} else if err != nil {
		return t.explain(in.Path, err)
	}

	sizes := levels(nil, &seen, 0)
	shown, text := 0, ""
	for count := 0; shown < len(sizes); shown++ {
		count += sizes[shown]
		if count > t.limit/shortestLine {
			break
		}
		deeper := textview.Tree(in.Path, prune(&seen, shown, shown == len(sizes)-1))
		if len(deeper) > t.limit {
			break
		}
		text = deeper
	}
	const deeper = "To see more, ask for the tree of a path further down."
	switch {
	case shown == len(sizes) && int64(depth) < in.Depth && len(sizes) > int(depth):
		return reply{}.quote(text).say("Cut to depth %d: more is past the Host's limit. "+deeper, depth)
	case shown == len(sizes):
		return reply{}.quote(text)
	case shown > 1:
		return reply{}.quote(text).say("Cut to depth %d, to fit the limit of %d bytes. "+deeper, shown-1, t.limit)
	}
	return t.firstChildren(in.Path, &seen)
}

// shortestLine is a bound in bytes that spares drawing what cannot fit.
const shortestLine = len("├── x\n")

// levels adds the Objects of o to the counts of each level.
func levels(counts []int, o *wip.Observation, level int) []int {
	if level == len(counts) {
		counts = append(counts, 0)
	}
	counts[level]++
	for i := range o.Children {
		counts = levels(counts, &o.Children[i], level+1)
	}
	return counts
}

// prune returns o down to depth, or as it is if that is all of it.
func prune(o *wip.Observation, depth int, whole bool) wip.Observation {
	if whole {
		return *o
	}
	pruned := wip.Observation{Object: o.Object}
	if depth > 0 && o.Children != nil {
		pruned.Children = make([]wip.Observation, len(o.Children))
		for i := range o.Children {
			pruned.Children[i] = prune(&o.Children[i], depth-1, false)
		}
	}
	return pruned
}

// firstChildren draws an Object whose children alone are past the limit.
func (t *toolCall) firstChildren(path wip.Path, o *wip.Observation) reply {
	const less = "Inspect the Object for an operation that lists or searches its children."
	some := wip.Observation{Object: o.Object, Children: o.Children[:min(len(o.Children), t.limit/shortestLine)]}
	text := textview.Tree(path, prune(&some, 1, false))
	end := strings.LastIndexByte(text[:min(len(text), t.limit)], '\n')
	if end < 0 {
		return t.show(reply{}, text, less)
	}
	return reply{}.quote(text[:end]).say("Cut to the limit of %d bytes: these are the first %d of %d children. "+less,
		t.limit, min(strings.Count(text[:end], "\n"), len(o.Children)), len(o.Children))
}
