package wip

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"
)

// A Host offers a Worldspace to one caller. A protocol failure is returned as
// a [*Failure]; any other error means that no usable answer came.
type Host interface {
	// Observe returns the Object at path, with its indexable children down to depth.
	Observe(ctx context.Context, path Path, depth uint32) (Observation, error)
	// FetchInterface returns the current Descriptor of an Interface.
	FetchInterface(ctx context.Context, ref Reference) (Interface, error)
	// CallOperation runs an operation if the call's preconditions hold.
	CallOperation(ctx context.Context, call Call) (Result, error)
}

// A Route names one of the three interactions.
type Route string

// The three interactions.
const (
	RouteObserve        Route = "observe"
	RouteFetchInterface Route = "fetch_interface"
	RouteCallOperation  Route = "call_operation"
)

// Optional is text that may be absent, which the protocol tells apart from
// empty. The zero value is absent. A validator is held as its base64 text.
type Optional struct {
	Value   string
	Present bool
}

// Some returns the Optional that holds value.
func Some(value string) Optional { return Optional{Value: value, Present: true} }

// A Reference names an Interface.
type Reference struct {
	Scope Path
	Name  string
}

// An Object is what a Host publishes of one node of its Worldspace.
type Object struct {
	Name        string
	Description Optional
	Interfaces  []Reference
	Ref         Optional
	Validator   Optional
}

// An Observation is an Object with its indexable children. Children is nil at
// the depth that was asked for, and otherwise not nil, even when empty.
type Observation struct {
	Object   Object
	Children []Observation
}

// An Interface is the answer to fetch_interface. Its Descriptor may be shared
// and must not be changed.
type Interface struct {
	Reference  Reference
	ScopeRef   Optional
	Descriptor *Descriptor
	Validator  Optional
}

// A Call asks for an operation, with what the caller observed as preconditions.
type Call struct {
	Path               Path
	Validator          Optional
	Interface          Reference
	ScopeRef           Optional
	InterfaceValidator Optional
	Operation          string
	Arguments          jsontext.Value // a JSON object
}

// A Result is the answer to a call that ran. Validator is that of the Object
// afterwards, if the caller's observation still describes it.
type Result struct {
	Value     jsontext.Value
	Validator Optional
}
