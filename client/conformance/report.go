package conformance

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wip/textview"
)

// A Rule is a part of the protocol.
type Rule string

// The parts of the protocol that are checked.
const (
	RuleHTTP        Rule = "http"        // routes, methods, headers and statuses
	RuleEnvelope    Rule = "envelope"    // the JSON of requests and answers
	RuleAnswer      Rule = "answer"      // a sound request is answered, and not with internal
	RuleObservation Rule = "observation" // names, children and scopes
	RuleRef         Rule = "ref"         // refs, scope_ref and Object validators
	RuleInterface   Rule = "interface"   // Descriptors and their validators
	RuleOrder       Rule = "order"       // a call's preconditions, and which fails first
	RuleArguments   Rule = "arguments"   // arguments that break the Descriptor
)

// A Finding is something that a check met, in one place or several.
type Finding struct {
	Rule  Rule   `json:"rule"`
	Where string `json:"where"` // a route, a path or an Interface; the first, if Count is more than 1
	Text  string `json:"text"`
	Count int    `json:"count"`
}

// String returns the Finding as one line that is safe for a terminal.
func (f Finding) String() string {
	line := fmt.Sprintf("%s: %s: %s", f.Rule, f.Where, f.Text)
	if f.Count > 1 {
		line += fmt.Sprintf(" (%d times)", f.Count)
	}
	return textview.Escape(line)
}

// A Report is what a check found. The Host passed if there are no Breaches.
type Report struct {
	Breaches   []Finding
	Unchecked  []Finding       // what could not be judged, and why
	Objects    int             // observed at their own paths
	Interfaces []wip.Interface // the valid ones that those list, by scope and name
	Requests   int
	Calls      int // the Requests that went to call_operation
}

// findings merges those that differ only in their place, which is how one fault
// of a Host shows on a thousand Objects.
type findings map[Finding]*Finding

func (all findings) add(rule Rule, where, text string) {
	key := Finding{Rule: rule, Text: text}
	if f := all[key]; f != nil {
		f.Where, f.Count = min(f.Where, where), f.Count+1
		return
	}
	all[key] = &Finding{rule, where, text, 1}
}

func (all findings) sorted() []Finding {
	list := make([]Finding, 0, len(all))
	for _, f := range all {
		list = append(list, *f)
	}
	slices.SortFunc(list, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Where, b.Where), cmp.Compare(a.Text, b.Text))
	})
	return list
}
