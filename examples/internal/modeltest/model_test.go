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
			if path.Contains(at) && !w.hides(caller, below.thing) {
				return o
			}
		}
	case parent.thing != nil:
		o.thing, o.mount = parent.thing.kid(path.Name()), parent.mount
	}
	t := o.thing
	if t == nil || w.hides(caller, t) {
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
	if o.mount.guard != "none" || o.ref != "" {
		o.validator = fmt.Sprint(identity, o.description, o.interfaces, w.stateAt(path, o))
	}
	return o
}

// stateAt returns the state of o. Its validator changes when that does, and only then.
func (w *world) stateAt(path wip.Path, o *object) string {
	if o.mount.guard == "none" {
		return ""
	}
	t := o.thing
	count, err := t.load(w.t.Context())
	require.NoError(w.t, err)
	state := fmt.Sprint(" count ", count)
	if t.kind.versioned() {
		return state
	}
	state += fmt.Sprint(" writes ", w.writes[t].own)
	if !t.kind.partlyCompared() {
		return state
	}
	state += fmt.Sprint(" resolved ", w.writes[t].resolved, " below ", w.writes[t].below, " mounting ", o.mount.serial)
	for _, above := range w.ancestors(path) {
		state += fmt.Sprint(" above ", w.writes[above].own, w.writes[above].resolved)
	}
	for i, u := range slices.Backward(w.updates) {
		if u.guard == o.mount.guard && u.path.Contains(path) {
			return state + fmt.Sprint(" update ", i)
		}
	}
	return state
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

// outcome returns the code of an operation that runs on the Object at path, and
// counts its write.
func (w *world) outcome(caller string, path wip.Path, operation string) (code wip.Code) {
	o := w.find(caller, path)
	switch operation {
	case "read", "list":
		return ""
	case "show":
		if w.hides(caller, o.thing.shown()) {
			return wip.CodeInternal
		}
		return ""
	case "read_badly":
		return wip.CodeInternal
	case "refuse":
		return wip.CodeResourceLimitExceeded
	case "cheat":
		if !o.mount.exclusive() {
			return wip.CodeResourceLimitExceeded
		}
		code = wip.CodeOperationOutcomeUnknown
	case "fail", "panic", "garble", "mix":
		if o.thing.kind.inDatabase() {
			return wip.CodeInternal // it is rolled back
		}
		code = wip.CodeOperationOutcomeUnknown
	case "decline":
		if o.thing.kind.inDatabase() {
			return "" // it is rolled back too
		}
	case "nudge":
		entry := path.Parent().Child("y")
		if !w.resolves(caller, path, entry) {
			return wip.CodeInvalidArguments
		}
		w.writes[w.thingAt(entry)].resolved++
		w.countBelow(entry)
	}
	w.writes[o.thing].own++
	w.countBelow(path)
	return code
}

func (w *world) countBelow(path wip.Path) {
	for _, above := range w.ancestors(path) {
		w.writes[above].below++
	}
}

func (w *world) hides(caller string, t *thing) bool { return caller == guest && w.secret[t] }

// resolves reports whether a method of the Object at path can resolve its sibling at entry.
func (w *world) resolves(caller string, path, entry wip.Path) bool {
	from, to := w.find(caller, path), w.find(caller, entry)
	if to == nil || to.thing == nil || to.mount.guard != from.mount.guard {
		return false
	}
	sameLock := entry == path || to.mount == from.mount && to.thing == from.thing && to.ref != ""
	return from.mount.guard != "each" || sameLock
}

// result returns the JSON with which an operation on t answers, when it is called at path.
func (w *world) result(caller string, t *thing, path wip.Path, operation string) string {
	cardOf := func(t *thing) string { return fmt.Sprintf(`{"serial":%d}`, t.serial()) }
	switch operation {
	case "decline":
		return `{"$case":"declined"}`
	case "show":
		return cardOf(t.shown())
	case "list":
		var all, byName []string
		var x string
		for _, name := range []string{"x", "y"} {
			if kid := t.kid(name); kid != nil && !w.hides(caller, kid) {
				all, byName = append(all, cardOf(kid)), append(byName, fmt.Sprintf(`{"key":%q,"value":%s}`, name, cardOf(kid)))
				if name == "x" {
					x = `,"x":` + cardOf(kid)
				}
			}
		}
		return fmt.Sprintf(`{"all":[%s],"by_name":[%s]%s}`, strings.Join(all, ","), strings.Join(byName, ","), x)
	}
	return fmt.Sprintf(`{"at":%q}`, path)
}
