package wire

import (
	"bytes"
	"hash/maphash"
	"sync/atomic"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/internal/mem"
	"github.com/wipgo/wipgo/wip"
)

// Repeats spares a Host from parsing what it has parsed before.
//
// Clients sort a call's members, so its text is the arguments, the Interface
// and the operation, the path, and the Object's validator. The two parts in the
// middle come again and again, from any caller. Once they are known they need no
// parsing, and the arguments need no pass to find their end. A text in any other
// form is parsed whole.
//
// JSON's grammar makes that sound: if the text before the Interface is one
// value, which whoever takes the arguments checks, the whole can be read no
// other way.
type Repeats struct {
	operations memo[wip.Call] // without target and arguments
	paths      memo[wip.Path]
}

// A memo remembers what short texts meant. A newer text displaces an older.
type memo[T any] [512]atomic.Pointer[meaning[T]]

type meaning[T any] struct {
	text  string
	value T
}

var memoSeed = maphash.MakeSeed()

func (m *memo[T]) find(text []byte) (*meaning[T], *atomic.Pointer[meaning[T]]) {
	slot := &m[maphash.Bytes(memoSeed, text)%uint64(len(m))]
	if known := slot.Load(); known != nil && known.text == string(text) {
		return known, slot
	}
	return nil, slot
}

// Parse is [Request.Parse] and then [Request.Check]. Like the arguments, the
// Object's validator may point into body.
func (r *Repeats) Parse(q *Request, route wip.Route, body []byte, nesting int) error {
	var slot *atomic.Pointer[meaning[wip.Call]]
	arguments, middle, target := cut(body)
	if route == wip.RouteCallOperation && middle != nil {
		var known *meaning[wip.Call]
		if known, slot = r.operations.find(middle); known != nil {
			q.Call = known.value
			if q.Arguments = arguments; r.readTarget(q, target, nesting) {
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
	if slot != nil && len(q.Arguments) == len(arguments) && r.readTarget(new(Request), target, nesting) {
		slot.Store(&meaning[wip.Call]{string(middle), wip.Call{
			Interface: q.Interface, ScopeRef: q.ScopeRef, InterfaceValidator: q.InterfaceValidator, Operation: q.Operation,
		}})
	}
	return nil
}

// readTarget reports whether text is a well-formed target, and puts it in q.
func (r *Repeats) readTarget(q *Request, text []byte, nesting int) bool {
	head, validator := cutValidator(text)
	known, slot := r.paths.find(head)
	if known != nil {
		q.Path, q.Validator = known.value, wip.Some(mem.String(validator))
		return true
	}
	e := envelope{Reader: jsonio.NewReader(text, nesting-1)}
	defer e.Release()
	if e.target(&q.Call) != nil || e.End() != nil || q.checkTarget() != nil {
		return false
	}
	if head != nil {
		slot.Store(&meaning[wip.Path]{string(head), q.Path})
	}
	return true
}

// cutValidator parts a target from a last member that is a validator of letters,
// as this Host's are. Those are a JSON string and canonical base64 as they stand.
func cutValidator(target []byte) (head, validator []byte) {
	rest, ok := bytes.CutSuffix(target, []byte(`"}`))
	start := len(rest)
	for start > 0 && rest[start-1]|0x20-'a' < 26 {
		start--
	}
	if !ok || (len(rest)-start)%4 != 0 || !bytes.HasSuffix(rest[:start], []byte(`,"validator":"`)) {
		return nil, nil
	}
	return rest[:start], rest[start:]
}

// cut guesses at the three parts of a call with sorted members.
func cut(body []byte) (arguments, middle, target []byte) {
	const opening, beforeTarget, maxTail = `{"arguments":`, `,"target":`, 1024
	body = bytes.TrimSuffix(body, []byte("\n"))
	if !bytes.HasPrefix(body, []byte(opening+"{")) || !bytes.HasSuffix(body, []byte("}}")) {
		return nil, nil, nil
	}
	rest := body[len(opening) : len(body)-1]
	start := objectMember(rest, max(0, len(rest)-maxTail), `,"interface":`)
	if start < 0 {
		return nil, nil, nil
	}
	end := objectMember(rest, start, beforeTarget)
	if end < 0 {
		return nil, nil, nil
	}
	return rest[:start], rest[start:end], rest[end+len(beforeTarget):]
}

// objectMember returns where label next stands before an object, or -1.
func objectMember(text []byte, from int, label string) int {
	for at := from + len(label); at < len(text); at++ {
		skip := bytes.IndexByte(text[at:], '{')
		if skip < 0 {
			break
		}
		if at += skip; string(text[at-len(label):at]) == label {
			return at - len(label)
		}
	}
	return -1
}
