package wiphost

import (
	"context"
	"errors"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/wip"
)

// A Middleware plugs functions into the stages of the three interactions. Each
// stage has its place in the protocol's order, so the order of [Host.Use] never
// changes which failure comes first. Any field may be nil. Every Middleware
// must agree to let a caller see or do a thing, and an error or a panic lets
// nobody in. Package middleware has the common ones.
type Middleware struct {
	// Visible says whether an Object exists for the caller. A hidden Object
	// hides all below it.
	Visible func(ctx context.Context, object Object) (bool, error)
	// Listed says whether an Object lists an Interface for the caller.
	Listed func(ctx context.Context, object Object, ref wip.Reference) (bool, error)
	// Known says whether an Interface exists for the caller at all.
	Known func(ctx context.Context, ref wip.Reference) (bool, error)
	// Operation returns the rules for an operation. It is asked when an
	// Interface is set up, and its error is a set-up mistake.
	Operation func(op Operation) (Rules, error)
	// Around is called when an interaction begins. It returns the context to go
	// on with, and a function that is called when the answer is ready.
	Around func(ctx context.Context, interaction Interaction) (context.Context, func(Outcome))
	// Payloads makes the Host copy a call's arguments and result into Around's Outcome.
	Payloads bool
	// ValueType, if set, says that Visible and Listed are about the values of one Go
	// type. They are then asked about the records of tree.Rows too, and Visible about
	// each such value in a result, with no Path. Set-up fails if there can be none.
	ValueType reflect.Type
	// ByPath says that Visible needs only the Path. It is then asked even when the
	// Object cannot be loaded, so that an outage does not give it away.
	ByPath bool
	// Err is a mistake in making the Middleware.
	Err error
}

// An Object is what a policy knows of one.
type Object struct {
	Path  wip.Path
	Value any // nil for a plain parent and for another Host's Object
}

// An Operation is what a policy knows of one before any call.
type Operation struct {
	Scope     string // as registered, so perhaps a pattern
	Interface string
	Name      string
	ReadOnly  bool

	method
}

// method gives package middleware the operation's Go method, and shows no field.
type method = interfaces.GoMethod

// Rules are a Middleware's rules for one operation. The zero value has none.
type Rules struct {
	// Visible says whether the caller sees the operation. If any operation of
	// an Interface has this rule, every call must send the Interface validator.
	Visible func(ctx context.Context, ref wip.Reference) (bool, error)
	// NeedsValidator makes a call without the Object's validator fail.
	NeedsValidator bool
	// Validate checks the decoded arguments, and returns [wip.InvalidArguments].
	Validate func(ctx context.Context, arguments any) error
	// Allow says whether the caller may make this call. To give a reason,
	// return [wip.PermissionDenied].
	Allow func(ctx context.Context, call Call) (bool, error)
}

// A Call is what a policy knows of a call whose other preconditions hold.
type Call struct {
	Object    Object
	Interface wip.Reference
	Operation string
	ReadOnly  bool
	// Arguments is a pointer to the method's struct of arguments, or a
	// jsontext.Value for another Host's operation.
	Arguments any
}

// An Interaction is a request as it was sent, without its arguments. Of a
// malformed one, only Route and Caller are known.
type Interaction struct {
	Route     wip.Route
	Caller    any
	Path      wip.Path
	Interface wip.Reference
	Operation string
}

// An Outcome is how an interaction ended.
type Outcome struct {
	Failure *wip.Failure // nil after success
	// Declared reports that the Interface, and a call's operation, were found,
	// so that their names are the Host's own and not a stranger's text.
	Declared bool
	// ReadOnly reports that a call's operation was found, and is read-only.
	ReadOnly bool
	// Arguments, as they were sent, and Result are there only for a Middleware
	// that sets Payloads, and are its own to keep.
	Arguments, Result jsontext.Value
}

// Use adds middleware. Its mistakes are reported by Attach. Once the Host
// serves they are logged, and the requests that they concern fail.
func (h *Host) Use(middleware ...Middleware) {
	var next *policies
	for swapped := false; !swapped; {
		old := h.policies.Load()
		next = h.newPolicies(slices.Concat(old.all, middleware))
		swapped = h.policies.CompareAndSwap(old, next)
	}
	var errs []error
	var valueTypes []reflect.Type
	for _, m := range middleware {
		errs = append(errs, m.Err)
		if m.ValueType != nil {
			valueTypes = append(valueTypes, m.ValueType)
		}
	}
	if h.setup.serving.Load() {
		for _, i := range h.registry.All() {
			if def := i.Definition(); def != nil {
				errs = append(errs, next.prepare(def).err)
			}
		}
	}
	h.record(step{call: "Use", err: errors.Join(errs...), valueTypes: valueTypes})
}
