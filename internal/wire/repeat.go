package wire

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// Repeats spares a Host from parsing what it has parsed before.
//
// Clients sort a call's members, so its text is the arguments, then the
// Interface and the operation, then the target. The middle part is the same in
// every call of an operation, from any caller to any Object. Once it is known,
// only the target needs parsing, and the arguments need no pass to find their
// end. A text in any other form is parsed whole.
//
// JSON's grammar makes that sound: if the text before the middle is one value,
// which whoever takes the arguments checks, the whole can be read no other way.
type Repeats struct {
	known [256]atomic.Pointer[repeat]
}

type repeat struct {
	text string
	call wip.Call // without target and arguments
}

const (
	beforeArguments = `{"arguments":`
	beforeInterface = `,"interface":{`
	beforeTarget    = `,"target":`
	maxTail         = 1024
)

var repeatSeed = maphash.MakeSeed()

// Parse is [Request.Parse] and then [Request.Check].
func (r *Repeats) Parse(q *Request, route wip.Route, body []byte, nesting int) error {
	var slot *atomic.Pointer[repeat]
	arguments, middle, target := cut(body)
	if route == wip.RouteCallOperation && middle != nil {
		slot = &r.known[maphash.Bytes(repeatSeed, middle)%uint64(len(r.known))]
		if known := slot.Load(); known != nil && known.text == string(middle) {
			q.Call = known.call
			if q.Arguments = arguments; q.parseTarget(target, nesting) == nil && q.checkTarget() == nil {
				return nil
			}
			*q, slot = Request{}, nil
		}
	}
	if err := q.Parse(route, body, nesting); err != nil {
		return err
	}
	if err := q.Check(route); err != nil {
		return err
	}
	// The parse has confirmed the cut if both ends are what it found.
	if slot != nil && len(q.Arguments) == len(arguments) && new(Request).parseTarget(target, nesting) == nil {
		slot.Store(&repeat{text: string(middle), call: wip.Call{
			Interface: q.Interface, ScopeRef: q.ScopeRef, InterfaceValidator: q.InterfaceValidator, Operation: q.Operation,
		}})
	}
	return nil
}

// cut guesses at the three parts of a call with sorted members.
func cut(body []byte) (arguments, middle, target []byte) {
	rest, ok := bytes.CutPrefix(bytes.TrimRight(body, "\n"), []byte(beforeArguments+"{"))
	if !ok || !bytes.HasSuffix(rest, []byte("}}")) {
		return nil, nil, nil
	}
	rest = body[len(beforeArguments) : len(beforeArguments)+len(rest)]
	near := max(0, len(rest)-maxTail)
	start := bytes.Index(rest[near:], []byte(beforeInterface))
	if start < 0 {
		return nil, nil, nil
	}
	arguments, rest = rest[:near+start], rest[near+start:]
	if middle, target, ok = bytes.Cut(rest, []byte(beforeTarget)); !ok {
		return nil, nil, nil
	}
	return arguments, middle, target
}

func (q *Request) parseTarget(text []byte, nesting int) error {
	e := envelope{Reader: jsonio.NewReader(text, nesting-1)}
	defer e.Release()
	if err := e.target(&q.Call); err != nil {
		return err
	}
	return e.End()
}
