package modeltest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
)

// An object is an Object as the specification says that a caller sees it. Its ref
// and validator are what the Host's must stand for, and "" if there must be none.
type object struct {
	thing          *thing // nil for a plain parent
	mount          *mount
	description    string
	interfaces     []wip.Reference
	ref, validator string
}

// inSkeleton reports whether a mount or a plain parent is at path.
func (w *world) inSkeleton(path wip.Path) bool {
	for at := range w.mounts {
		if path.Contains(at) {
			return true
		}
	}
	return path == wip.Root
}

// find returns the Object at path, or nil if it or an ancestor is missing or hidden.
func (w *world) find(caller string, path wip.Path) *object {
	if path == wip.Root {
		return &object{}
	}
	o, parent := &object{}, w.find(caller, path.Parent())
	switch m := w.mounts[path]; {
	case parent == nil:
		return nil
	case m != nil:
		o.thing, o.mount = m.thing, m
	case w.inSkeleton(path): // a plain parent is there only for the mounts that the caller sees
		for at, below := range w.mounts {
			if path.Contains(at) && (caller != guest || !w.secret[below.thing]) {
				return o
			}
		}
	case parent.thing != nil:
		o.thing, o.mount = parent.thing.kid(path.Name()), parent.mount
	}
	t := o.thing
	if t == nil || caller == guest && w.secret[t] {
		return nil
	}
	o.description = t.description()
	for _, i := range o.mount.interfaces {
		scope, ok := i.scopeOf(path)
		if ok && !w.ended(i) && (caller != guest || i.name != "staff" && (i.name != "basic" || !w.plain[t])) {
			o.interfaces = append(o.interfaces, wip.Reference{Scope: scope, Name: i.name})
		}
	}
	identity := fmt.Sprint("thing ", t.serial())
	if t.kind.identifies() || t.level == 0 {
		o.ref = identity + " named " + path.Name()
	} else {
		identity += fmt.Sprint(" below ", o.mount.thing.serial())
	}
	if o.mount.guard != "none" {
		count, err := t.load(w.t.Context())
		require.NoError(w.t, err)
		o.validator = fmt.Sprint(identity, o.description, o.interfaces, " count ", count, " writes ", w.writes[t])
	} else if o.ref != "" {
		o.validator = fmt.Sprint(identity, o.description, o.interfaces)
	}
	return o
}

// scopeOf returns the scope under which an Object at path would list the Interface.
func (d declaration) scopeOf(path wip.Path) (wip.Path, bool) {
	switch d.scope {
	case registry.Self:
		return path, true
	case "/*/*":
		names := strings.Split(string(path), "/")
		return wip.Path(strings.Join(names[:min(3, len(names))], "/")), len(names) >= 3
	}
	return wip.Path(d.scope), wip.Path(d.scope).Contains(path)
}

// A view is an Interface as a caller sees it.
type view struct {
	operations          []string
	scopeRef, validator string
	needsValidator      bool
}

// fetch returns the Interface that ref names, or nil.
func (w *world) fetch(caller string, ref wip.Reference) *view {
	i, scope := w.interfaces[ref.Name], w.find(caller, ref.Scope)
	if i == nil || scope == nil || caller == guest && i.name == "staff" {
		return nil
	}
	if at, ok := i.scopeOf(ref.Scope); !ok || at != ref.Scope || i.scope == registry.Self && !slices.Contains(scope.interfaces, ref) {
		return nil
	}
	operations := slices.DeleteFunc(slices.Clone(operationNames), func(name string) bool {
		return name == "swap" && !i.more || name == "rename" && i.name == "own" && caller == guest
	})
	return &view{operations, scope.ref, fmt.Sprint(operations), i.mutable || i.name == "own"}
}

const goodArguments, noArguments = `{"n":1}`, `[]`

// faults returns each precondition that a call breaks, in the order of failures.
// The call's refs and validators are what they stand for.
func (w *world) faults(caller string, call wip.Call) (codes []wip.Code) {
	if call.Path.Check() != nil || string(call.Arguments) == noArguments {
		return []wip.Code{wip.CodeInvalidRequest}
	}
	target := w.find(caller, call.Path)
	if target == nil {
		return []wip.Code{wip.CodeNotFound}
	}
	when := func(broken bool, code wip.Code) {
		if broken {
			codes = append(codes, code)
		}
	}
	differs := func(sent wip.Optional, now string) bool { return sent.Present && sent.Value != now }
	when(differs(call.Validator, target.validator), wip.CodeValidatorMismatch)
	if !slices.Contains(target.interfaces, call.Interface) {
		return append(codes, wip.CodeInterfaceMismatch)
	}
	v := w.fetch(caller, call.Interface)
	basic := func(operations ...string) bool {
		return call.Interface.Name == "basic" && slices.Contains(operations, call.Operation)
	}
	when(differs(call.ScopeRef, v.scopeRef), wip.CodeInterfaceMismatch)
	when(v.needsValidator && !call.InterfaceValidator.Present, wip.CodeInterfaceValidatorRequired)
	when(differs(call.InterfaceValidator, v.validator), wip.CodeInterfaceValidatorMismatch)
	when(!slices.Contains(v.operations, call.Operation), wip.CodeOperationNotFound)
	when(basic("add", "leave", "rename") && !call.Validator.Present, wip.CodeValidatorRequired)
	when(string(call.Arguments) != goodArguments, wip.CodeInvalidArguments)
	when(basic("leave", "yield", "poke") && caller == guest, wip.CodePermissionDenied)
	return codes
}

// outcome returns the code of an operation that runs on t, and counts its write.
func (w *world) outcome(t *thing, operation string) (code wip.Code) {
	switch operation {
	case "read":
		return ""
	case "read_badly":
		return wip.CodeInternal
	case "refuse":
		return wip.CodeResourceLimitExceeded
	case "fail", "panic", "garble":
		if code = wip.CodeOperationOutcomeUnknown; t.kind == row {
			code = wip.CodeInternal // it is rolled back
		}
	}
	if t.kind == tagged { // the others give a version, which is all their state
		w.writes[t]++
	}
	return code
}
