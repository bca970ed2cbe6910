package wire

import (
	"strconv"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// Sendable returns an error unless [Request.Append] writes q faithfully and as
// a well-formed request, given that its arguments are one JSON value.
func (q *Request) Sendable(route wip.Route) error {
	for _, text := range [...]string{q.Interface.Name, q.Operation, q.ScopeRef.Value} {
		if !utf8.ValidString(text) {
			return jsonio.Faultf("%s is not UTF-8", jsonio.Show(text))
		}
	}
	return q.Check(route)
}

// Append appends the body of the request, with its members sorted.
func (q *Request) Append(b []byte, route wip.Route) []byte {
	switch route {
	case wip.RouteObserve:
		b = strconv.AppendUint(append(b, `{"depth":`...), uint64(q.Depth), 10)
		b = jsonio.AppendLabel(append(b, `,"path":`...), string(q.Path))
	case wip.RouteFetchInterface:
		b = appendReference(append(b, `{"interface":`...), q.Interface)
	default:
		b = append(append(b, `{"arguments":`...), q.Arguments...)
		b = appendReference(append(b, `,"interface":{"reference":`...), q.Interface)
		b = appendOptional(b, `,"scope_ref":`, q.ScopeRef)
		b = appendOptional(b, `,"validator":`, q.InterfaceValidator)
		b = jsonio.AppendLabel(append(b, `},"operation":`...), q.Operation)
		b = jsonio.AppendLabel(append(b, `,"target":{"path":`...), string(q.Path))
		b = append(appendOptional(b, `,"validator":`, q.Validator), '}')
	}
	return append(b, '}')
}
