package wire

import (
	"math"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// A Request is the body of any route. Observe uses Path and Depth, and
// fetch_interface uses Interface.
type Request struct {
	wip.Call
	Depth uint32
}

var (
	observeMembers   = jsonio.RecordOf("path", "depth")
	fetchMembers     = jsonio.RecordOf("interface")
	callMembers      = jsonio.RecordOf("arguments", "interface", "operation", "target")
	targetMembers    = jsonio.RecordOf("path", "validator?")
	interfaceMembers = jsonio.RecordOf("reference", "scope_ref?", "validator?")
	referenceMembers = jsonio.RecordOf("name", "scope")
)

// Parse reads the envelope of a request. What it holds is for [Request.Check]
// to judge. Arguments stay raw and point into body; whoever decodes them, or
// gives up before that, must check them for duplicate names and nesting.
func (q *Request) Parse(route wip.Route, body []byte, nesting int) error {
	e := envelope{Reader: jsonio.NewReader(body, nesting)}
	defer e.Release()
	var err error
	switch route {
	case wip.RouteObserve:
		err = e.observe(q)
	case wip.RouteFetchInterface:
		err = e.Object(fetchMembers, func(int) error { return e.reference(&q.Interface) })
	default:
		err = e.call(&q.Call)
	}
	if err != nil {
		return err
	}
	return e.End()
}

// Check returns an error if a path, a reference, a validator or the arguments
// of the request are malformed.
func (q *Request) Check(route wip.Route) error {
	if route == wip.RouteObserve {
		return q.Path.Check()
	}
	if err := q.Interface.Scope.Check(); err != nil {
		return jsonio.Faultf("the Interface's scope: %v", err)
	}
	switch {
	case q.Interface.Name == "":
		return jsonio.Faultf("the Interface's name is empty")
	case route == wip.RouteFetchInterface:
		return nil
	case q.Arguments.Kind() != '{':
		return jsonio.Faultf("arguments: want an object")
	}
	if err := checkValidator(q.InterfaceValidator); err != nil {
		return jsonio.InMember(err, "interface")
	}
	return q.checkTarget()
}

func (q *Request) checkTarget() error {
	if err := q.Path.Check(); err != nil {
		return err
	}
	return jsonio.InMember(checkValidator(q.Validator), "target")
}

// An envelope reads a request.
type envelope struct {
	*jsonio.Reader
}

func (e *envelope) text(into *string) error {
	text, err := e.Text("a string")
	*into = string(text)
	return err
}

func (e *envelope) optional(into *wip.Optional) error {
	into.Present = true
	return e.text(&into.Value)
}

func (e *envelope) reference(ref *wip.Reference) error {
	return e.Object(referenceMembers, func(member int) error {
		if member == 0 {
			return e.text(&ref.Name)
		}
		return e.text((*string)(&ref.Scope))
	})
}

func (e *envelope) observe(q *Request) error {
	return e.Object(observeMembers, func(member int) error {
		if member == 0 {
			return e.text((*string)(&q.Path))
		}
		depth, err := e.Integer()
		if err == nil && (depth < 0 || depth > math.MaxUint32) {
			return jsonio.Faultf("want 0 to %d, got %d", uint32(math.MaxUint32), depth)
		}
		q.Depth = uint32(depth)
		return err
	})
}

func (e *envelope) call(c *wip.Call) error {
	return e.Object(callMembers, func(member int) (err error) {
		switch member {
		case 0:
			c.Arguments, err = e.Raw()
			return err
		case 1:
			return e.Object(interfaceMembers, func(member int) error {
				switch member {
				case 0:
					return e.reference(&c.Interface)
				case 1:
					return e.optional(&c.ScopeRef)
				}
				return e.optional(&c.InterfaceValidator)
			})
		case 2:
			return e.text(&c.Operation)
		}
		return e.target(c)
	})
}

func (e *envelope) target(c *wip.Call) error {
	return e.Object(targetMembers, func(member int) error {
		if member == 0 {
			return e.text((*string)(&c.Path))
		}
		return e.optional(&c.Validator)
	})
}
