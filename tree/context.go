package tree

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/engine"
	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// Caller returns who is asking, if the Host was told and it is a C, or differs
// from one only by a pointer. A nil pointer is nobody.
func Caller[C any](ctx context.Context) (caller C, ok bool) {
	if visit := engine.VisitOf(ctx); visit != nil && !cast.IsNil(visit.Caller()) {
		return cast.To[C](visit.Caller())
	}
	return caller, false
}

// Path returns the path of the Object whose method got ctx, or "".
func Path(ctx context.Context) wip.Path {
	if node := engine.NodeOf(ctx); node != nil {
		return node.Path()
	}
	return ""
}

// Conditional reports whether ctx belongs to a call that sent the Object's
// validator. A method whose data other programs can change uses it to decide
// whether to compare versions once more.
func Conditional(ctx context.Context) bool {
	visit := engine.VisitOf(ctx)
	return visit != nil && visit.Conditional()
}

// SkipReload spares the Host a lookup. After a write, the Host finds the Object
// again to read its new version, which for a row is one more query. A method
// calls SkipReload to say that its Object is still at its path, and that the
// value it ran on, or the record of [Rows], has the new version and description.
//
// It does nothing for an Object that gives no version.
func SkipReload(ctx context.Context) {
	if visit := engine.VisitOf(ctx); visit != nil {
		visit.SkipReload()
	}
}

// ErrUnresolved is what [Resolve]'s error matches when the entry is at fault.
var ErrUnresolved = errors.New("the entry does not resolve")

// Resolve returns the Go value at an entry, as the caller sees it and inside
// the visit that ctx belongs to. An entry that is missing, hidden, under
// another Guard or no T gives an error that matches [ErrUnresolved]. That error
// is also the refusal invalid_arguments, so resolve before changing anything.
//
// Under [LockPerObject], another Object's lock counts as another Guard. An entry
// there resolves to the method's own Object, or to a value that needs no lock of
// the Host's: one that guards itself, or is no pointer. The way may lead through
// such values and through the method's own ancestors.
func Resolve[T any](ctx context.Context, entry wip.Path) (T, error) {
	var zero T
	found, err := engine.Resolve(ctx, entry)
	if value, isT := found.(T); err == nil && isT {
		return value, nil
	}
	if err != nil && !errors.Is(err, engine.ErrAbsent) {
		return zero, err
	}
	refusal := wip.InvalidArguments("the entry %s is no Object that this operation can use", jsonio.Show(entry))
	return zero, &unresolvedError{reflect.TypeFor[T](), refusal}
}

// An unresolvedError matches ErrUnresolved, and wraps only the refusal: a join of
// the two would be no refusal.
type unresolvedError struct {
	wanted  reflect.Type
	refusal error
}

func (e *unresolvedError) Error() string {
	return fmt.Sprintf("%v to a %s: %v", ErrUnresolved, e.wanted, e.refusal)
}
func (e *unresolvedError) Is(target error) bool { return target == ErrUnresolved }
func (e *unresolvedError) Unwrap() error        { return e.refusal }
