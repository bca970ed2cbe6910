package wire

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/wipgo/wipgo/internal/jsonio"
	"github.com/wipgo/wipgo/wip"
)

// maxObservationDepth bounds recursion over an Observation from a stranger.
const maxObservationDepth = 2000

// CheckResult returns an error unless result can be the answer to a call.
// checkValue must refuse all that is not exactly one JSON value.
func CheckResult(result wip.Result, checkValue func([]byte) error) error {
	if err := checkValue(result.Value); err != nil {
		return jsonio.InMember(err, "result")
	}
	return checkValidator(result.Validator)
}

func checkValidator(validator wip.Optional) error {
	var scratch [48]byte
	if _, err := jsonio.AppendUnbase64(scratch[:0], []byte(validator.Value)); err != nil {
		return jsonio.InMember(err, "validator")
	}
	return nil
}

// CheckInterface returns an error unless iface, apart from its Descriptor, can
// be the answer to a fetch of ref.
func CheckInterface(ref wip.Reference, iface *wip.Interface) error {
	if got := iface.Reference; got != ref {
		return fmt.Errorf("it is for another Interface, %s in scope %s", jsonio.Show(got.Name), jsonio.Show(got.Scope))
	}
	if !utf8.ValidString(iface.ScopeRef.Value) {
		return errors.New("scope_ref is not UTF-8")
	}
	return checkValidator(iface.Validator)
}

// CheckObservation returns an error unless o can be the answer to an
// observation of path down to depth.
func CheckObservation(path wip.Path, depth uint32, o *wip.Observation) error {
	if o.Object.Name != path.Name() {
		return fmt.Errorf("the Object at %s is named %s", jsonio.Show(path), jsonio.Show(o.Object.Name))
	}
	c := observationCheck{depth: depth}
	if path != wip.Root {
		c.path = append(c.path, path...)
	}
	if len(o.Children) > 0 {
		c.refs = make(map[string]*wip.Object, len(o.Children)+1)
	}
	if err := c.observation(o, 0); err != nil {
		return fmt.Errorf("the Object at %s: %w", jsonio.Show(c.where()), err)
	}
	return nil
}

// Contradict reports whether two Objects have one ref and one validator, and
// yet another name, description or Interface list.
func Contradict(a, b *wip.Object) bool {
	return a.Ref.Present && a.Validator.Present && a.Ref == b.Ref && a.Validator == b.Validator && !Same(a, b)
}

// Same reports whether nothing tells two Objects apart.
func Same(a, b *wip.Object) bool {
	return a.Validator == b.Validator && a.Ref == b.Ref && a.Name == b.Name && a.Description == b.Description &&
		slices.Equal(a.Interfaces, b.Interfaces)
}

type observationCheck struct {
	depth uint32
	// path is that of the Object in hand, and empty for the root. A Path for each
	// Object would cost the length of its ancestors' names all over again.
	path []byte
	refs map[string]*wip.Object // nil if there is only one Object
}

func (c *observationCheck) where() []byte {
	if len(c.path) == 0 {
		return []byte(wip.Root)
	}
	return c.path
}

func (c *observationCheck) observation(o *wip.Observation, level uint32) error {
	switch {
	case level > maxObservationDepth:
		return fmt.Errorf("%w: the limit is %d levels of Objects", jsonio.ErrTooDeep, maxObservationDepth)
	case level == c.depth && o.Children != nil:
		return errors.New("it lists children past the depth that was asked for")
	case level < c.depth && o.Children == nil:
		return errors.New("its children are left out above the depth that was asked for")
	}
	if err := c.object(&o.Object); err != nil {
		return err
	}
	if i := repeated(o.Children, func(child *wip.Observation) string { return child.Object.Name }); i >= 0 {
		return fmt.Errorf("two children are named %s", jsonio.Show(o.Children[i].Object.Name))
	}
	end := len(c.path)
	for i := range o.Children {
		name := o.Children[i].Object.Name
		if !wip.ValidName(name) {
			return fmt.Errorf("a child cannot be named %s", jsonio.Show(name))
		}
		c.path = append(append(c.path, '/'), name...)
		if err := c.observation(&o.Children[i], level+1); err != nil {
			return err
		}
		c.path = c.path[:end]
	}
	return nil
}

func (c *observationCheck) object(o *wip.Object) error {
	if !utf8.ValidString(o.Description.Value) || !utf8.ValidString(o.Ref.Value) {
		return errors.New("its description or ref is not UTF-8")
	}
	for _, ref := range o.Interfaces {
		if ref.Name == "" || !utf8.ValidString(ref.Name) {
			return fmt.Errorf("an Interface cannot be named %s", jsonio.Show(ref.Name))
		}
		// One byte past the scope is all of the path that Contains looks at.
		if ref.Scope == "" || !ref.Scope.Contains(wip.Path(c.path[:min(len(c.path), len(ref.Scope)+1)])) {
			return fmt.Errorf("scope %s is neither its path nor an ancestor's", jsonio.Show(ref.Scope))
		}
	}
	if i := repeated(o.Interfaces, func(ref *wip.Reference) wip.Reference { return *ref }); i >= 0 {
		return fmt.Errorf("it lists Interface %s twice", jsonio.Show(o.Interfaces[i].Name))
	}
	if o.Ref.Present && c.refs != nil {
		switch other := c.refs[o.Ref.Value]; {
		case other == nil:
			c.refs[o.Ref.Value] = o
		case other.Name != o.Name:
			return fmt.Errorf("it has the ref of an Object named %s", jsonio.Show(other.Name))
		case Contradict(other, o):
			return errors.New("it has the ref and validator of another, with another description or Interface list")
		}
	}
	return checkValidator(o.Validator)
}

// repeated returns the index of an item whose key an earlier one has, or -1.
func repeated[T any, K comparable](items []T, key func(*T) K) int {
	if len(items) < 2 {
		return -1
	}
	seen := make(map[K]struct{}, len(items))
	for i := range items {
		if seen[key(&items[i])] = struct{}{}; len(seen) <= i {
			return i
		}
	}
	return -1
}
