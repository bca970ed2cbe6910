// Package paging has the rule for where the pages of an operation end, which the
// command, the MCP bridge and the generated Go clients share. The JavaScript
// runtime has the same rule in its Schema.nextArguments.
package paging

import "github.com/wipgo/wipgo/wip"

// End returns, as JSON, the value of a field next_X that leads to no further page,
// just as leaving the field out does. If every value leads on, it returns nothing.
//
// Zero is the end only for a Host that cannot leave the field out. Any other
// may mean page 0, as when it pages backwards.
func End(kind wip.Kind, required bool) string {
	switch {
	case kind == wip.KindString || kind == wip.KindBytes:
		return `""`
	case kind == wip.KindJSON:
		return "null"
	case required && (kind == wip.KindInteger || kind == wip.KindNumber):
		return "0"
	}
	return ""
}
