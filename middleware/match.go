package middleware

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wipgo/wipgo/internal/cast"
	"github.com/wipgo/wipgo/internal/interfaces"
	"github.com/wipgo/wipgo/internal/pattern"
	"github.com/wipgo/wipgo/registry"
	"github.com/wipgo/wipgo/wip"
	"github.com/wipgo/wipgo/wiphost"
)

// An Interface is the subject of a policy: what Register returned, or [Proxied].
// It goes by scope and name, so the policy also holds for an Interface that is
// registered again in that one's place.
type Interface interface {
	// Is reports whether ref names the Interface.
	Is(ref wip.Reference) bool
}

// Proxied names an Interface of a mounted Host, by its scope as this Host's
// callers see it: a path, a pattern, or [registry.Self] for every scope. Set-up
// does not ask the other Host, so it cannot notice a misspelt name.
func Proxied(scope, name string) Interface { return proxied{Scope: wip.Path(scope), Name: name} }

type proxied wip.Reference

func (p proxied) Is(ref wip.Reference) bool {
	return ref.Name == p.Name && (p.Scope == registry.Self || pattern.Pattern(p.Scope).Matches(ref.Scope))
}

// declares reports whether op is one of iface's operations.
func declares(iface Interface, op wiphost.Operation) bool {
	if own, ok := iface.(*registry.Interface); ok {
		return op.Scope == own.Scope() && op.Interface == own.Name()
	}
	return iface.Is(wip.Reference{Scope: wip.Path(op.Scope), Name: op.Interface})
}

// checkInterface catches an Interface that no reference could name.
func checkInterface(iface Interface) error {
	if cast.IsNil(iface) {
		return errors.New("a policy got a nil Interface; pass what Register returned")
	}
	if p, ok := iface.(proxied); ok && p.Scope != registry.Self {
		return checkPattern(p.Scope)
	}
	return nil
}

// checkNames catches a typo that would otherwise leave an operation unguarded.
func checkNames(iface Interface, operations []string) error {
	own, registered := iface.(*registry.Interface)
	if !registered {
		return nil
	}
	def := (*interfaces.Handle)(own).Definition()
	if def == nil {
		return nil // Register has reported it
	}
	var declared []string
	for _, op := range def.Operations {
		declared = append(declared, op.Name)
	}
	var errs []error
	for _, name := range operations {
		if !slices.Contains(declared, name) {
			errs = append(errs, fmt.Errorf("a policy names the operation %q, which %s does not have; use a name on the wire: %s",
				name, own, strings.Join(declared, ", ")))
		}
	}
	return errors.Join(errs...)
}

// checkPattern catches a glob, which would match nothing and so guard nothing.
func checkPattern(path wip.Path) error {
	for name := range strings.SplitSeq(string(path), "/") {
		if name != "*" && strings.Contains(name, "*") {
			return fmt.Errorf(`a policy's path %q has the name %q, and "*" stands only for one whole name; to hide all below a path, give that path`, path, name)
		}
	}
	return path.Check()
}
