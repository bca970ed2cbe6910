package middleware

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/fault"
	"github.com/wipgo/wipgo/internal/pattern"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/tree"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// A Who picks the callers that a rule restricts.
type Who func(ctx context.Context) bool

// Unless restricts every caller but those of type C that trusted accepts. A
// request with no caller, a nil pointer or one of another type is restricted.
func Unless[C any](trusted func(C) bool) Who {
	if trusted == nil {
		return nil // the policy that gets it reports that
	}
	return func(ctx context.Context) bool {
		caller, ok := tree.Caller[C](ctx)
		return !ok || !trusted(caller)
	}
}

// HideObjects hides each Object whose value is a T that hidden picks, and all
// below it. It then answers as if it were absent, on every route. A child that
// is a struct in a field is seen through a pointer to it.
//
// The rule also covers the Object that tree.Rows makes of such a record, and such
// values in results: they are left out of lists, maps and optional fields, and
// anywhere else the call fails. The Object that was called may return itself.
func HideObjects[T any](hidden func(ctx context.Context, value T) bool) wiphost.Middleware {
	return wiphost.Middleware{
		Err: needs("HideObjects", hidden != nil), ValueType: reflect.TypeFor[T](),
		Visible: func(ctx context.Context, object wiphost.Object) (bool, error) {
			value, ok := cast.To[T](object.Value)
			return !ok || !hidden(ctx, value), nil
		},
	}
}

// HidePath hides the Object at path, and all below it. As in a scope, a name
// that is "*" stands for any one name.
func HidePath(who Who, path string) wiphost.Middleware {
	return wiphost.Middleware{
		Err: errors.Join(needs("HidePath", who != nil), checkPattern(wip.Path(path))), ByPath: true,
		Visible: func(ctx context.Context, object wiphost.Object) (bool, error) {
			return !pattern.Pattern(path).Matches(object.Path) || !who(ctx), nil
		},
	}
}

// HideInterface hides an Interface: no Object lists it, and it cannot be fetched.
func HideInterface(who Who, iface Interface) wiphost.Middleware {
	return wiphost.Middleware{
		Err:   errors.Join(needs("HideInterface", who != nil), checkInterface(iface)),
		Known: func(ctx context.Context, ref wip.Reference) (bool, error) { return !iface.Is(ref) || !who(ctx), nil },
	}
}

// HideInterfaceOn takes an Interface off the list of each Object whose value is
// a T that hidden picks.
func HideInterfaceOn[T any](iface *registry.Interface, hidden func(ctx context.Context, value T) bool) wiphost.Middleware {
	return wiphost.Middleware{
		Err: errors.Join(needs("HideInterfaceOn", hidden != nil), checkInterface(iface)), ValueType: reflect.TypeFor[T](),
		Listed: func(ctx context.Context, object wiphost.Object, ref wip.Reference) (bool, error) {
			if !iface.Is(ref) {
				return true, nil
			}
			value, ok := cast.To[T](object.Value)
			return !ok || !hidden(ctx, value), nil
		},
	}
}

// HideOperations leaves operations, given by their wire names, out of the
// Descriptor; with no names, all of them. Every call to the Interface must then
// send its validator.
func HideOperations(who Who, iface Interface, operations ...string) wiphost.Middleware {
	return onOperations(needs("HideOperations", who != nil), iface, operations, wiphost.Rules{
		Visible: func(ctx context.Context, _ wip.Reference) (bool, error) { return !who(ctx), nil },
	})
}

// Deny lets callers see operations, given by their wire names, and answers
// their calls with permission_denied; with no names, all the Interface's.
func Deny(who Who, iface Interface, operations ...string) wiphost.Middleware {
	return onOperations(needs("Deny", who != nil), iface, operations, denial(who))
}

// ReadOnly denies every operation that is not declared read-only. For a proxied
// Host's, it takes that Host's word.
func ReadOnly(who Who) wiphost.Middleware {
	return wiphost.Middleware{
		Err: needs("ReadOnly", who != nil),
		Operation: func(op wiphost.Operation) (wiphost.Rules, error) {
			if op.ReadOnly {
				return wiphost.Rules{}, nil
			}
			return denial(who), nil
		},
	}
}

// Authorize asks allow about every call, given its Object and decoded arguments.
func Authorize(allow func(ctx context.Context, call wiphost.Call) (bool, error)) wiphost.Middleware {
	return wiphost.Middleware{
		Err:       needs("Authorize", allow != nil),
		Operation: func(wiphost.Operation) (wiphost.Rules, error) { return wiphost.Rules{Allow: allow}, nil },
	}
}

// RequireValidator makes operations, given by their wire names, answer
// validator_required to a call without the Object's validator; with no names,
// all the Interface's.
func RequireValidator(iface Interface, operations ...string) wiphost.Middleware {
	return onOperations(nil, iface, operations, wiphost.Rules{NeedsValidator: true})
}

func denial(who Who) wiphost.Rules {
	return wiphost.Rules{Allow: func(ctx context.Context, _ wiphost.Call) (bool, error) { return !who(ctx), nil }}
}

func onOperations(mistake error, iface Interface, operations []string, rules wiphost.Rules) wiphost.Middleware {
	if err := checkInterface(iface); err != nil {
		return wiphost.Middleware{Err: errors.Join(mistake, err)}
	}
	// A policy that comes while the Host serves fails only its own Interface. That is
	// all of it, since a misspelt name could have meant any operation.
	if mistake = errors.Join(mistake, checkNames(iface, operations)); mistake != nil {
		mistake = &fault.Local{Cause: mistake}
	}
	return wiphost.Middleware{Err: mistake, Operation: func(op wiphost.Operation) (wiphost.Rules, error) {
		if !declares(iface, op) {
			return wiphost.Rules{}, nil
		}
		if len(operations) > 0 && !slices.Contains(operations, op.Name) {
			return wiphost.Rules{}, mistake
		}
		return rules, mistake
	}}
}

func needs(policy string, given bool) error {
	if given {
		return nil
	}
	return fmt.Errorf("middleware.%s got a nil function; pass one", policy)
}
